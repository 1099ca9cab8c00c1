use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::prelude::*;
use bevy::render::settings::RenderResources;
use shatterbench_destruction::{WaitingBreaks, make_breakable};
use shatterbench_results::{Adapter, BackgroundJob, Emulation, Event, Frame, Phase, Run, RunFacts, SlowdownRecord};
use shatterbench_scene::{Scene, ScriptStep, Slowdown, Threads};

use crate::engine::steps::{Engine, EngineStep};
use crate::error::Fault;
use crate::expectations::check_expectations;
use crate::playback::{Playback, STEP_S};
use crate::recorder::{BackgroundLog, DebrisTally, EventLog, MethodTimer, Outcomes, Recorder, state_hash};
use crate::spawn::PreparationCost;
use crate::{ReplayError, SceneFiles, Setup, crowding, engine, recorder, script, spawn};

/// A loaded scene, whose frames the caller runs one by one.
pub struct Replay {
    pub(crate) app: App,
    /// The setup, with the scene's repeats expanded into single objects and steps.
    pub(crate) setup: Setup,
    /// Each step of the script as the scene file has it, with the indices of the steps that it expanded into.
    pub(crate) written_steps: Vec<(ScriptStep, Range<usize>)>,
    /// The number of rounds that each shot of the scene file fires.
    pub(crate) burst_rounds: Vec<usize>,
    recorder: Recorder,
    slowdown: SlowdownRecord,
    frames: Vec<Frame>,
    /// The frames before the profile's slowdown. It stays empty if the slowdown changes no time.
    raw_frames: Vec<Frame>,
    facts: RunFacts,
    warm_pipelines: usize,
    /// The time at which the next frame of a paced run is due.
    next_tick: Option<Instant>,
}

impl Replay {
    /// Builds the app and the scene, lets the method do its work at load, and compiles the render pipelines.
    pub fn load(setup: &Setup) -> Result<Self, ReplayError> {
        Self::load_on(setup, None)
    }

    pub(crate) fn load_on(setup: &Setup, device: Option<RenderResources>) -> Result<Self, ReplayError> {
        let start = Instant::now();
        let written_steps = setup.scene.steps();
        let burst_rounds = setup.scene.shots.iter().map(|shot| shot.rounds() as usize).collect();
        let setup = &Setup { scene: setup.scene.expanded(), ..setup.clone() };
        let files = SceneFiles::load(&setup.scene)?;
        if let Some((path, _)) = setup.scene.files.iter().find(|(path, hash)| files.hashes.get(*path) != Some(hash)) {
            return Err(ReplayError::FileChanged(path.clone()));
        }
        crate::check_fit(&*setup.method, &setup.scene, &files)?;
        let device = device.map_or_else(|| engine::open_device(setup.renderer), Ok)?;
        let mut app = build_app(setup, &files, device);
        let world = app.world_mut();
        let solids = spawn::spawn(world, setup, &files)?;
        for label in world.resource::<MainScheduleOrder>().startup_labels.clone() {
            // Bevy's order can list a schedule that no plugin has created.
            let _ = world.try_run_schedule(label);
        }
        make_breakable(world);
        Fault::check(world)?;
        let mut facts = prepared_facts(world, setup, solids);
        DebrisTally::start(world);
        engine::warm_up(&mut app)?;
        script::initialize(app.world_mut());
        facts.load_ms = start.elapsed().as_secs_f64() * 1000.0;

        let recorder = Recorder::new(app.world_mut(), setup.renderer);
        let Slowdown { script, physics, render, gpu, other } = setup.profile.slowdown;
        let slowdown = SlowdownRecord { script, physics, render, gpu, other };
        let frames = Vec::with_capacity(setup.scene.frames() as usize);
        let warm_pipelines = engine::pipeline_count(&app);
        Ok(Self {
            app,
            setup: setup.clone(),
            written_steps,
            burst_rounds,
            recorder,
            slowdown,
            frames,
            raw_frames: Vec::new(),
            facts,
            warm_pipelines,
            next_tick: None,
        })
    }

