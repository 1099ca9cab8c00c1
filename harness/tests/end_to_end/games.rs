//! Tests of the commands on the result folder of a game that uses `RecorderPlugin`.

use std::path::PathBuf;
use std::time::Duration;

use shatterbench::bevy::prelude::*;
use shatterbench::bevy_rapier3d::prelude::RapierPhysicsPlugin;
use shatterbench::destruction::Strike;
use shatterbench::{BreakablePlugin, Fragile, Physics, RecorderPlugin, built_in_methods};
use shatterbench_replay::Clock;

use crate::support::{Scratch, assert_contains, exits};

/// Runs and records a game that breaks a flat pane in its last frame but one. Every frame's physics takes `physics_ms`
/// longer.
fn play(folder: PathBuf, scene: &str, frames: usize, physics_ms: u64) -> Option<AppExit> {
    let method = built_in_methods().into_iter().find(|method| method.name() == "voronoi").unwrap();
    let mut recorder = RecorderPlugin::new(folder);
    (recorder.scene, recorder.warm_up_frames) = (scene.into(), 2);
    let rapier: RapierPhysicsPlugin = RapierPhysicsPlugin::default().in_schedule(Physics);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .add_plugins((rapier, BreakablePlugin::new(method), recorder))
        .insert_resource(Clock::simulated())
        .add_systems(Physics, move |clock: Res<Clock>| clock.advance(Duration::from_millis(physics_ms)));
    app.finish();
    app.cleanup();
    let pane = app.world_mut().spawn(Fragile::pane(Vec3::new(2.0, 1.0, 0.02))).id();
    (0..frames).for_each(|_| app.update());
    app.world_mut().trigger(Strike::new(pane, Vec3::ZERO, 1.0));
    app.update();
    app.world_mut().write_message(AppExit::Success);
    app.update();
    app.should_exit()
}

pub(crate) fn recordings_are_runs_and_compare_names_the_slower_phase() {
    let scratch = Scratch::new();
    // The first recording is the longest, so its break comes after the last frame of every other recording.
    for frames in [16, 10, 8, 12, 9, 11, 13, 7] {
        for (folder, physics_ms) in [("before", 2), ("after", 50)] {
            assert_eq!(play(scratch.path(folder), "shop", frames, physics_ms), Some(AppExit::Success));
        }
    }
    assert_eq!(play(scratch.path("after"), "yard", 8, 0), Some(AppExit::error()));

    let breaks = scratch.rows("after/events.csv");
    let places = breaks.iter().map(|row| (row.number("run"), row.number("frame")));
    assert_eq!(places.take(3).collect::<Vec<_>>(), [(0.0, 14.0), (1.0, 8.0), (2.0, 6.0)]);
    let summary = &scratch.rows("after/summary.csv")[0];
    assert!(summary.number("runs") == 8.0 && summary.number("impact_physics_ms") >= 50.0);

    let printed = exits(1, scratch.shatterbench("compare before after")).stdout;
    assert_contains(&printed, "shop / voronoi / native: physics over the run, frames 0 to 15: +");
    assert_contains(&printed, "physics at break 1");

    exits(0, scratch.shatterbench("report after"));
    let page = scratch.read("after/report.html");
    assert!(page.contains("Phases of voronoi") && page.contains("The impact frame") && !page.contains("An imported"));
}
