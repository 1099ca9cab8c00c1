//! The plugin leaves the rest of a game as it is.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;

use crate::{PANE, game, game_without_plugin, model, play, position_of, smash, spawn_floor};

fn plain_game() -> App {
    game_without_plugin(RapierPhysicsPlugin::<NoUserData>::default())
}

/// Spawns a body in a frame of its own. Rapier takes one frame's bodies in an order that any other plugin changes.
fn spawn_alone(app: &mut App, body: impl Bundle) -> Entity {
    app.update();
    app.world_mut().spawn(body).id()
}

/// Walks a character along X for two seconds, from the origin.
pub(crate) fn walk(app: &mut App) {
    let controller = KinematicCharacterController { custom_mass: Some(80.0), ..default() };
    let body = (RigidBody::KinematicPositionBased, Collider::capsule_y(0.4, 0.3), Transform::from_xyz(0.0, 0.72, 0.0));
    let character = app.world_mut().spawn((controller, body)).id();
    for _ in 0..120 {
        app.world_mut().get_mut::<KinematicCharacterController>(character).unwrap().translation = Some(Vec3::X / 30.0);
        app.update();
    }
}

#[test]
fn until_something_breaks_other_bodies_move_bit_for_bit_as_without_the_plugin() {
    let poses = [true, false].map(|has_plugin| {
        let mut app = if has_plugin { game() } else { plain_game() };
        spawn_floor(&mut app);
        let (at, mut bodies) = (Transform::from_xyz, Vec::new());
        bodies.push(spawn_alone(&mut app, (RigidBody::Dynamic, Collider::cuboid(0.4, 0.4, 0.4), at(1.0, 0.4, 0.0))));
        for level in 0..5 {
            let place = at(0.02 * level as f32, 0.3 + 0.45 * level as f32, 5.0);
            bodies.push(spawn_alone(&mut app, (RigidBody::Dynamic, Collider::cuboid(0.2, 0.2, 0.2), place)));
        }
        spawn_alone(&mut app, (Collider::cuboid(0.05, 5.0, 1.0), at(10.0, 0.0, 10.0)));
        for (radius, speed, z) in [(0.15, 20.0, 5.0), (0.01, 300.0, 10.0)] {
            let ball = (RigidBody::Dynamic, Collider::ball(radius), Ccd::enabled(), Velocity::linear(Vec3::X * speed));
            bodies.push(spawn_alone(&mut app, (ball, at(-8.0, 2.0, z))));
        }
        app.update();
        let mut pane = app.world_mut().spawn(at(0.0, 1.0, -20.0));
        if has_plugin {
            pane.insert(Fragile::pane(PANE));
        } else {
            pane.insert((RigidBody::Fixed, Collider::cuboid(1.0, 0.5, 0.01)));
        }
        app.update();
        walk(&mut app);
        assert!(play(&mut app, 0).is_empty() && position_of(&app, bodies[0]).x > 2.0);
        bodies.into_iter().map(|body| *app.world().get::<Transform>(body).unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(poses[0], poses[1]);
}

#[test]
fn a_character_pushes_a_fragile_crate() {
    let mut app = game();
    spawn_floor(&mut app);
    let fragile = Fragile::from_meshes().with_density_kg_m3(1.0).with_break_energy_j(1e4);
    let model = model(&mut app, Cuboid::from_length(0.8));
    let prop = app.world_mut().spawn((fragile, model, RigidBody::Dynamic, Transform::from_xyz(1.0, 0.4, 0.0))).id();
    walk(&mut app);
    assert!(position_of(&app, prop).x > 2.0);
}

#[test]
fn a_body_that_moves_to_another_context_leaves_no_collider_behind() {
    let mut app = game();
    let other = app.world_mut().spawn(RapierContextSimulation::default()).id();
    let plain = app.world_mut().spawn((RigidBody::Fixed, Collider::ball(1.0))).id();
    let panes = [5.0, 9.0].map(|x| app.world_mut().spawn((Fragile::pane(PANE), Transform::from_xyz(x, 0.0, 0.0))).id());
    play(&mut app, 2);
    for body in [plain, panes[0]] {
        app.world_mut().entity_mut(body).insert(RapierContextEntityLink(other));
    }
    let pieces = smash(&mut app, panes[1], Vec3::X * 9.0);
    let world = app.world_mut();
    for (context, colliders, set) in world.query::<(Entity, &RapierContextColliders, &RapierRigidBodySet)>().iter(world)
    {
        let expected = if context == other { 2 } else { pieces.len() };
        assert_eq!((colliders.colliders.len(), set.bodies.len()), (expected, expected));
    }
}

#[test]
fn a_restored_simulation_keeps_its_contacts() {
    let mut app = game();
    spawn_floor(&mut app);
    let block = (RigidBody::Dynamic, Collider::cuboid(0.5, 0.5, 0.5), Transform::from_xyz(0.0, 0.5, 0.0));
    let block = app.world_mut().spawn(block).id();
    play(&mut app, 10);
    let context = app.world().get::<RapierContextEntityLink>(block).unwrap().0;
    let mut context = app.world_mut().entity_mut(context);
    let snapshot = context.take::<RapierContextSimulation>().unwrap();
    context.insert(snapshot);
    assert_eq!(context.get::<RapierContextSimulation>().unwrap().narrow_phase.contact_pairs().count(), 1);
    play(&mut app, 60);
    assert!(position_of(&app, block).y > 0.49);
}

#[test]
fn ordering_against_rapiers_sets_in_other_schedules_does_not_mislead_the_plugin() {
    let mut app = game();
    app.add_systems(Update, (|| ()).after(PhysicsSet::StepSimulation));
    app.add_systems(FixedUpdate, (|| ()).after(PhysicsSet::StepSimulation));
    assert_eq!(format!("{:?}", shatterbench_destruction::rapier_schedule(app.world())), "Some(PostUpdate)");
}
