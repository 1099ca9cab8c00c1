//! Runs frames phase by phase, and records them.
//!
//! Inside a frame the recorder only reads the clock. Counting, growing buffers and naming events
//! all happen between frames.

mod background;
mod bodies;
mod debris;
mod events;
mod outcomes;
mod plugin;
mod rapier_spans;
mod recording;
mod stopwatch;
mod timed_method;

use std::time::Duration;

use bevy::prelude::*;
use shatterbench_results::{Frame, Phase, Renderer};
use shatterbench_scene::FRAMES_PER_SECOND;

pub(crate) use background::BackgroundLog;
pub(crate) use bodies::state_hash;
pub(crate) use debris::{DebrisTally, hulls_in};
pub(crate) use events::EventLog;
pub(crate) use outcomes::{Outcome, Outcomes};
pub use plugin::RecorderPlugin;
pub(crate) use timed_method::MethodTimer;

use crate::engine::steps::{self, Engine, EngineStep};
use crate::engine::{GpuTimer, gpu_time};
use crate::playback::Playback;
use crate::{Clock, Setup};
use bodies::{BodyCounter, RemovedBodiesHash};
use rapier_spans::RapierSpans;
use stopwatch::Stopwatch;

pub(crate) fn add_to(app: &mut App, setup: &Setup) {
    app.init_resource::<RemovedBodiesHash>().add_observer(RemovedBodiesHash::note_debris);
    if setup.methods().iter().any(|method| method.abilities().makes_no_bodies) {
        app.add_observer(RemovedBodiesHash::note_particles);
    }
    EventLog::add_to(app, &setup.scene);
    if setup.has_background_work() {
        BackgroundLog::add_to(app, setup);
    }
    Outcomes::add_to(app, &setup.scene);
}

/// Returns the app's clock, or the real clock if a graphics device is measured, since a device works in real time.
fn clock_of(world: &World, renderer: Renderer) -> Clock {
    world.get_resource::<Clock>().filter(|_| renderer == Renderer::None).cloned().unwrap_or_default()
}

pub(crate) struct Recorder {
    steps: Vec<(EngineStep, Phase)>,
    pub clock: Clock,
    body_counter: BodyCounter,
    /// The times of destruction and physics in a game, where they share a schedule with other work.
    rapier_spans: Option<RapierSpans>,
    measures_device: bool,
    /// The count of frames in which a device that supports timestamps gave no usable ones.
    pub unstamped_frames: u32,
}

impl Recorder {
    pub(crate) fn new(world: &mut World, renderer: Renderer) -> Self {
        let measures_device = renderer != Renderer::None;
        let steps = EngineStep::all(world).into_iter().map(|step| (step, step.phase()));
        let steps = steps.filter(|(step, _)| measures_device || *step != EngineStep::DeviceWait).collect();
        let clock = clock_of(world, renderer);
        Self {
            steps,
            clock,
            body_counter: BodyCounter::new(world),
            rapier_spans: None,
            measures_device,
            unstamped_frames: 0,
        }
    }

    /// Returns the phase of each step of a frame, in order. A schedule that does not exist does no work, and takes the
    /// phase of the step before it, so that it does not split a stretch of one phase in two.
    pub(crate) fn phases(&self, schedules: &Schedules) -> Vec<Phase> {
        let phases = self.steps.iter().scan(Phase::Other, |current, &(step, phase)| {
            let is_absent = matches!(step, EngineStep::Schedule(label) if !schedules.contains(label));
            *current = if is_absent { *current } else { phase };
            Some(*current)
        });
        phases.collect()
    }

    pub(crate) fn record_frame(&mut self, app: &mut App, run: impl Fn(EngineStep, &mut Engine) -> Duration) -> Frame {
        let frame = self.record_scene(app, run);
        let world = app.world_mut();
        if world.resource::<EventLog>().has_break_in(world.resource::<Playback>().frame) {
            DebrisTally::count_new_pieces(world);
        }
        world.resource_mut::<Playback>().frame += 1;
        frame
    }

    /// Does all the clock reading and counting that the recorder does for a frame, and none of the engine's work.
    pub(crate) fn record_nothing(&mut self, app: &mut App) -> Frame {
        self.record_scene(app, |step, _| {
            std::hint::black_box(step);
            Duration::ZERO
        })
    }

    fn record_scene(&mut self, app: &mut App, run: impl Fn(EngineStep, &mut Engine) -> Duration) -> Frame {
        app.world_mut().resource_mut::<EventLog>().reserve();
        app.world_mut().get_resource_mut::<BackgroundLog>().into_iter().for_each(|mut log| log.reserve());
        let time_s = f64::from(app.world().resource::<Playback>().frame) / FRAMES_PER_SECOND;
        self.record(&mut Engine::of(app), time_s, run)
    }

    fn record(&mut self, engine: &mut Engine, time_s: f64, run: impl Fn(EngineStep, &mut Engine) -> Duration) -> Frame {
        engine.gpu_timer().into_iter().for_each(GpuTimer::arm);
        let mut stopwatch = Stopwatch::start(&self.clock);
        for &(step, phase) in &self.steps {
            let device_wait = run(step, engine);
            stopwatch.set_aside(Phase::Gpu, device_wait);
            for (phase, spent) in self.rapier_spans.iter().flat_map(RapierSpans::take) {
                stopwatch.set_aside(phase, spent);
            }
            stopwatch.lap(phase);
        }

        let waited = stopwatch.spent(Phase::Gpu);
        let stamped = engine.gpu_timer().map(|timer| gpu_time(timer.read(), waited, stopwatch.total()));
        self.unstamped_frames += u32::from(stamped == Some(None));
        let gpu = stamped.flatten().unwrap_or(waited);
        let ms = |duration: Duration| duration.as_nanos() as f64 / 1e6;
        let phase_ms = |phase| match phase {
            Phase::Gpu => self.measures_device.then(|| ms(gpu)),
            _ => Some(ms(stopwatch.spent(phase))),
        };
        let frame_ms = ms(stopwatch.total() - waited + gpu);
        let phases_ms = Phase::ALL.map(phase_ms);
        let counts = self.body_counter.take(engine.world);
        Frame {
            time_s,
            phases_ms,
            frame_ms,
            raw_frame_ms: Some(frame_ms),
            bodies: Some(counts.bodies),
            awake_bodies: Some(counts.awake_bodies),
            triangles: Some(counts.triangles),
        }
    }
}
