//! Runs frames phase by phase, and records them.
//!
//! Inside a frame the recorder only reads the clock. Counting, growing buffers and naming events
//! all happen between frames.

mod bodies;
mod events;
mod plugin;
mod recording;
mod steps;
mod stopwatch;

use std::time::Duration;

use bevy::prelude::*;
use shatterbench_results::stats::median;
use shatterbench_results::{Frame, Phase, Renderer};
use shatterbench_scene::{FRAMES_PER_SECOND, Slowdown};

pub(crate) use bodies::{BodyId, BodyIds, Departed, Triangles, state_hash};
pub(crate) use events::{Deferral, EventLog};
pub use plugin::RecorderPlugin;
pub(crate) use steps::BackgroundWait;
pub(crate) use stopwatch::spin_until;

use crate::Setup;
use crate::script::Playback;
use bodies::Census;
use steps::{Engine, Step};
use stopwatch::Stopwatch;

pub(crate) fn add_to(app: &mut App, setup: &Setup) {
    app.init_resource::<BodyIds>().init_resource::<Departed>().insert_resource(EventLog::for_scene(&setup.scene));
    steps::prepare(app, setup.renderer);
}

/// An untimed frame in which no shot is fired and no body moves.
pub(crate) fn draw_without_simulating(app: &mut App) {
    for step in Step::all(app.world()) {
        step.run_unless_simulation(&mut Engine::of(app));
    }
}

/// Draws the still scene without the profile's pauses and then with them, and compares the CPU's own
/// time. Absent if the profile has no pauses.
pub(crate) fn pause_inflation(app: &mut App, setup: &Setup) -> Option<f64> {
    const FRAMES: usize = 7;
    let slowdown = Some(setup.profile.slowdown).filter(|slowdown| *slowdown != Slowdown::default())?;
    let mut cpu_ms = |slowdown| {
        let mut recorder = Recorder::of_world(app.world_mut(), setup.renderer, slowdown);
        let frames = (0..FRAMES).map(|_| recorder.record_scene(app, Step::run_unless_simulation));
        median(
            frames
                .filter_map(|frame| Some(frame.raw_frame_ms? - frame.phase_ms(Phase::Gpu).unwrap_or_default()))
                .collect(),
        )
    };
    // The paused frames come last, so that frame 0 starts from the same state as the frames after it.
    let back_to_back_ms = cpu_ms(Slowdown::default())?;
    Some(cpu_ms(slowdown)? / back_to_back_ms)
}

pub(crate) struct Recorder {
    steps: Vec<(Step, Phase)>,
    stopwatch: Stopwatch,
    census: Census,
    measures_device: bool,
}

impl Recorder {
    pub(crate) fn new(app: &mut App, setup: &Setup) -> Self {
        Self::of_world(app.world_mut(), setup.renderer, setup.profile.slowdown)
    }

    fn of_world(world: &mut World, renderer: Renderer, slowdown: Slowdown) -> Self {
        let measures_device = renderer != Renderer::None;
        let steps = Step::all(world).into_iter().map(|step| (step, step.phase()));
        let steps = steps.filter(|(_, phase)| measures_device || *phase != Phase::Gpu).collect();
        Self { steps, stopwatch: Stopwatch::new(slowdown), census: Census::new(world), measures_device }
    }

    /// Runs the next frame.
    pub(crate) fn record_frame(&mut self, app: &mut App) -> Frame {
        let frame = self.record_scene(app, Step::run);
        app.world_mut().resource_mut::<Playback>().frame += 1;
        frame
    }

    /// All that the recorder does for a frame, with none of the engine's work.
    pub(crate) fn record_nothing(&mut self, app: &mut App) -> Frame {
        self.record_scene(app, |step, _| {
            std::hint::black_box(step);
            Duration::ZERO
        })
    }

    fn record_scene(&mut self, app: &mut App, run: impl Fn(Step, &mut Engine) -> Duration) -> Frame {
        app.world_mut().resource_mut::<EventLog>().make_room();
        let time_s = f64::from(app.world().resource::<Playback>().frame) / FRAMES_PER_SECOND;
        self.record(&mut Engine::of(app), time_s, run)
    }

    fn record(&mut self, engine: &mut Engine, time_s: f64, run: impl Fn(Step, &mut Engine) -> Duration) -> Frame {
        self.stopwatch.start();
        for &(step, phase) in &self.steps {
            let device_wait = run(step, engine);
            self.stopwatch.set_aside(Phase::Gpu, device_wait);
            if phase == Phase::Script {
                self.stopwatch.set_aside(phase, std::mem::take(&mut engine.world.resource_mut::<BackgroundWait>().0));
            }
            self.stopwatch.lap(phase);
        }

        let ms = |duration: Duration| duration.as_nanos() as f64 / 1e6;
        let is_measured = |phase| self.measures_device || phase != Phase::Gpu;
        let counts = self.census.take(engine.world);
        Frame {
            time_s,
            phases_ms: Phase::ALL.map(|phase| is_measured(phase).then(|| ms(self.stopwatch.spent(phase)))),
            frame_ms: ms(self.stopwatch.total()),
            raw_frame_ms: Some(ms(self.stopwatch.total_without_slowdown())),
            bodies: Some(counts.bodies),
            awake_bodies: Some(counts.awake_bodies),
            triangles: Some(counts.triangles),
        }
    }
}
