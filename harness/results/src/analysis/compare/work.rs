//! Counts of work, which show whether the two sides did the same thing.

use serde::Serialize;

use crate::{Case, EventKind, Frame, Run};

/// One count on both sides.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WorkCount {
    /// What is counted.
    pub name: &'static str,
    /// The baseline's, as text because one of them is a hash.
    pub baseline: String,
    /// The candidate's.
    pub candidate: String,
}

pub(super) fn counts(baseline: &Case, candidate: &Case) -> Vec<WorkCount> {
    // A replay does the same work in every run.
    let [before, after] = [baseline, candidate].map(|case| counts_of(&case.runs()[0]));
    let both = before.into_iter().flatten().zip(after.into_iter().flatten());
    both.map(|((name, baseline), (_, candidate))| WorkCount { name, baseline, candidate }).collect()
}

/// Absent for a capture, which counts nothing.
fn counts_of(run: &Run) -> Option<[(&'static str, String); 7]> {
    let each = |count: fn(&Frame) -> Option<u32>| run.frames.iter().map(move |frame| count(frame).map(u64::from));
    let breaks = || run.events.iter().filter(|event| event.kind == EventKind::Break);
    Some([
        ("frames", run.frames.len().to_string()),
        ("breaks", breaks().count().to_string()),
        ("pieces", breaks().filter_map(|event| event.pieces).map(u64::from).sum::<u64>().to_string()),
        ("peak bodies", each(|frame| frame.bodies).max()??.to_string()),
        ("awake body-frames", each(|frame| frame.awake_bodies).sum::<Option<u64>>()?.to_string()),
        ("peak triangles", each(|frame| frame.triangles).max()??.to_string()),
        ("state hash", run.facts.state_hash.clone()),
    ])
}
