//! Runs frames phase by phase, and records them.
//!
//! Inside a frame the recorder only reads the clock. Counting, growing buffers and naming events
//! all happen between frames.

mod bodies;
mod events;
mod stopwatch;

use std::time::{Duration, Instant};

use bevy::app::{MainScheduleOrder, SubApps};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};
use shatterbench_results::stats::median;
use shatterbench_results::{Frame, Phase, Renderer};
use shatterbench_scene::{FRAMES_PER_SECOND, Slowdown};

pub(crate) use bodies::{BodyId, BodyIds, Departed, Triangles, state_hash};
pub(crate) use events::{Deferral, EventLog};
pub(crate) use stopwatch::spin_until;

use crate::engine::wait_for_device;
use crate::script::Playback;
use crate::{Physics, Script, Setup};
use bodies::Census;
use stopwatch::Stopwatch;

/// How long the render app waited for the device in the current frame.
#[derive(Resource, Default)]
struct DeviceWait(Duration);

/// How long the script waited for the background thread in the current frame. That thread is slowed already.
#[derive(Resource, Default)]
pub(crate) struct BackgroundWait(pub Duration);

pub(crate) fn add_to(app: &mut App, setup: &Setup) {
    app.init_resource::<BodyIds>()
        .init_resource::<BackgroundWait>()
        .init_resource::<Departed>()
        .insert_resource(EventLog::for_scene(&setup.scene));
    let render_app = app.sub_app_mut(RenderApp).init_resource::<DeviceWait>();
    // A software rasteriser holds up the submit after the frame's main one until it has drawn.
    // Waiting for it just before keeps that time out of `render`.
    if setup.renderer == Renderer::Software {
        let wait = |device: Res<RenderDevice>, mut waited: ResMut<DeviceWait>| {
            let start = Instant::now();
            wait_for_device(&device);
            waited.0 = start.elapsed();
        };
        render_app.add_systems(RenderGraph, wait.in_set(RenderGraphSystems::Finish));
    }
}

/// One piece of the engine's work in a frame.
#[derive(Clone, Copy)]
enum Step {
    Schedule(InternedScheduleLabel),
    RenderApp,
    DeviceWait,
    ClearTrackers,
}

impl Step {
    /// What `App::update` does after start-up, in its order.
    fn all(app: &App) -> Vec<Self> {
        let schedules = app.world().resource::<MainScheduleOrder>().labels.iter().copied().map(Self::Schedule);
        schedules.chain([Self::RenderApp, Self::DeviceWait, Self::ClearTrackers]).collect()
    }

    fn phase(self) -> Phase {
        match self {
            Self::Schedule(label) if label == Script.intern() || label == Update.intern() => Phase::Script,
            Self::Schedule(label) if label == Physics.intern() => Phase::Physics,
            Self::Schedule(label) if label == PostUpdate.intern() => Phase::Render,
            Self::RenderApp => Phase::Render,
            Self::DeviceWait => Phase::Gpu,
            Self::Schedule(_) | Self::ClearTrackers => Phase::Other,
        }
    }

    /// Returns the time that it spent on waiting for the device in the middle of other work.
    fn run(self, app: &mut App) -> Duration {
        match self {
            // Bevy lists schedules that nothing has made.
            Self::Schedule(label) => drop(app.world_mut().try_run_schedule(label)),
            Self::RenderApp => {
                let SubApps { main, sub_apps } = app.sub_apps_mut();
                for sub_app in sub_apps.values_mut() {
                    sub_app.extract(main.world_mut());
                    sub_app.update();
                }
                return std::mem::take(&mut app.sub_app_mut(RenderApp).world_mut().resource_mut::<DeviceWait>().0);
            }
            Self::DeviceWait => wait_for_device(app.world().resource()),
            Self::ClearTrackers => app.world_mut().clear_trackers(),
        }
        Duration::ZERO
    }

    fn run_unless_simulation(self, app: &mut App) -> Duration {
        match self {
            Self::Schedule(label) if label == Script.intern() || label == Physics.intern() => Duration::ZERO,
            _ => self.run(app),
        }
    }
}

/// An untimed frame in which no shot is fired and no body moves.
pub(crate) fn draw_without_simulating(app: &mut App) {
    for step in Step::all(app) {
        step.run_unless_simulation(app);
    }
}

/// Draws the still scene without the profile's pauses and then with them, and compares the CPU's own
/// time. Absent if the profile has no pauses.
pub(crate) fn pause_inflation(app: &mut App, setup: &Setup) -> Option<f64> {
    const FRAMES: usize = 7;
    let slowdown = Some(setup.profile.slowdown).filter(|slowdown| *slowdown != Slowdown::default())?;
    let mut cpu_ms = |slowdown| {
        let mut recorder = Recorder { stopwatch: Stopwatch::new(slowdown), ..Recorder::new(app, setup) };
        let frames = (0..FRAMES).map(|_| recorder.record(app, Step::run_unless_simulation));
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
        let measures_device = setup.renderer != Renderer::None;
        let steps = Step::all(app).into_iter().map(|step| (step, step.phase()));
        let steps = steps.filter(|(_, phase)| measures_device || *phase != Phase::Gpu).collect();
        Self {
            steps,
            stopwatch: Stopwatch::new(setup.profile.slowdown),
            census: Census::new(app.world_mut()),
            measures_device,
        }
    }

    /// Runs the next frame.
    pub(crate) fn record_frame(&mut self, app: &mut App) -> Frame {
        let frame = self.record(app, Step::run);
        app.world_mut().resource_mut::<Playback>().frame += 1;
        frame
    }

    /// All that the recorder does for a frame, with none of the engine's work.
    pub(crate) fn record_nothing(&mut self, app: &mut App) -> Frame {
        self.record(app, |step, _| {
            std::hint::black_box(step);
            Duration::ZERO
        })
    }

    fn record(&mut self, app: &mut App, run: impl Fn(Step, &mut App) -> Duration) -> Frame {
        app.world_mut().resource_mut::<EventLog>().make_room();
        self.stopwatch.start();
        for &(step, phase) in &self.steps {
            let device_wait = run(step, app);
            self.stopwatch.set_aside(Phase::Gpu, device_wait);
            if phase == Phase::Script {
                self.stopwatch
                    .set_aside(phase, std::mem::take(&mut app.world_mut().resource_mut::<BackgroundWait>().0));
            }
            self.stopwatch.lap(phase);
        }

        let ms = |duration: Duration| duration.as_nanos() as f64 / 1e6;
        let is_measured = |phase| self.measures_device || phase != Phase::Gpu;
        let counts = self.census.take(app.world());
        Frame {
            time_s: f64::from(app.world().resource::<Playback>().frame) / FRAMES_PER_SECOND,
            phases_ms: Phase::ALL.map(|phase| is_measured(phase).then(|| ms(self.stopwatch.spent(phase)))),
            frame_ms: ms(self.stopwatch.total()),
            raw_frame_ms: Some(ms(self.stopwatch.total_without_slowdown())),
            bodies: Some(counts.bodies),
            awake_bodies: Some(counts.awake_bodies),
            triangles: Some(counts.triangles),
        }
    }
}
