//! The recorder, in an app that the harness did not build.

use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BreakablePlugin, Broke, DestructionSystems, Fragile, Physics, Strike};
use shatterbench_results::{Phase, Results};

use crate::playback::STEP_S;
use crate::{Clock, RecorderPlugin, built_in_methods};

const PANE: Vec3 = Vec3::new(2.0, 1.0, 0.02);

#[derive(Resource, Default)]
struct ObservedBreaks(Vec<Broke>);

fn game(method: &str, rapier: RapierPhysicsPlugin, recorder: Option<RecorderPlugin>) -> App {
    let mut app = unfinished_game(method, rapier, recorder);
    app.finish();
    app.cleanup();
    app
}

fn unfinished_game(method: &str, rapier: RapierPhysicsPlugin, recorder: Option<RecorderPlugin>) -> App {
    let method = built_in_methods().into_iter().find(|known| known.name() == method).unwrap();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP_S)))
        .add_plugins((rapier, BreakablePlugin::new(method)))
        .init_resource::<ObservedBreaks>()
        .add_observer(|broke: On<Broke>, mut observed: ResMut<ObservedBreaks>| observed.0.push(broke.clone()));
    if let Some(recorder) = recorder {
        app.add_plugins(recorder);
    }
    app
}

fn own_schedule() -> RapierPhysicsPlugin {
    RapierPhysicsPlugin::default().in_schedule(Physics)
}

fn play(app: &mut App, frames: usize) -> Vec<Broke> {
    (0..frames).for_each(|_| app.update());
    app.world().resource::<ObservedBreaks>().0.clone()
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
fn a_recorded_partial_fracture_does_not_count_its_remainder_as_a_piece() {
    let folder = tempfile::tempdir().unwrap();
    let mut recorder = RecorderPlugin::new(folder.path());
    recorder.warm_up_frames = 2;
    let mut app = game("voronoi", own_schedule(), Some(recorder));
    let wall = app.world_mut().spawn(Fragile::pane(PANE.with_z(0.5)).with_radius(0.2)).id();
    play(&mut app, 5);
    app.world_mut().trigger(Strike::new(wall, Vec3::Z * 0.25, 1.0));
    play(&mut app, 2);
    app.world_mut().write_message(AppExit::Success);
    assert_eq!(play(&mut app, 1)[0].pieces.len(), 16);
    assert_eq!(Results::read(folder.path()).unwrap().cases[0].events()[0].pieces, Some(15));
}

#[test]
fn rapier_is_timed_as_physics_in_any_schedule_and_its_neighbours_are_not() {
    let take = |ms| move |clock: Res<Clock>| clock.advance(Duration::from_millis(ms));
    for (schedule, steps, neighbours_phase) in
        [(PostUpdate.intern(), 1.0, Phase::Render), (FixedUpdate.intern(), 2.0, Phase::Script)]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut recorder = RecorderPlugin::new(folder.path());
        recorder.warm_up_frames = 2;
        let mut app = unfinished_game("voronoi", RapierPhysicsPlugin::default().in_schedule(schedule), Some(recorder));
        app.insert_resource(Clock::simulated())
            .insert_resource(Time::<Fixed>::from_duration(Duration::from_secs_f32(STEP_S) / 2));
        app.add_systems(Update, (|| ()).after(PhysicsSet::StepSimulation));
        let in_spans = (take(1).in_set(DestructionSystems::Break), take(10).in_set(PhysicsSet::StepSimulation));
        let neighbours =
            (take(100), take(100).after(PhysicsSet::StepSimulation), take(100).after(DestructionSystems::Prepare));
        app.add_systems(schedule, (in_spans, neighbours));
        app.finish();
        app.cleanup();
        play(&mut app, 5);
        app.world_mut().write_message(AppExit::Success);
        play(&mut app, 1);
        assert_eq!(app.should_exit(), Some(AppExit::Success));

        for frame in &Results::read(folder.path()).unwrap().cases[0].runs()[0].frames {
            for (phase, own_ms) in
                [(Phase::Script, 1.0), (Phase::Physics, 10.0), (Phase::Render, 0.0), (Phase::Other, 0.0)]
            {
                let expected_ms = steps * (own_ms + if phase == neighbours_phase { 300.0 } else { 0.0 });
                assert!(
                    (frame.phase_ms(phase).unwrap() - expected_ms).abs() < 0.2,
                    "{schedule:?}, {phase:?}: {frame:?}"
                );
            }
        }
    }
}

#[test]
fn a_recorder_that_would_overwrite_ends_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let exit = || game("prefab", own_schedule(), Some(RecorderPlugin::new(folder.path()))).should_exit();
    assert_eq!(exit(), None);
    std::fs::remove_file(folder.path().join("run.json")).unwrap();
    assert_eq!(exit(), Some(AppExit::error()));
}