    /// Describes the graphics adapter that draws the frames.
    pub fn adapter(&self) -> Adapter {
        engine::describe_adapter(&self.app)
    }

    /// Returns the frames that have run, scaled by the profile. Waits for the background thread are not yet emulated in
    /// them: [`Self::finish`] does that.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether the frames are timed by the real [`Clock`](crate::Clock).
    pub fn is_on_real_clock(&self) -> bool {
        self.recorder.clock.is_real()
    }

    /// Whether the scene's last frame has run.
    pub fn is_over(&self) -> bool {
        self.frames.len() >= self.scene().frames() as usize
    }

    /// Sleeps until the next frame is due, if the profile is paced. A frame that is late starts at once, and those after
    /// it do not hurry to catch up.
    pub fn wait_for_tick(&mut self) {
        if self.setup.profile.is_paced() && self.is_on_real_clock() {
            let now = Instant::now();
            let start = self.next_tick.map_or(now, |tick| tick.max(now));
            std::thread::sleep(start - now);
            self.next_tick = Some(start + Duration::from_secs_f32(STEP_S));
        }
    }

    /// Runs and records the next frame.
    pub fn step(&mut self) -> Result<(), ReplayError> {
        self.step_with(EngineStep::run)
    }

    /// Runs the next frame for a profiler, which is called at the frame's start and at the end of each stretch of one
    /// phase. After [`claim_no_threads`](crate::claim_no_threads), a method's background work runs at the end of
    /// the frame that starts it, as part of the script phase. Any other task runs between frames.
    pub fn step_profiled(&mut self, at_start: impl Fn(), after_stretch: impl Fn(Phase)) -> Result<(), ReplayError> {
        let (phases, steps_done) = (self.recorder.phases(self.app.world().resource()), Cell::new(0));
        let has_background_work = self.setup.has_background_work();
        engine::run_queued_tasks();
        self.step_with(|step, engine| {
            let index = steps_done.replace(steps_done.get() + 1);
            if index == 0 {
                at_start();
            }
            let device_wait = step.run(engine);
            if phases.get(index + 1) != Some(&phases[index]) {
                after_stretch(phases[index]);
            }
            // Looking for tasks costs as much as a quiet frame's script, so it is done only where a method needs it.
            if has_background_work && index + 1 == phases.len() {
                engine::run_queued_tasks();
                after_stretch(Phase::Script);
            }
            device_wait
        })
    }

    /// Whether something broke in the frame that ran last.
    pub fn has_just_broken(&self) -> bool {
        let last = self.frames.len().checked_sub(1);
        last.is_some_and(|frame| self.app.world().resource::<EventLog>().has_break_in(frame as u32))
    }

    pub(crate) fn step_with(&mut self, run: impl Fn(EngineStep, &mut Engine) -> Duration) -> Result<(), ReplayError> {
        let frame = self.recorder.record_frame(&mut self.app, run);
        self.frames.push(frame.scaled(&self.slowdown));
        self.raw_frames.extend(self.slowdown.changes_times().then_some(frame));
        Fault::check(self.app.world())?;
        crowding::check(self.app.world_mut())
    }

    /// Does the recorder's work for one frame and none of the engine's, so that it can be measured.
    pub fn record_nothing(&mut self) -> Frame {
        self.recorder.record_nothing(&mut self.app)
    }

    /// Returns the number of render pipelines that were compiled inside a timed frame, which should be none.
    pub fn late_pipelines(&self) -> usize {
        engine::pipeline_count(&self.app) - self.warm_pipelines
    }

    /// Returns the run's record under its profile, or an error if the run fell short of the scene's `[expect]`.
    pub fn finish(&mut self) -> Result<Run, ReplayError> {
        let (run, jobs) = self.finish_as_measured()?;
        let profile = &self.setup.profile;
        let has_one_thread = profile.threads == Threads::Count(1);
        Ok(run.emulated(&Emulation { slowdown: self.slowdown, is_paced: profile.is_paced(), has_one_thread }, &jobs))
    }

