//! Lists the amounts of work of two runs side by side.

use serde::Serialize;

use crate::Work;

/// One amount of work on both sides.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WorkCount {
    /// The name of what is counted.
    pub name: &'static str,
    /// The baseline's amount. It is text because one of the amounts is a hash.
    pub baseline: String,
    /// The candidate's amount.
    pub candidate: String,
}

pub(super) fn side_by_side(baseline: &Work, candidate: &Work) -> Vec<WorkCount> {
    let both = named(baseline).into_iter().zip(named(candidate));
    both.map(|((name, baseline), (_, candidate))| WorkCount { name, baseline, candidate }).collect()
}

fn named(work: &Work) -> [(&'static str, String); 7] {
    [
        ("frames", work.frames.to_string()),
        ("breaks", work.breaks.to_string()),
        ("pieces", work.pieces.to_string()),
        ("peak bodies", work.peak_bodies.to_string()),
        ("awake body-frames", work.awake_body_frames.to_string()),
        ("peak triangles", work.peak_triangles.to_string()),
        ("state hash", work.state_hash.clone()),
    ]
}
