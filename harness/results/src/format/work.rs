//! The amount of work in a run, which shows whether two runs did the same thing.

use serde::{Deserialize, Serialize};

use crate::{EventKind, Frame, Run};

/// The amount of work in one run of a replay.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The number of frames.
    pub frames: usize,
    /// The number of bodies that broke.
    pub breaks: usize,
    /// The number of pieces that the breaks made.
    pub pieces: u64,
    /// The most dynamic bodies in any frame.
    pub peak_bodies: u64,
    /// The sum of the awake bodies over all frames.
    pub awake_body_frames: u64,
    /// The most triangles in any frame.
    pub peak_triangles: u64,
    /// A hash of every body's last pose and velocity.
    pub state_hash: String,
}

impl Work {
    /// Sums up a run. Returns `None` for a capture, which records no bodies.
    pub fn of(run: &Run) -> Option<Self> {
        let each = |count: fn(&Frame) -> Option<u32>| run.frames.iter().map(move |frame| count(frame).map(u64::from));
        let breaks = || run.events.iter().filter(|event| event.kind == EventKind::Break);
        Some(Self {
            frames: run.frames.len(),
            breaks: breaks().count(),
            pieces: breaks().filter_map(|event| event.pieces).map(u64::from).sum(),
            peak_bodies: each(|frame| frame.bodies).max()??,
            awake_body_frames: each(|frame| frame.awake_bodies).sum::<Option<u64>>()?,
            peak_triangles: each(|frame| frame.triangles).max()??,
            state_hash: run.facts.state_hash.clone(),
        })
    }
}
