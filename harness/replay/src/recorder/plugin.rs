//! The recorder as a Bevy plugin, for use in a game.

use std::path::PathBuf;

use bevy::app::{AppLabel, MainScheduleOrder};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::pipelined_rendering::RenderExtractApp;
use bevy::render::renderer::RenderAdapterInfo;
use shatterbench_destruction::Physics;
use shatterbench_results::{Phase, Renderer};
use wgpu::{Backend, DeviceType};

use super::recording::{FrameBreaks, Recording};
use super::{Engine, EngineStep, GpuTimer, RapierSpans, Recorder, clock_of, steps};

/// Times each frame of a game by phase, and writes a result folder when the game exits.
/// `shatterbench report FOLDER` makes its report. Each further recording into that folder adds a run,
/// and with five a side `shatterbench compare` judges one folder against another.
///
/// Add it after every other plugin. Rapier may run in any schedule. So that phases do not overlap, nothing else runs
/// beside Rapier or the destruction, pipelined rendering is off, and each frame waits for the GPU. If it cannot
/// record, it says why on standard error and the game exits with an error.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RecorderPlugin {
    /// A new or empty folder, or one that this build of the game has recorded into on this machine.
    pub folder: PathBuf,
    /// The scene's name in the results; "game" by default.
    pub scene: String,
    /// The frame rate that the verdict asks for; 60 by default.
    pub target_fps: f64,
    /// The number of frames at the start that are left out, while shaders compile and assets load; 30 by default.
    pub warm_up_frames: u32,
}

impl RecorderPlugin {
    /// Creates a recorder that writes into this folder, with the default settings.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), scene: "game".into(), target_fps: 60.0, warm_up_frames: 30 }
    }
}

/// The label of the sub-app that runs whole frames in place of the main app and the render app.
#[derive(AppLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct RecorderApp;

impl Plugin for RecorderPlugin {
    fn build(&self, app: &mut App) {
        Physics::add_to(app);
        app.init_resource::<FrameBreaks>().add_observer(FrameBreaks::note);
    }

    fn finish(&self, app: &mut App) {
        // Removing this sub-app turns pipelined rendering off, so that the render app stays on the main thread.
        app.remove_sub_app(RenderExtractApp);
    }

    fn cleanup(&self, app: &mut App) {
        let renderer = renderer_of(app.world());
        steps::prepare(app, renderer);
        GpuTimer::add_to(app, renderer);
        let started =
            Recording::start(&self.folder, self.scene.clone(), self.target_fps, self.warm_up_frames, app, renderer);
        let mut recording = match started {
            Ok(recording) => recording,
            Err(cause) => return fail(app.world_mut(), &cause),
        };
        let clock = clock_of(app.world(), renderer);
        let rapier_spans = RapierSpans::add_to(app.world_mut(), clock);
        let mut render_app = app.remove_sub_app(RenderApp);
        app.main_mut().update_schedule = None;

        let mut recorder = None;
        let mut driver = SubApp::new();
        driver.set_extract(move |world, _| {
            let recorder = recorder.get_or_insert_with(|| {
                for label in world.resource::<MainScheduleOrder>().startup_labels.clone() {
                    let _ = world.try_run_schedule(label);
                }
                let mut recorder = Recorder::new(world, renderer);
                // `App::update` clears the trackers itself, and clearing them twice would hide removals from the next
                // frame.
                recorder.steps.retain(|(step, _)| !matches!(step, EngineStep::ClearTrackers));
                // A game's logic is in its fixed schedules as often as in `Update`.
                let fixed = recorder
                    .steps
                    .iter_mut()
                    .filter(|(step, _)| *step == EngineStep::Schedule(RunFixedMainLoop.intern()));
                fixed.for_each(|(_, phase)| *phase = Phase::Script);
                recorder.rapier_spans = rapier_spans.clone();
                recorder
            });
            let frame = recorder.record(&mut Engine { world, render_app: render_app.as_mut() }, 0.0, EngineStep::run);
            recording.add(world, frame);
            if !world.resource::<Messages<AppExit>>().is_empty()
                && let Err(cause) = recording.save()
            {
                fail(world, &cause);
            }
        });
        app.insert_sub_app(RecorderApp, driver);
    }
}

fn fail(world: &mut World, cause: &str) {
    eprintln!("error: the recorder: {cause}");
    world.write_message(AppExit::error());
}

fn renderer_of(world: &World) -> Renderer {
    match world.get_resource::<RenderAdapterInfo>().filter(|info| info.backend != Backend::Noop) {
        None => Renderer::None,
        Some(info) if info.device_type == DeviceType::Cpu => Renderer::Software,
        Some(_) => Renderer::Gpu,
    }
}
