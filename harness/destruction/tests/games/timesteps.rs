//! Things break alike in every schedule and timestep mode, and in simulated time.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::Physics;
use shatterbench_destruction::prelude::*;

use crate::{PANE, count, game_with, play, position_of, set_fps, smash, spawn_floor};

const DT: f32 = 1.0 / 60.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Timing {
    pub mode: TimestepMode,
    pub is_fixed_update: bool,
    pub fps: f64,
}

impl Timing {
    pub(crate) const fn new(mode: TimestepMode, fps: f64) -> Self {
        Self { mode, is_fixed_update: false, fps }
    }

    pub(crate) fn game_with(self, plugin: impl PluginGroup) -> App {
        let rapier = RapierPhysicsPlugin::<NoUserData>::default();
        let mut app = game_with(plugin, if self.is_fixed_update { rapier.in_fixed_schedule() } else { rapier });
        app.insert_resource(self.mode).insert_resource(Time::<Fixed>::from_hz(60.0));
        set_fps(&mut app, self.fps);
        app
    }

    fn game(self) -> App {
        self.game_with(BreakablePlugin::default())
    }

    /// Returns the frames that it takes to simulate this long.
    pub(crate) fn frames(self, time_s: f64) -> usize {
        let scale = match self.mode {
            TimestepMode::Fixed { .. } => 1.0,
            TimestepMode::Variable { time_scale, .. } | TimestepMode::Interpolated { time_scale, .. } => time_scale,
        };
        (time_s * self.fps / f64::from(scale)).round() as usize
    }
}

const TIMINGS: [Timing; 9] = [
    Timing::new(TimestepMode::Fixed { dt: DT, substeps: 1 }, 60.0),
    Timing::new(TimestepMode::Fixed { dt: DT, substeps: 4 }, 60.0),
    Timing { mode: TimestepMode::Fixed { dt: DT, substeps: 1 }, is_fixed_update: true, fps: 30.0 },
    Timing { mode: TimestepMode::Fixed { dt: DT, substeps: 2 }, is_fixed_update: true, fps: 144.0 },
    Timing::new(TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 1 }, 30.0),
    Timing::new(TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 1 }, 144.0),
    Timing::new(TimestepMode::Interpolated { dt: DT, time_scale: 0.25, substeps: 1 }, 45.0),
    Timing::new(TimestepMode::Variable { max_dt: DT, time_scale: 1.0, substeps: 1 }, 144.0),
    Timing::new(TimestepMode::Variable { max_dt: DT, time_scale: 0.1, substeps: 1 }, 60.0),
];

/// Pane thicknesses whose falling pieces become fast enough for CCD in different steps after the break.
pub(crate) const THICKNESSES: [f32; 3] = [0.012, 0.02, 0.04];

fn one_level() -> Fragile {
    Fragile::pane(PANE).with_max_depth(0)
}

/// Breaks a fixed pane while a far ball is fast, so that Rapier has the pane in its list for CCD, and lets it fall.
pub(crate) fn drop_a_fixed_pane(app: &mut App, timing: Timing, thickness: f32) -> Vec<Entity> {
    spawn_floor(app);
    let pane = Fragile::pane(PANE.with_z(thickness)).with_max_depth(0);
    // A first break changes the tolerances, which makes Rapier renew its list anyway.
    let first = app.world_mut().spawn((pane.clone(), Transform::from_xyz(0.0, -9.0, 0.0))).id();
    app.world_mut().trigger(Strike::new(first, Vec3::NEG_Y * 9.0, 0.0));
    play(app, timing.frames(0.1)).remove(0).pieces.into_iter().for_each(|piece| _ = app.world_mut().despawn(piece));
    let pane = app.world_mut().spawn((pane, Transform::from_xyz(0.0, 3.0, 0.0))).id();
    let fast = (RigidBody::Dynamic, Collider::cuboid(0.01, 0.01, 0.01), Velocity::linear(Vec3::X * 50.0));
    let fast = app.world_mut().spawn((fast, Transform::from_xyz(9.0, 9.0, 9.0))).id();
    play(app, timing.frames(0.1));
    app.world_mut().despawn(fast);
    app.world_mut().trigger(Strike::new(pane, Vec3::Y * 3.0, 0.0));
    play(app, timing.frames(3.0)).remove(1).pieces
}

#[test]
fn the_pieces_of_a_fixed_prop_land() {
    for (timing, thickness) in TIMINGS.into_iter().flat_map(|timing| THICKNESSES.map(|it| (timing, it))) {
        let mut app = timing.game();
        let pieces = drop_a_fixed_pane(&mut app, timing, thickness);
        assert!(pieces.iter().all(|piece| (0.0..0.5).contains(&position_of(&app, *piece).y)), "{timing:?}");
    }
}