    /// Returns the run's record with its times as measured, and what the background thread did.
    pub fn finish_as_measured(&mut self) -> Result<(Run, Vec<BackgroundJob>), ReplayError> {
        if let waiting @ 1.. = self.waiting_breaks() {
            return Err(ReplayError::StillWaiting(waiting));
        }
        let events = self.events();
        check_expectations(self.scene(), &self.setup, &events)?;
        let (world, last_frame) = (self.app.world(), self.frames.len().saturating_sub(1) as u32);
        let summary =
            |log: &BackgroundLog| log.summary(&world.resource::<MethodTimer>().timings().fractures, last_frame);
        let (jobs, guesses) = world.get_resource().map(summary).unwrap_or_default();
        let mut facts = RunFacts {
            state_hash: state_hash(self.app.world_mut())?,
            break_delay_ms: self.app.world().resource::<EventLog>().longest_delay_ms(),
            background_ms: jobs.iter().map(|job| job.work_ms).reduce(|sum, ms| sum + ms),
            guesses: self.setup.fractures_ahead().then_some(guesses),
            unstamped_frames: Some(self.recorder.unstamped_frames).filter(|frames| *frames > 0),
            ..self.facts.clone()
        };
        DebrisTally::add_to(&mut facts, self.app.world_mut());
        facts.collider_fit.take_if(|_| facts.hulls.is_none());
        let frames = if self.slowdown.changes_times() { &self.raw_frames } else { &self.frames };
        Ok((Run { frames: frames.clone(), events, facts }, jobs))
    }

    pub(crate) fn waiting_breaks(&self) -> usize {
        self.app.world().resource::<WaitingBreaks>().count()
    }

    pub(crate) fn events(&self) -> Vec<Event> {
        let world = self.app.world();
        let copies =
            self.written_steps.iter().flat_map(|(step, copies)| copies.clone().map(|copy| (step.kind.at(copy), *step)));
        let as_written: HashMap<ScriptStep, ScriptStep> = copies.collect();
        // A step that a person added in the viewer is not among those written.
        let steps =
            world.resource::<Outcomes>().agents().map(|(copy, agent)| (agent, *as_written.get(&copy).unwrap_or(&copy)));
        world.resource::<EventLog>().events(self.scene(), world.resource(), &steps.collect())
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.app.world().resource::<Playback>().scene
    }
}

fn build_app(setup: &Setup, files: &SceneFiles, device: RenderResources) -> App {
    let (mut app, timer) = (engine::new_app(&setup.scene, files, device), MethodTimer::new(setup));
    app.insert_resource(Playback { scene: setup.scene.clone(), frame: 0, seed: setup.seed })
        .insert_resource(timer.clone());
    spawn::add_destruction(&mut app, setup, |method| timer.timing(method));
    script::add_to(&mut app, &setup.scene);
    recorder::add_to(&mut app, setup);
    crowding::add_to(&mut app);
    engine::finish(&mut app, setup);
    app
}

fn prepared_facts(world: &World, setup: &Setup, solids: PreparationCost) -> RunFacts {
    let (timings, scene) = (world.resource::<MethodTimer>().timings(), &setup.scene);
    let bytes = solids.bytes + timings.prepared_bytes;
    let breakables = scene.objects.iter().filter(|object| object.breakable);
    let fits: BTreeSet<_> = breakables.map(|object| scene.fracture_of(object).collider_fit).collect();
    RunFacts {
        prepare_ms: (solids.took + timings.preparing).as_secs_f64() * 1000.0,
        prepared_mesh_kb: timings.prepared_mesh_bytes as f64 / 1000.0,
        prepared_kb: Some(bytes as f64 / 1000.0),
        collider_fit: Some(fits.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
        ..default()
    }
}
