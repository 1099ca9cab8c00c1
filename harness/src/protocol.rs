//! What the runner and a worker say to each other: one JSON object a line.
//!
//! A gate speaks this to another binary, so it first asks for that binary's [`PROTOCOL`].
//! The worker's lines carry a mark, because a method may print to the same stream.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shatterbench_results::{Adapter, BackgroundJob, Pictures, ProfileRecord, Renderer, Run, SceneRecord, Trace};

use crate::workload::{Selection, Workload};

/// Raise this with any change to a request, a reply or a type in one, except `Hello`, which never changes.
pub(crate) const PROTOCOL: u32 = 5;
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
    pub core: Option<usize>,
    /// What the scene's paths are relative to.
    pub folder: PathBuf,
    /// Where the steps of the scene's script are written, by their keys.
    pub places: BTreeMap<String, String>,
}

/// What a machine can draw with.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Renderers {
    /// Best first.
    pub available: Vec<Renderer>,
    /// A line on each adapter.
    pub adapters: Vec<String>,
    pub why_no_gpu: Option<String>,
}

/// What a worker says of a frame that callgrind has counted.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CountedFrame {
    /// The phase of each dump that the frame wrote, as an index into `COUNTED_PHASES`.
    pub dumps: Vec<usize>,
    pub has_break: bool,
    pub is_last: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub(crate) enum Request {
    /// Answered by [`Reply::Hello`].
    Hello,
    /// Answered by [`Reply::Renderers`].
    Probe,
    /// Reads and validates scenes and profiles. Answered by [`Reply::Resolved`].
    Resolve { selection: Box<Selection> },
    /// Answered by [`Reply::Loaded`].
    Load { assignment: Box<Assignment> },
    /// Runs up to this many frames, then waits. Answered by [`Reply::Stepped`].
    Step { frames: u32 },
    /// Loads a scene in a worker that runs under callgrind, and starts the counting. Answered by [`Reply::Counting`].
    LoadCounted { assignment: Box<Assignment> },
    /// Runs one frame of that scene. Answered by [`Reply::Counted`].
    CountFrame,
    /// Ends a timed or counted run. Answered by [`Reply::Finished`].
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
    Hello {
        protocol: u32,
    },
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
    Counting {
        adapter: Adapter,
        processor_features: Vec<String>,
    },
    Counted(CountedFrame),
    Finished {
        run: Run,
        late_pipelines: usize,
        /// The processor time of the worker, from which the runner works out what other processes used.
        cpu_ms: Option<u64>,
        /// With these, the runner can scale a run that was made at full speed.
        background_jobs: Vec<BackgroundJob>,
        /// A sentence on each step of the script that had no effect.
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
        frames_done: Option<usize>,
    },
    /// The answer to any request that could not be met.
    Failed {
        reason: String,
    },
}
