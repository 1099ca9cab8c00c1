//! The plugins, in an app that the harness did not build.

use std::sync::Arc;
use std::time::Duration;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{Breakable, BreakablePlugin, Broke, Fragile, Physics, Strike};
use shatterbench_fracture::{DVec3, Pane};
use shatterbench_results::{Phase, Results};

use crate::playback::STEP_S;
use crate::{RecorderPlugin, built_in_methods};

const PANE: Vec3 = Vec3::new(2.0, 1.0, 0.02);

#[derive(Resource, Default)]
struct Heard(Vec<Broke>);

fn game(method: &str, rapier: RapierPhysicsPlugin, recorder: Option<RecorderPlugin>) -> App {
    let method = built_in_methods().into_iter().find(|known| known.name() == method).unwrap();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP_S)))
        .add_plugins((rapier, BreakablePlugin::new(method)))
        .init_resource::<Heard>()
        .add_observer(|broke: On<Broke>, mut heard: ResMut<Heard>| heard.0.push(broke.clone()));
    if let Some(recorder) = recorder {
        app.add_plugins(recorder);
    }
    app.finish();
    app.cleanup();
    app
}

fn own_schedule() -> RapierPhysicsPlugin {
    RapierPhysicsPlugin::default().in_schedule(Physics)
}

fn play(app: &mut App, frames: usize) -> Vec<Broke> {
    (0..frames).for_each(|_| app.update());
    app.world().resource::<Heard>().0.clone()
}

fn volume_of(app: &App, pieces: &[Entity]) -> f64 {
    pieces.iter().map(|piece| app.world().get::<Breakable>(*piece).unwrap().shape().volume()).sum()
}

#[test]
fn a_body_with_enough_energy_breaks_a_pane_and_goes_on_through() {
    // 2 kg has glass's 5 J at 2.24 m/s.
    for (method, speed, breaks) in [
        ("prefab", 8.0, true),
        ("voronoi", 8.0, true),
        ("voronoi", 2.4, true),
        ("slice", 8.0, true),
        ("voronoi", 2.1, false),
    ] {
        let mut app = game(method, RapierPhysicsPlugin::default(), None);
        let mut fragile = Fragile::pane(PANE);
        fragile.max_depth = 0;
        let pane = app.world_mut().spawn((Name::new("shop"), fragile, Transform::from_xyz(5.0, 0.0, 0.0))).id();
        let ball = (RigidBody::Dynamic, GravityScale(0.0), Ccd::enabled(), Velocity::linear(Vec3::NEG_Z * speed));
        let collider = (Collider::ball(0.1), ColliderMassProperties::Mass(2.0), Transform::default());
        let ball = app.world_mut().spawn((ball, Transform::from_xyz(5.3, 0.2, 0.5), children![collider])).id();

        let heard = play(&mut app, 40);
        assert_eq!(heard.len(), usize::from(breaks), "{method} at {speed}");
        // With hardly more than the threshold, it is caught among the pieces.
        let (z, is_fast) = (app.world().get::<Transform>(ball).unwrap().translation.z, speed > 3.0);
        assert!((z < 0.09) == breaks && (z < -0.1 || !is_fast), "{method} at {speed}: {z}");
        for broke in heard {
            assert_eq!((broke.object.as_str(), broke.body, broke.by, broke.depth), ("shop", pane, Some(ball), 0));
            assert!(broke.point.distance(Vec3::new(5.3, 0.2, 0.01)) < 0.05, "{}", broke.point);
            assert_eq!(broke.pieces.len(), 15);
            assert!((volume_of(&app, &broke.pieces) - 0.04).abs() < 1e-6);
        }
    }
}

