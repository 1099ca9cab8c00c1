//! The recorder, in an app that the harness did not build.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BreakablePlugin, Broke, Fragile, Physics, Strike};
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
    std::fs::remove_file(folder.path().join("run.json")).unwrap();
    assert_eq!(exit_with(own_schedule()), Some(AppExit::error()));
}
