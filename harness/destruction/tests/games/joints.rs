//! A joint passes to the piece that holds its anchor.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;

use crate::{game, model, play, position_of, smash};

const HINGE: Vec3 = Vec3::new(-0.5, 2.0, 0.0);

#[derive(Debug, Clone, Copy)]
enum Mounting {
    OnDoor,
    OnFrame,
    OnChild,
    Multibody,
}

#[test]
fn a_chipped_door_stays_on_its_hinge_and_swings() {
    for mounting in [Mounting::OnDoor, Mounting::OnFrame, Mounting::OnChild, Mounting::Multibody] {
        let mut app = game();
        let model = model(&mut app, Mesh::from(Cuboid::new(1.0, 2.0, 0.05)).translated_by(Vec3::Y));
        let world = app.world_mut();
        let frame = world.spawn((RigidBody::Fixed, Transform::from_translation(HINGE))).id();
        let door =
            (Fragile::from_meshes().with_radius(0.2), model, RigidBody::Dynamic, Transform::from_xyz(0.0, 1.0, 0.0));
        let door = world.spawn(door).id();
        let (hinge, on_door) = (RevoluteJointBuilder::new(Vec3::Y), HINGE - Vec3::Y);
        let from_frame = hinge.local_anchor2(on_door);
        match mounting {
            Mounting::OnDoor => world.entity_mut(door).insert(ImpulseJoint::new(frame, from_frame)).id(),
            Mounting::OnFrame => {
                world.entity_mut(frame).insert(ImpulseJoint::new(door, hinge.local_anchor1(on_door))).id()
            }
            Mounting::OnChild => world.spawn((ImpulseJoint::new(frame, from_frame), ChildOf(door))).id(),
            Mounting::Multibody => world.entity_mut(door).insert(MultibodyJoint::new(frame, from_frame.into())).id(),
        };
        play(&mut app, 5);

        // The second chip is taken from what the first has left.
        let mut rest = door;
        for height in [2.8, 1.3] {
            let pieces = smash(&mut app, rest, Vec3::new(0.45, height, 0.0));
            rest = pieces.into_iter().find(|piece| app.world().get::<Breakable>(*piece).unwrap().depth() == 0).unwrap();
        }
        app.world_mut().entity_mut(rest).insert(ExternalForce { force: Vec3::Z * 150.0, ..default() });
        play(&mut app, 60);
        let (pose, piece) = app.world().entity(rest).components::<(&Transform, &Breakable)>();
        let hinge_now = pose.transform_point(on_door - piece.shape().centroid().as_vec3());
        assert!(hinge_now.distance(HINGE) < 0.02, "{mounting:?}: {hinge_now}");
        assert!(pose.translation.z > 0.1, "{mounting:?}: {}", pose.translation);
    }
}

#[test]
fn a_lamp_hangs_from_a_fixed_prop_in_a_level_whenever_it_is_hung() {
    for frames_before in [0, 3] {
        let mut app = game();
        let level = app.world_mut().spawn(Transform::from_xyz(0.0, 5.0, 0.0)).id();
        let beam = app.world_mut().spawn((Fragile::pane(Vec3::new(2.0, 0.2, 0.2)), ChildOf(level))).id();
        play(&mut app, frames_before);
        let chain = ImpulseJoint::new(beam, SphericalJointBuilder::new().local_anchor2(Vec3::Y));
        let lamp = (RigidBody::Dynamic, Collider::ball(0.1), Transform::from_xyz(0.0, 4.0, 0.0), chain);
        let lamp = app.world_mut().spawn(lamp).id();
        play(&mut app, 60);
        assert!((position_of(&app, lamp).y - 4.0).abs() < 0.02);
    }
}