#[test]
fn a_solid_breaks_on_a_floor_that_has_no_body() {
    let mut app = game("voronoi", own_schedule(), None);
    let block = Pane::rectangle(DVec2::splat(0.2), 0.2).unwrap().solid().placed(1.0, DVec3::X).unwrap();
    let mut fragile = Fragile::solid(Arc::new(block));
    fragile.max_depth = 0;
    app.world_mut().spawn((Collider::cuboid(9.0, 0.5, 9.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    app.world_mut().spawn((fragile, RigidBody::Dynamic, Transform::from_xyz(0.0, 1.0, 0.0)));
    let heard = play(&mut app, 40);
    assert_eq!(heard.len(), 1);
    assert!((heard[0].point - Vec3::X).abs().max_element() < 0.11, "{}", heard[0].point);
    assert!((volume_of(&app, &heard[0].pieces) - 0.008).abs() < 1e-7);
}

#[test]
fn a_strike_breaks_to_the_depth_allowed_and_bad_settings_leave_an_object_whole() {
    let mut app = game("voronoi", own_schedule(), None);
    let mut too_few = Fragile::pane(PANE);
    too_few.pieces = 1;
    let world = app.world_mut();
    let targets = [
        world.spawn(too_few).id(),
        world.spawn(Fragile::pane(Vec3::NAN)).id(),
        world.spawn((Fragile::pane(PANE), Transform::from_scale(Vec3::splat(2.0)))).id(),
        world.spawn_empty().id(),
        world.spawn(Fragile::pane(PANE)).id(),
    ];
    targets.into_iter().for_each(|body| world.trigger(Strike::new(body, Vec3::ZERO, 0.0)));
    for depths in [&[0][..], &[0, 1], &[0, 1]] {
        let heard = play(&mut app, 1);
        assert_eq!(heard.iter().map(|broke| broke.depth).collect::<Vec<_>>(), depths);
        assert_eq!(heard[0].body, targets[4]);
        let pieces = heard[heard.len() - 1].pieces.iter().copied();
        let largest = pieces.max_by(|a, b| volume_of(&app, &[*a]).total_cmp(&volume_of(&app, &[*b]))).unwrap();
        app.world_mut().trigger(Strike::new(largest, Vec3::ZERO, 0.0));
    }
}

#[test]
fn a_games_folder_has_its_frames_by_phase_and_its_breaks() {
    let folder = tempfile::tempdir().unwrap();
    let mut recorder = RecorderPlugin::new(folder.path());
    recorder.warm_up_frames = 2;
    let mut app = game("voronoi", own_schedule(), Some(recorder));
    let take = |ms| move || std::thread::sleep(Duration::from_millis(ms));
    app.add_systems(Update, take(2)).add_systems(Physics, take(3)).add_systems(PostUpdate, take(4));
    let pane = app.world_mut().spawn((Name::new("a, \"b\""), Fragile::pane(PANE))).id();
    play(&mut app, 5);
    app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 1.0));
    play(&mut app, 2);
    app.world_mut().write_message(AppExit::Success);
    play(&mut app, 1);
    assert_eq!(app.should_exit(), Some(AppExit::Success));

    let results = Results::read(folder.path()).unwrap();
    assert!(results.manifest.in_game && folder.path().join("summary.csv").exists());
    let case = &results.cases[0];
    assert_eq!((case.id.to_string().as_str(), case.impact_frame()), ("game / voronoi / native", Some(3)));
    assert_eq!((case.events()[0].object.as_str(), case.events()[0].pieces), ("a, \"b\"", Some(15)));
    let frames = &case.runs()[0].frames;
    assert_eq!(frames.iter().map(|frame| frame.bodies.unwrap()).collect::<Vec<_>>(), [0, 0, 0, 15, 15, 15]);
    assert!((frames[5].time_s - 5.0 / 60.0).abs() < 1e-4);
    for frame in frames {
        let at_least = [(Phase::Script, 2.0), (Phase::Physics, 3.0), (Phase::Render, 4.0)];
        assert!(at_least.into_iter().all(|(phase, ms)| frame.phase_ms(phase).unwrap() >= ms), "{frame:?}");
        assert_eq!((frame.phase_ms(Phase::Gpu), frame.triangles), (None, None));
    }
}

#[test]
fn a_recorder_that_would_mislabel_or_overwrite_ends_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let exit_with = |rapier| game("prefab", rapier, Some(RecorderPlugin::new(folder.path()))).should_exit();
    assert_eq!(exit_with(RapierPhysicsPlugin::default()), Some(AppExit::error()));
    assert_eq!(exit_with(own_schedule()), None);
    assert_eq!(exit_with(own_schedule()), Some(AppExit::error()));
}
