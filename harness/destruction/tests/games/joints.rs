//! A joint passes to the piece that holds its anchor.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;

use crate::{game, model, play, smash};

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
