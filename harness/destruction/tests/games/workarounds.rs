//! Tests each workaround with and without its plugin. A game that also goes well without the plugin fails its test,
//! since Rapier then does not need the workaround.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::*;

use crate::other_bodies::walk;
use crate::timesteps::{THICKNESSES, Timing, drop_a_fixed_pane, shoot};
use crate::{PANE, model, play, position_of, smash, spawn_floor};

const STEADY: Timing = Timing::new(TimestepMode::Fixed { dt: 1.0 / 60.0, substeps: 1 }, 60.0);

type Plugins<'a> = &'a dyn Fn() -> PluginGroupBuilder;

/// Asserts that a game goes well with the workaround, and only with it.
fn assert_needed<Workaround: Plugin>(goes_well: impl Fn(Plugins) -> bool) {
    let all = || BreakablePlugin::default().build();
    assert!(goes_well(&all), "the workaround does not work");
    assert!(!goes_well(&|| all().disable::<Workaround>()), "Rapier no longer needs the workaround");
}

#[test]
fn pieces_would_stop_the_ball_that_broke_them() {
    assert_needed::<PassThroughPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        let ball = shoot(&mut app);
        play(&mut app, 15);
        position_of(&app, ball).z < -1.0
    });
}

#[test]
fn a_bullet_would_leak_through_a_wall() {
    assert_needed::<BulletsPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        app.world_mut().spawn((RigidBody::Fixed, Collider::cuboid(9.0, 9.0, 0.01)));
        let pane =
            app.world_mut().spawn((Fragile::pane(PANE.with_z(0.008)), Transform::from_xyz(0.0, -20.0, 0.0))).id();
        smash(&mut app, pane, Vec3::NEG_Y * 20.0);
        let fire = |shot: u8| {
            let ball = (RigidBody::Dynamic, Collider::ball(0.004), Ccd::enabled(), Projectile::new(0.004, 0.01));
            let from = Transform::from_xyz(0.04 * f32::from(shot), 0.0, 7.0 + 0.3 * f32::from(shot));
            app.world_mut().spawn((ball, from, Velocity::linear(Vec3::new(-2.0 * f32::from(shot), 0.0, -390.0)))).id()
        };
        let balls: Vec<Entity> = (0..20).map(fire).collect();
        play(&mut app, 10);
        balls.iter().all(|ball| position_of(&app, *ball).z > 0.0)
    });
}

#[test]
fn ccd_would_panic_on_the_collider_that_has_broken() {
    assert_needed::<CcdCachePlugin>(|plugins| {
        let timing = Timing::new(TimestepMode::Interpolated { dt: 1.0 / 60.0, time_scale: 1.0, substeps: 1 }, 30.0);
        let drop_pane = |thickness| drop_a_fixed_pane(&mut timing.game_with(plugins()), timing, thickness);
        catch_unwind(AssertUnwindSafe(|| THICKNESSES.map(drop_pane))).is_ok()
    });
}

#[test]
fn a_piece_would_take_the_slot_of_a_collider_that_leaves_in_its_step() {
    assert_needed::<HandOverPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
        play(&mut app, 2);
        let slot = |app: &App, body| app.world().get::<RapierColliderHandle>(body).unwrap().0.into_raw_parts().0;
        let old = slot(&app, pane);
        smash(&mut app, pane, Vec3::ZERO).iter().all(|piece| slot(&app, *piece) != old)
    });
}

#[test]
fn a_piece_would_lose_a_characters_push() {
    assert_needed::<PushablePiecesPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        spawn_floor(&mut app);
        let block = Fragile::pane(Vec3::splat(0.8)).with_density_kg_m3(1.0).with_breaks_on_collision(false);
        let block = app.world_mut().spawn((block, Transform::from_xyz(1.0, 0.4, 0.3))).id();
        app.world_mut().trigger(Cut::new(block, Some(Vec3::Z * 0.6), Vec3::Z, 0.0));
        let halves = play(&mut app, 1).remove(0).pieces;
        walk(&mut app);
        halves.iter().any(|half| position_of(&app, *half).x > 2.0)
    });
}

#[test]
fn a_character_would_panic_among_props_of_several_hulls() {
    assert_needed::<CharacterImpulsesPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        spawn_floor(&mut app);
        let ring = model(&mut app, Torus::new(0.2, 0.6).mesh().major_resolution(8).minor_resolution(4));
        let rings = [0.18, 0.55, 0.92, 1.29].map(|y| {
            let fragile = Fragile::from_meshes().with_density_kg_m3(5.0).with_breaks_on_collision(false);
            app.world_mut().spawn((fragile, ring.clone(), RigidBody::Dynamic, Transform::from_xyz(1.2, y, 0.0))).id()
        });
        make_breakable(app.world_mut());
        let has_walked = catch_unwind(AssertUnwindSafe(|| walk(&mut app))).is_ok();
        has_walked && rings.iter().any(|ring| position_of(&app, *ring).x > 2.0)
    });
}

/// Drops the shards of a thin pane from 1.5 m, and returns them ten seconds later.
fn scatter(app: &mut App, pieces: u32) -> Vec<Entity> {
    let pane = Fragile::pane(Vec3::new(1.0, 1.0, 0.004)).with_pieces(pieces).with_max_depth(0);
    let pane = app.world_mut().spawn((pane, Transform::from_xyz(0.0, 2.0, 0.0))).id();
    app.world_mut().trigger(Strike::new(pane, Vec3::new(0.0, 2.0, 0.1), 0.5));
    play(app, 600).remove(0).pieces
}

#[test]
fn a_shard_would_turn_through_a_floor_of_one_quad() {
    assert_needed::<ThinFloorsPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * 20.0);
        app.world_mut()
            .spawn((Collider::trimesh(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap(), Transform::IDENTITY));
        scatter(&mut app, 100).iter().all(|shard| position_of(&app, *shard).y > -0.01)
    });
}

#[test]
fn a_thin_shard_would_have_more_slop_than_thickness() {
    assert_needed::<TolerancesPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        spawn_floor(&mut app);
        scatter(&mut app, 2);
        let world = app.world_mut();
        world.query::<&RapierContextSimulation>().single(world).unwrap().integration_parameters.allowed_linear_error()
            < 0.004
    });
}

#[test]
fn a_heap_of_shards_would_jitter_for_ever() {
    assert_needed::<SleepPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        spawn_floor(&mut app);
        scatter(&mut app, 100);
        let world = app.world_mut();
        world.query::<&RapierContextSimulation>().single(world).unwrap().islands.active_bodies().count() == 0
    });
}

#[test]
fn rapier_would_get_a_hull_that_works_out_its_mass_in_every_sweep() {
    assert_needed::<ShardContactsPlugin>(|plugins| {
        let mut app = STEADY.game_with(plugins());
        let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
        smash(&mut app, pane, Vec3::ZERO);
        let world = app.world_mut();
        let colliders = &world.query::<&RapierContextColliders>().single(world).unwrap().colliders;
        colliders.iter().all(|(_, collider)| collider.shape().as_convex_polyhedron().is_none())
    });
}
