//! What the plugin does to Rapier, and what a game may ask of it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BreakablePlugin, Fragile, PassThrough, Physics, Projectile, Strike};

use crate::{PANE, all_methods, game, game_with, play, position_of, smash, spawn_floor, with};

#[test]
fn a_pieces_collider_is_a_convex_polyhedron() {
    for method in all_methods() {
        let mut app = game_with(BreakablePlugin::new(method), RapierPhysicsPlugin::<NoUserData>::default());
        let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
        app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 0.0));
        for piece in &play(&mut app, 3)[0].pieces {
            assert!(app.world().get::<Collider>(*piece).unwrap().as_convex_polyhedron().unwrap().points().len() >= 4);
        }
    }
}

#[test]
fn things_break_in_a_second_context_and_their_pieces_stay_in_it() {
    let mut app = game();
    let link = RapierContextEntityLink(app.world_mut().spawn(RapierContextSimulation::default()).id());
    let floor = spawn_floor(&mut app);
    app.world_mut().entity_mut(floor).insert(link);
    let plate = || with(Fragile::pane(Vec3::new(0.3, 0.3, 0.05)), |plate| plate.max_depth = 0);
    app.world_mut().spawn((plate(), RigidBody::Dynamic, Transform::from_xyz(0.0, 0.5, 0.0), link));
    app.world_mut().spawn((plate(), Transform::from_xyz(5.0, 0.5, 0.0), link));
    let ball = (RigidBody::Dynamic, Collider::ball(0.05), Projectile::new(0.05, 1.0), link);
    app.world_mut().spawn((ball, Transform::from_xyz(5.0, 0.5, 2.0), Velocity::linear(Vec3::NEG_Z * 20.0)));
    let events = play(&mut app, 60);
    assert_eq!(events.len(), 2);
    // Pieces that went to the default context would fall, since it has no floor.
    assert!(events.iter().flat_map(|broke| &broke.pieces).all(|piece| position_of(&app, *piece).y > 0.0));
}

#[derive(SystemParam)]
struct OwnHooks<'w, 's>(PassThrough<'w, 's>);

impl BevyPhysicsHooks for OwnHooks<'_, '_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        self.0.filter_contact_pair(pair)
    }
}

#[test]
fn a_games_own_hooks_can_let_a_ball_through() {
    let plugin = BreakablePlugin::default().with_own_hooks();
    let mut app = game_with(plugin, RapierPhysicsPlugin::<OwnHooks>::default().in_schedule(Physics));
    app.world_mut().spawn(with(Fragile::pane(PANE), |pane| pane.pieces = 2));
    let ball = (RigidBody::Dynamic, Collider::ball(0.05), ColliderMassProperties::Mass(0.1), Ccd::enabled());
    let ball =
        app.world_mut().spawn((ball, Transform::from_xyz(0.0, 0.0, 2.0), Velocity::linear(Vec3::NEG_Z * 20.0))).id();
    play(&mut app, 20);
    assert!(position_of(&app, ball).z < -2.0);
}

#[test]
fn tolerances_follow_the_thinnest_thing_that_has_broken_and_the_speed_limit_stays() {
    let mut app = game();
    let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
    smash(&mut app, pane, Vec3::ZERO);
    let world = app.world_mut();
    let parameters = world.query::<&RapierContextSimulation>().single(world).unwrap().integration_parameters;
    assert!((parameters.allowed_linear_error() - PANE.z / 10.0).abs() < 1e-6);
    assert!((parameters.max_linear_velocity() - 400.0).abs() < 1e-3);
}

#[test]
fn fast_grains_pass_through_each_other_only_until_they_slow_and_never_through_the_level() {
    for floor_filter in [Group::ALL, Group::GROUP_1] {
        let mut app = game();
        let floor = spawn_floor(&mut app);
        app.world_mut().entity_mut(floor).insert(CollisionGroups::new(Group::ALL, floor_filter));
        let pane = app
            .world_mut()
            .spawn((
                with(Fragile::pane(Vec3::new(0.1, 0.1, 0.02)), |pane| (pane.pieces, pane.max_depth) = (40, 0)),
                Transform::from_xyz(0.0, 0.5, 0.0),
            ))
            .id();
        play(&mut app, 2);
        app.world_mut().trigger(Strike::new(pane, Vec3::Y, 8.0));
        let grains = play(&mut app, 1)[0].pieces.clone();
        let apart = |app: &App| {
            let groups = grains.iter().filter_map(|grain| app.world().get::<CollisionGroups>(*grain));
            groups.filter(|groups| !groups.filters.intersects(groups.memberships)).count()
        };
        assert_eq!(apart(&app), if floor_filter == Group::ALL { 40 } else { 0 });
        let own = CollisionGroups::new(Group::GROUP_1, Group::GROUP_1 | Group::GROUP_2);
        app.world_mut().entity_mut(grains[0]).insert(own);
        play(&mut app, 120);
        assert_eq!(app.world().get(grains[0]), Some(&own));
        assert!(apart(&app) == 0 && grains.iter().all(|grain| position_of(&app, *grain).y > 0.0));
    }
}

#[test]
fn pieces_that_hang_in_a_pause_fall_on_after_it() {
    let pauses: [fn(&mut World, bool); 2] = [
        |world, is_on| world.resource_mut::<Time<Virtual>>().set_relative_speed(if is_on { 0.0 } else { 1.0 }),
        |world, is_on| {
            world.query::<&mut RapierConfiguration>().single_mut(world).unwrap().physics_pipeline_active = !is_on
        },
    ];
    for pause in pauses {
        let mut app = game();
        let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
        app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 0.0));
        let pieces = play(&mut app, 3)[0].pieces.clone();
        pause(app.world_mut(), true);
        // This many frames are enough for the shortest steps to add up to a second.
        play(&mut app, 10_500);
        pause(app.world_mut(), false);
        play(&mut app, 60);
        assert!(pieces.iter().all(|piece| position_of(&app, *piece).y < -3.0));
    }
}
