//! Collects a game's frames and breaks, and writes them to a result folder.

use std::path::Path;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::window::PresentMode;
use shatterbench_destruction::{Broke, Methods};
use shatterbench_report::{warning_text, warning_texts};
use shatterbench_results::{
    CaseId, Event, EventKind, Frame, GameRun, Manifest, MethodRecord, ProfileRecord, Renderer, Run, SceneRecord,
};

use crate::{blank_manifest, engine, record_of_method};

/// The most frames in a recording: over four hours at 60 FPS, in about 130 MB.
const MAX_FRAMES: usize = 1_000_000;

const IN_GAME_WARNING: &str = "Recorded in a game, not replayed: each recording is one run, and with only one there is no \
    interval and an outlier counts in full. Rendering was not pipelined.";
const VSYNC_WARNING: &str = "A window had vsync on, so waiting for the display is in the render time. Use \
    PresentMode::AutoNoVsync.";

#[derive(Resource, Default)]
pub(super) struct FrameBreaks(Vec<Event>);

impl FrameBreaks {
    pub(super) fn note(broke: On<Broke>, mut breaks: ResMut<Self>) {
        breaks.0.push(Event {
            frame: 0,
            kind: EventKind::Break,
            object: broke.object.clone(),
            position: broke.point.into(),
            depth: Some(broke.depth),
            pieces: Some(broke.piece_count),
            cause: None,
        });
    }
}

/// One run of a game. It is saved when dropped, if not before, so that a game which panics keeps its frames.
pub(super) struct Recording {
    /// The writer of the result folder, or `None` once the run is saved.
    writer: Option<GameRun>,
    run: Run,
    warm_up_frames: u32,
    start_s: Option<f64>,
}

impl Recording {
    pub(super) fn start(
        folder: &Path,
        scene: String,
        target_fps: f64,
        warm_up_frames: u32,
        app: &App,
        renderer: Renderer,
    ) -> Result<Self, String> {
        if scene.trim().is_empty() || scene.trim() != scene || !(1.0..=1000.0).contains(&target_fps) {
            return Err(format!(
                "`scene` is {scene:?} and `target_fps` is {target_fps}\n  help: give a name with no space round it, and 1 to 1000 FPS"
            ));
        }
        let method = match app.world().get_resource::<Methods>() {
            Some(methods) => record_of_method(methods.default_method()),
            None => MethodRecord { name: "own".into(), description: "The game's own".into(), ..default() },
        };
        let profile = ProfileRecord { name: "native".into(), target_fps, ..default() };
        let case = CaseId { scene: scene.clone(), method: method.name.clone(), profile: profile.name.clone() };
        let mut manifest = Manifest {
            in_game: true,
            program: this_program(),
            renderer,
            adapter: app.get_sub_app(RenderApp).map(|_| engine::describe_adapter(app)),
            scenes: vec![SceneRecord { name: scene, ..default() }],
            methods: vec![method],
            profiles: vec![profile],
            ..blank_manifest()
        };
        manifest.warnings = [vec![IN_GAME_WARNING.into()], warning_texts(&manifest.conditions())].concat();

        let writer = Some(GameRun::start(folder, manifest, case, warning_text).map_err(|error| error.to_string())?);
        Ok(Self { writer, run: Run::default(), warm_up_frames, start_s: None })
    }

    /// Adds a frame and its breaks to the run, unless it is a warm-up frame. Call it between frames.
    pub(super) fn add(&mut self, world: &mut World, frame: Frame) {
        let breaks: Vec<Event> = world.resource_mut::<FrameBreaks>().0.drain(..).collect();
        let Some(writer) = &mut self.writer else { return };
        if self.warm_up_frames > 0 {
            self.warm_up_frames -= 1;
            if !breaks.is_empty() {
                writer.warn("Something broke in the warm-up frames, and is not in the figures.");
            }
            return;
        }
        if self.run.frames.len() == MAX_FRAMES {
            writer.warn(&format!("Only the first {MAX_FRAMES} frames were recorded."));
            return;
        }
        let waits = |window: &Window| {
            matches!(window.present_mode, PresentMode::AutoVsync | PresentMode::Fifo | PresentMode::FifoRelaxed)
        };
        if world.query::<&Window>().iter(world).any(waits) {
            writer.warn(VSYNC_WARNING);
        }
        let now_s = world.get_resource::<Time>().map_or(0.0, Time::elapsed_secs_f64);
        let time_s = now_s - *self.start_s.get_or_insert(now_s);
        let number = self.run.frames.len() as u32;
        self.run.events.extend(breaks.into_iter().map(|event| Event { frame: number, ..event }));
        // The count of triangles is dropped, since in a game it would cover only the breakable objects.
        self.run.frames.push(Frame { time_s, triangles: None, ..frame });
    }

    pub(super) fn save(&mut self) -> Result<(), String> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        if self.run.frames.is_empty() {
            const CAUSE: &str = "the game ended in its warm-up frames";
            writer.abandon(CAUSE).map_err(|error| error.to_string())?;
            return Err(format!("{CAUSE}\n  help: play for longer, or lower `warm_up_frames`"));
        }
        writer.save(&self.run).map_err(|error| error.to_string())
    }
}

/// Identifies the running executable by its size and modification time. A hash would hold up the start of a large game
/// for seconds.
fn this_program() -> Option<String> {
    let file = std::env::current_exe().ok()?.metadata().ok()?;
    Some(format!("{} bytes, of {:.3}", file.len(), jiff::Timestamp::try_from(file.modified().ok()?).ok()?))
}

impl Drop for Recording {
    fn drop(&mut self) {
        if let Err(cause) = self.save() {
            eprintln!("error: the recorder: {cause}");
        }
    }
}
