//! What the run of `run --trace` records: the spans of a few frames, in unscaled time.

mod event_format;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use event_format::{read, write};

/// The traced run of one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The scene's name.
    pub scene: String,
    /// The method's name.
    pub method: String,
    /// The profile that gave the run its threads and picture. `None` means the job's first profile.
    pub profile: Option<String>,
    /// The worst frames of the timed runs, the impact frame and the ten after it.
    pub frames: Vec<TracedFrame>,
}

/// One frame of a traced run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TracedFrame {
    /// The frame's number.
    pub frame: u32,
    /// The spans, in any order: the phases, which are on thread 0, and their parts.
    pub spans: Vec<Span>,
    /// The number of convex hulls in the frame's colliders.
    pub hulls: u32,
    /// The number of contacts in the frame's physics step.
    pub contacts: u32,
    /// The number of contacts of awake bodies, by the breakable object that they belong to. A contact between two
    /// objects counts half for each.
    pub contacts_by_object: BTreeMap<String, f64>,
}

/// A stretch of one thread's time. Two spans of one thread are either disjoint or nested.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The name of a [`Phase`](crate::Phase), or of a part of one.
    pub name: String,
    /// The name of the object that broke, if the span covers one whole break.
    pub object: Option<String>,
    /// The thread's number, below 1,000. The main thread is 0.
    pub thread: u32,
    /// The span's start, measured from the start of the first traced frame.
    pub start_us: f64,
    /// The span's duration, including the spans nested in it.
    pub duration_us: f64,
}

impl Span {
    pub(crate) fn end_us(&self) -> f64 {
        self.start_us + self.duration_us
    }

    pub(crate) fn phase(&self) -> Option<crate::Phase> {
        crate::Phase::ALL.into_iter().find(|phase| self.thread == 0 && phase.name() == self.name)
    }
}

/// Puts each span before those that are nested in it.
pub(crate) fn sort_outermost_first(spans: &mut [Span]) {
    spans.sort_by(|a, b| {
        let by_time = a.start_us.total_cmp(&b.start_us).then(b.duration_us.total_cmp(&a.duration_us));
        by_time.then(a.phase().is_none().cmp(&b.phase().is_none()))
    });
}
