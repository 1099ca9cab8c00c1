//! The messages between the runner and a worker: one JSON object a line.
//!
//! A gate talks to another binary, so it first asks for that binary's [`PROTOCOL`]. The worker's lines carry a mark,
//! because a method may print to the same stream.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shatterbench_results::{Adapter, BackgroundJob, Pictures, ProfileRecord, Renderer, Run, SceneRecord, Trace};

use crate::workload::{Selection, Workload};

/// The protocol's version. Raise this with any change to a request, a reply or a type in one, except `Hello`, which
/// never changes.
pub(crate) const PROTOCOL: u32 = 5;
/// The hidden command that starts a worker.
pub(crate) const WORKER_COMMAND: &str = "worker";
/// The prefix that marks a line of a worker's output as a reply.
pub(crate) const REPLY_MARK: &str = "@shatterbench ";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Assignment {
    /// The scene, as this worker's own binary resolved it.
    pub scene: SceneRecord,
    pub profile: ProfileRecord,
    pub method: String,
    pub renderer: Renderer,
    pub seed: u64,
    /// The one core to run on, with one thread whatever the profile says.
    pub core: Option<usize>,
    /// The folder that the scene's paths are relative to.
    pub folder: PathBuf,
    /// The place in the scene's file of each script step, by the step's key.
    pub places: BTreeMap<String, String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Renderers {
    /// The usable renderers, best first.
    pub available: Vec<Renderer>,
    /// A line that describes each adapter.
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
    /// Asks for the protocol's version. Answered by [`Reply::Hello`].
    Hello,
    /// Asks which renderers the machine has. Answered by [`Reply::Renderers`].
    Probe,
    /// Reads and validates scenes and profiles. Answered by [`Reply::Resolved`].
    Resolve { selection: Box<Selection> },
    /// Loads a scene to be timed. Answered by [`Reply::Loaded`].
    Load { assignment: Box<Assignment> },
    /// Runs up to this many frames, then waits. Answered by [`Reply::Stepped`].
    Step { frames: u32 },
    /// Loads a scene in a worker that runs under callgrind, and starts the counting. Answered by [`Reply::Counting`].
    LoadCounted { assignment: Box<Assignment> },
    /// Runs all frames of the counted scene. Answered by a [`Reply::Counted`] for each. A request for each frame would
    /// add the work of the thread that reads requests to the counts.
    CountFrames,
    /// Ends a timed or counted run. Answered by [`Reply::Finished`].
    Finish,
    /// Makes an untimed replay for crack patterns, looks and stills. Answered by [`Reply::Pictures`].
    TakePictures { assignment: Box<Assignment> },
    /// Loads a scene to be drawn and not timed. Answered by [`Reply::Loaded`].
    LoadFilm { assignment: Box<Assignment> },
    /// Runs the scene of `LoadFilm` on to a later frame, and draws that. Answered by [`Reply::Drawn`].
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
        /// The background thread's jobs, which the runner needs to emulate a slower machine.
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
        /// The number of frames done so far, if the run is timed.
        frames_done: Option<usize>,
    },
    /// The answer to any request that could not be met.
    Failed {
        reason: String,
    },
}
