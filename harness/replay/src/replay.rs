use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use bevy::app::MainScheduleOrder;
use bevy::prelude::*;
use bevy::render::settings::RenderResources;
use shatterbench_results::{Adapter, BackgroundJob, Event, EventKind, Frame, Renderer, Run, RunFacts, SlowdownRecord};
use shatterbench_scene::{Aim, Object, Profile, Scene, Shot, Slowdown};

use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::recorder::{EventLog, Recorder, state_hash};
use crate::script::Playback;
use crate::{Abilities, Breakable, Method, ReplayError, SceneFiles, engine, script, stage};

/// What to replay.
#[derive(Clone)]
pub struct Setup {
    /// A validated scene.
    pub scene: Scene,
    /// A validated profile.
    pub profile: Profile,
    /// How things break.
    pub method: Arc<dyn Method>,
    /// What draws.
    pub renderer: Renderer,
    /// The seed of every pattern.
    pub seed: u64,
}

/// A loaded scene, whose frames the caller runs one by one.
pub struct Replay {
    pub(crate) app: App,
    recorder: Recorder,
    slowdown: SlowdownRecord,
    frames: Vec<Frame>,
    /// As they were measured, if the slowdown changes them.
    raw_frames: Vec<Frame>,
    facts: RunFacts,
    warm_pipelines: usize,
}

impl Replay {
    /// Builds the app and the scene, lets the method prepare, and warms the renderer.
    pub fn load(setup: &Setup) -> Result<Self, ReplayError> {
        Self::load_on(setup, None)
    }

    /// Without a device, it opens one of its own.
    pub(crate) fn load_on(setup: &Setup, device: Option<RenderResources>) -> Result<Self, ReplayError> {
        let start = Instant::now();
        let setup = &Setup { scene: setup.scene.expanded(), ..setup.clone() };
        let files = SceneFiles::load(&setup.scene)?;
        if let Some((path, _)) = setup.scene.files.iter().find(|(path, hash)| files.hashes.get(*path) != Some(hash)) {
            return Err(ReplayError::FileChanged(path.clone()));
        }
        crate::check_fit(&*setup.method, &setup.scene, &files)?;
        let device = device.map_or_else(|| engine::open_device(setup.renderer), Ok)?;
        let mut app = engine::build_app(setup, &files, device)?;
        let world = app.world_mut();
        let breakables = stage::spawn(world, setup, &files)?;
        for label in world.resource::<MainScheduleOrder>().startup_labels.clone() {
            // Bevy lists schedules that nothing has made.
            let _ = world.try_run_schedule(label);
        }
        let mut facts = prepare(world, setup, &breakables)?;
        engine::warm_up(&mut app)?;
        script::initialize(app.world_mut());
        facts.load_ms = start.elapsed().as_secs_f64() * 1000.0;

        let recorder = Recorder::new(app.world_mut(), setup.renderer);
        let Slowdown { script, physics, render, gpu, other } = setup.profile.slowdown;
        let slowdown = SlowdownRecord { script, physics, render, gpu, other };
        let frames = Vec::with_capacity(setup.scene.frames() as usize);
        let warm_pipelines = engine::pipeline_count(&app);
        Ok(Self { app, recorder, slowdown, frames, raw_frames: Vec::new(), facts, warm_pipelines })
    }

    /// The device that it draws with.
    pub fn adapter(&self) -> Adapter {
        engine::describe_adapter(&self.app)
    }

    /// The frames that have run, scaled by the profile. Only `finish` works out the waits for the background again.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether the scene's last frame has run.
    pub fn is_over(&self) -> bool {
        self.frames.len() >= self.scene().frames() as usize
    }

    /// Runs and records the next frame.
    pub fn step(&mut self) -> Result<(), ReplayError> {
        let frame = self.recorder.record_frame(&mut self.app);
        self.frames.push(frame.scaled(&self.slowdown));
        self.raw_frames.extend(self.slowdown.changes_times().then_some(frame));
        Fault::check(self.app.world())
    }

    /// Does the recorder's work for one frame and none of the engine's, so that it can be measured.
    pub fn record_nothing(&mut self) -> Frame {
        self.recorder.record_nothing(&mut self.app)
    }

