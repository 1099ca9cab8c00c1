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
    /// The profile whose threads and picture it had. If absent, it is the job's first.
    pub profile: Option<String>,
    /// The worst frames of the timed runs, the impact frame and the ten after it.
    pub frames: Vec<TracedFrame>,
}

/// One frame of a traced run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TracedFrame {
    /// Its number.
    pub frame: u32,
    /// Its phases, which are on thread 0, and their parts. In any order.
    pub spans: Vec<Span>,
    /// The convex hulls in its colliders.
    pub hulls: u32,
    /// The contacts in its physics step.
    pub contacts: u32,
    /// The contacts of awake bodies, by the breakable object that they belong to. Two objects share one between them.
    pub contacts_by_object: BTreeMap<String, f64>,
}

/// A stretch of one thread's time. Two of one thread are apart, or one is nested in the other.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// That of a [`Phase`](crate::Phase), or of a part of one.
    pub name: String,
    /// Only of a span that holds one whole break: the object that broke.
    pub object: Option<String>,
    /// 0 is the main one. All are below 1,000.
    pub thread: u32,
    /// From the start of the first traced frame.
    pub start_us: f64,
    /// With all that is nested in it.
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
