//! What the runner and a worker say to each other: one JSON object a line.
//!
//! A gate speaks this to binaries of earlier and later versions. So a request or a field is never
//! removed or renamed, both ends ignore fields that they do not know, and a new field has a default.
//! The worker's lines carry a mark, because a method may print to the same stream.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shatterbench_results::{Adapter, BackgroundJob, Pictures, ProfileRecord, Renderer, Run, SceneRecord, Trace};

use crate::workload::{Selection, Workload};

/// The hidden command that starts a worker.
pub(crate) const WORKER_COMMAND: &str = "worker";
pub(crate) const REPLY_MARK: &str = "@shatterbench ";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Assignment {
    /// As this worker's own binary resolved it.
    pub scene: SceneRecord,
    pub profile: ProfileRecord,
    pub method: String,
    pub renderer: Renderer,
    pub seed: u64,
    /// The one core to run on, with one thread whatever the profile says.
    #[serde(default)]
    pub core: Option<usize>,
    /// What the scene's paths are relative to.
    #[serde(default)]
    pub folder: PathBuf,
    /// Where the steps of the scene's script are written, by their keys.
    #[serde(default)]
    pub places: BTreeMap<String, String>,
}

/// What a machine can draw with.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Renderers {
    /// Best first.
    pub available: Vec<Renderer>,
    /// A line on each adapter.
    #[serde(default)]
    pub adapters: Vec<String>,
    #[serde(default)]
    pub why_no_gpu: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub(crate) enum Request {
    /// Answered by [`Reply::Renderers`].
    Probe,
    /// Reads and validates scenes and profiles. Answered by [`Reply::Resolved`].
    Resolve { selection: Box<Selection> },
    /// Answered by [`Reply::Loaded`].
    Load { assignment: Box<Assignment> },
    /// Runs up to this many frames back to back, then waits. Answered by [`Reply::Stepped`].
    Step { frames: u32 },
    /// Answered by [`Reply::Finished`].
    Finish,
    /// Answered by [`Reply::Pictures`].
    TakePictures { assignment: Box<Assignment> },
    /// Loads a scene to be drawn and not timed. Answered by [`Reply::Loaded`].
    LoadFilm { assignment: Box<Assignment> },
    /// Runs that scene on to a later frame. Answered by [`Reply::Drawn`].
    Draw { frame: u32 },
    /// Makes a whole run with tracing on. Answered by [`Reply::Trace`].
    TakeTrace { assignment: Box<Assignment>, worst_frames: Vec<u32> },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "reply", rename_all = "snake_case")]
pub(crate) enum Reply {
    Renderers(Renderers),
    Resolved {
        workload: Workload,
    },
    Loaded {
        adapter: Adapter,
    },
    Stepped {
        frames_done: usize,
        is_over: bool,
    },
    Finished {
        run: Run,
        late_pipelines: usize,
        cpu_ms: Option<u64>,
        /// With these, the runner can scale a run that was made at full speed.
        #[serde(default)]
        background_jobs: Vec<BackgroundJob>,
        /// A sentence on each step of the script that had no effect.
        #[serde(default)]
        idle_steps: Vec<String>,
    },
    Pictures {
        pictures: Pictures,
    },
    Drawn {
        png: Vec<u8>,
    },
    Trace {
        trace: Trace,
    },
    /// Sent between frames and while shaders compile, to tell a slow run from a hung one.
    Alive {
        /// In a timed run.
        #[serde(default)]
        frames_done: Option<usize>,
    },
    /// The answer to any request that could not be met.
    Failed {
        reason: String,
    },
}