#[test]
fn a_thrown_box_breaks_a_pane_if_and_only_if_it_has_the_energy() {
    // A mass of 2 kg reaches glass's break energy of 5 J at 2.24 m/s.
    for (timing, throw) in TIMINGS.into_iter().flat_map(|timing| (0..24).map(move |throw| (timing, throw))) {
        let (mut app, speed) = (timing.game(), if throw < 20 { 4.0 + 0.6 * throw as f32 } else { 2.0 });
        app.world_mut().spawn(one_level());
        let thrown = (RigidBody::Dynamic, GravityScale(0.0), Velocity::linear(Vec3::NEG_Z * speed));
        let shape = (Collider::cuboid(0.1, 0.1, 0.1), ColliderMassProperties::Mass(2.0), Restitution::coefficient(0.6));
        let pose = Transform::from_xyz(0.3, 0.1, 0.5 + 0.013 * throw as f32);
        let pose = pose.with_rotation(Quat::from_rotation_y(if throw % 2 == 0 { 0.0 } else { 0.1 * throw as f32 }));
        app.world_mut().spawn((thrown, shape, pose));
        let events = play(&mut app, timing.frames(0.5));
        assert_eq!(events.len(), usize::from(throw < 20), "{timing:?}, throw {throw}");
        assert!(
            events.iter().all(|broke| broke.point.distance(Vec3::new(0.3, 0.1, 0.0)) < 0.25),
            "{timing:?}, {throw}"
        );
    }
}

#[test]
fn a_box_that_only_passes_a_pane_leaves_it_whole() {
    for timing in TIMINGS {
        let mut app = timing.game();
        app.world_mut().spawn(one_level());
        app.world_mut().spawn((Collider::cuboid(1.0, 1.0, 0.02), Transform::from_xyz(0.0, 0.0, 0.1)));
        let thrown = (RigidBody::Dynamic, Collider::cuboid(0.1, 0.1, 0.1), ColliderMassProperties::Mass(2.0));
        // The first box is stopped by a board just in front of the pane, and the second flies past its edge.
        for x in [0.0, 1.15] {
            let motion = (GravityScale(0.0), Velocity::linear(Vec3::NEG_Z * 12.0), Transform::from_xyz(x, 0.0, 1.0));
            app.world_mut().spawn((thrown.clone(), motion));
        }
        assert!(play(&mut app, timing.frames(0.3)).is_empty(), "{timing:?}");
    }
}

/// Throws a light ball at a pane of two heavy pieces, and returns the ball once the pane has broken.
pub(crate) fn shoot(app: &mut App) -> Entity {
    app.world_mut().spawn(one_level().with_pieces(2).with_break_energy_j(2.0));
    let ball = (RigidBody::Dynamic, Collider::ball(0.05), ColliderMassProperties::Mass(0.2), Ccd::enabled());
    let motion = (GravityScale(0.0), Velocity::linear(Vec3::NEG_Z * 10.0), TransformInterpolation::default());
    let ball = app.world_mut().spawn((ball, motion, Transform::from_xyz(0.0, 0.0, 1.0))).id();
    (0..1000).find(|_| !play(app, 1).is_empty()).expect("it did not break");
    ball
}

#[test]
fn a_ball_goes_on_through_the_pieces() {
    for timing in TIMINGS {
        let mut app = timing.game();
        let ball = shoot(&mut app);
        play(&mut app, timing.frames(0.25));
        assert!(position_of(&app, ball).z < -1.0, "{timing:?}");
    }
}

#[test]
fn a_hit_stop_or_a_pause_neither_catches_the_ball_nor_ages_the_debris() {
    let stops: [fn(&mut World, bool); 3] = [
        |world, is_on| world.resource_mut::<Time<Virtual>>().set_relative_speed(if is_on { 0.0 } else { 1.0 }),
        |world, is_on| world.resource_mut::<Time<Virtual>>().set_relative_speed(if is_on { 0.001 } else { 1.0 }),
        |world, is_on| {
            world.query::<&mut RapierConfiguration>().single_mut(world).unwrap().physics_pipeline_active = !is_on
        },
    ];
    for (stop, timing) in stops.into_iter().flat_map(|stop| [TIMINGS[2], TIMINGS[5], TIMINGS[7]].map(|it| (stop, it))) {
        let (mut app, mut limits) = (timing.game(), Limits::default());
        (limits.life_frames, limits.rest_frames) = (Some(30), Some(20));
        app.insert_resource(limits);
        let ball = shoot(&mut app);
        stop(app.world_mut(), true);
        play(&mut app, 200);
        stop(app.world_mut(), false);
        play(&mut app, timing.frames(0.25));
        assert!(position_of(&app, ball).z < -1.0 && count::<With<Debris>>(&mut app) == 2, "{timing:?}");
    }
}

#[test]
fn debris_lives_for_the_same_simulated_time() {
    for timing in TIMINGS {
        let (mut app, mut limits) = (timing.game(), Limits::default());
        limits.life_frames = Some(30);
        app.insert_resource(limits);
        let pane = app.world_mut().spawn(one_level()).id();
        app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 0.0));
        let alive = [0.45, 0.15].map(|time_s| {
            play(&mut app, timing.frames(time_s));
            count::<With<Debris>>(&mut app)
        });
        assert_eq!(alive, [15, 0], "{timing:?}");
    }
}

#[test]
fn rapier_may_have_a_schedule_of_its_own() {
    let mut app =
        game_with(BreakablePlugin::default(), RapierPhysicsPlugin::<NoUserData>::default().in_schedule(Physics));
    let pane = app.world_mut().spawn(one_level()).id();
    let piece = smash(&mut app, pane, Vec3::ZERO)[0];
    play(&mut app, 60);
    assert!(position_of(&app, piece).y < -3.0);
}