    /// Pipelines that were compiled inside a frame. There should be none.
    pub fn late_pipelines(&self) -> usize {
        engine::pipeline_count(&self.app) - self.warm_pipelines
    }

    /// The run's record, unless it fell short of the scene's `[expect]`.
    pub fn finish(&mut self) -> Result<Run, ReplayError> {
        if let waiting @ 1.. = script::waiting_breaks(self.app.world()) {
            return Err(ReplayError::StillWaiting(waiting));
        }
        let events = self.events();
        check_expectations(self.scene(), self.app.world().resource::<ActiveMethod>().abilities(), &events)?;
        let jobs = self.background_jobs();
        let facts = RunFacts {
            state_hash: state_hash(self.app.world_mut())?,
            break_delay_ms: self.app.world().resource::<EventLog>().longest_delay_ms(),
            background_ms: jobs.iter().map(|job| job.work_ms).reduce(|sum, ms| sum + ms),
            unstamped_frames: Some(self.recorder.unstamped_frames).filter(|frames| *frames > 0),
            ..self.facts.clone()
        };
        let frames = if self.slowdown.changes_times() { &self.raw_frames } else { &self.frames };
        Ok(Run { frames: frames.clone(), events, facts }.scaled(&self.slowdown, &jobs))
    }

    /// What the background thread has done, unscaled.
    pub fn background_jobs(&self) -> Vec<BackgroundJob> {
        self.app.world().resource::<EventLog>().background_jobs()
    }

    pub(crate) fn events(&self) -> Vec<Event> {
        self.app.world().resource::<EventLog>().events(self.scene())
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.app.world().resource::<Playback>().scene
    }
}

fn prepare(world: &mut World, setup: &Setup, breakables: &[Breakable]) -> Result<RunFacts, ReplayError> {
    let bytes_before = mesh_bytes(world);
    let start = Instant::now();
    for object in breakables {
        setup.method.prepare(world, object).map_err(|error| ReplayError::Method {
            object: setup.scene.objects[object.object].name.clone(),
            cause: error.to_string(),
        })?;
    }
    let prepare_ms = start.elapsed().as_secs_f64() * 1000.0;
    let prepared_mesh_kb = mesh_bytes(world).saturating_sub(bytes_before) as f64 / 1000.0;
    Ok(RunFacts { prepare_ms, prepared_mesh_kb, ..default() })
}

fn mesh_bytes(world: &World) -> usize {
    let size = |mesh: &Mesh| mesh.get_vertex_buffer_size() + mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
    world.resource::<Assets<Mesh>>().iter().map(|(_, mesh)| size(mesh)).sum()
}

/// The shots that were aimed at a piece of an object that had broken by then.
fn shots_at_pieces(scene: &Scene, events: &[Event]) -> u32 {
    let is_at_piece = |shot: &&Shot| {
        let Aim::Piece(aim) = &shot.at else { return false };
        events
            .iter()
            .any(|event| event.kind == EventKind::Break && event.object == aim.of && event.frame < shot.frame())
    };
    scene.shots.iter().filter(is_at_piece).count() as u32
}

fn check_expectations(scene: &Scene, abilities: Abilities, events: &[Event]) -> Result<(), ReplayError> {
    let mut expect = scene.expect;
    if abilities.makes_no_bodies {
        expect.min_hits = expect.min_hits.saturating_sub(shots_at_pieces(scene, events));
    }
    let broken: BTreeSet<&str> =
        events.iter().filter(|event| event.kind == EventKind::Break).map(|event| event.object.as_str()).collect();
    let is_missed = |object: &&Object| expect.all_break && object.breakable && !broken.contains(object.name.as_str());
    if let Some(object) = scene.objects.iter().find(is_missed) {
        return Err(ReplayError::StillWhole(object.name.clone()));
    }
    let wanted = [("min_breaks", EventKind::Break, expect.min_breaks), ("min_hits", EventKind::Hit, expect.min_hits)];
    for (key, kind, expected) in wanted {
        let found = events.iter().filter(|event| event.kind == kind).count();
        if found < expected as usize {
            return Err(ReplayError::Expectation { key, expected, found });
        }
    }
    Ok(())
}
