//! What one run records.

use serde::{Deserialize, Serialize};

use crate::RunFacts;

/// A part of a frame. Phases do not overlap, and together they are the frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Shots, hits, fracture, meshes, colliders and spawning.
    Script,
    /// Rapier's sync, step and write-back.
    Physics,
    /// The CPU's side of drawing.
    Render,
    /// Waiting for the device.
    Gpu,
    /// The rest.
    Other,
}

impl Phase {
    /// Every phase, in the order of the columns.
    pub const ALL: [Self; 5] = [Self::Script, Self::Physics, Self::Render, Self::Gpu, Self::Other];

    /// Its name in columns and plots.
    pub fn name(self) -> &'static str {
        ["script", "physics", "render", "gpu", "other"][self as usize]
    }
}

/// One frame of one run. A capture has only `time_s` and `frame_ms`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Simulated time at its start; in a capture, the sum of the frames before it.
    pub time_s: f64,
    /// The time of each of [`Phase::ALL`], where it was measured.
    pub phases_ms: [Option<f64>; 5],
    /// The sum of the phases.
    pub frame_ms: f64,
    /// The same without emulated slowdown.
    pub raw_frame_ms: Option<f64>,
    /// Dynamic bodies.
    pub bodies: Option<u32>,
    /// Those of them that are not asleep.
    pub awake_bodies: Option<u32>,
    /// Triangles in the scene, seen or not.
    pub triangles: Option<u32>,
}

impl Frame {
    /// One phase's time, if it was measured.
    pub fn phase_ms(&self, phase: Phase) -> Option<f64> {
        self.phases_ms[phase as usize]
    }
}

/// What kind of thing happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// A ball was fired.
    Shot,
    /// A ball reached a breakable object, or a piece of one.
    Hit,
    /// Pieces were spawned.
    Break,
}

impl EventKind {
    pub(crate) const ALL: [Self; 3] = [Self::Shot, Self::Hit, Self::Break];

    /// Its name in events.csv.
    pub fn name(self) -> &'static str {
        ["shot", "hit", "break"][self as usize]
    }
}

/// A shot, a hit or a break.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The frame whose script phase saw it.
    pub frame: u32,
    /// What happened.
    pub kind: EventKind,
    /// The object's name, or for a shot the ball's.
    pub object: String,
    /// Where, in the world.
    pub position: [f32; 3],
    /// 0 for a whole object, 1 for its piece; absent for a shot.
    pub depth: Option<u32>,
    /// The pieces that a break made.
    pub pieces: Option<u32>,
    /// What made a break happen: a step of the script by its key, as in `blast.0`, [`Event::COLLISION`] or
    /// [`Event::LOAD`].
    /// Absent where that was not recorded.
    pub cause: Option<String>,
}

impl Event {
    /// The cause of a break that came of one body running into another.
    pub const COLLISION: &str = "collision";
    /// The cause of a break that a structure's own weight has made.
    pub const LOAD: &str = "load";
}

/// Everything that one run recorded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Its frames, in order.
    pub frames: Vec<Frame>,
    /// Its events, in order.
    pub events: Vec<Event>,
    /// What else it measured.
    pub facts: RunFacts,
}

impl Run {
    /// The frame of its first break.
    pub fn impact_frame(&self) -> Option<usize> {
        self.events.iter().find(|event| event.kind == EventKind::Break).map(|event| event.frame as usize)
    }
}

/// The number of the frame that takes longest.
pub(crate) fn slowest_frame(frames: &[Frame]) -> usize {
    (0..frames.len()).max_by(|a, b| frames[*a].frame_ms.total_cmp(&frames[*b].frame_ms)).unwrap_or_default()
}
