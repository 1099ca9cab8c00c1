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
    /// The wait for the GPU.
    Gpu,
    /// The rest of the frame.
    Other,
}

impl Phase {
    /// Every phase, in the order of the columns.
    pub const ALL: [Self; 5] = [Self::Script, Self::Physics, Self::Render, Self::Gpu, Self::Other];

    /// Returns the phase's name in columns and plots.
    pub fn name(self) -> &'static str {
        ["script", "physics", "render", "gpu", "other"][self as usize]
    }
}

/// One frame of one run. A capture has only `time_s` and `frame_ms`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The simulated time at the frame's start. In a capture, it is the sum of the earlier frames.
    pub time_s: f64,
    /// The time of each of [`Phase::ALL`], where it was measured.
    pub phases_ms: [Option<f64>; 5],
    /// The sum of the phases.
    pub frame_ms: f64,
    /// The frame's time without the emulated slowdown.
    pub raw_frame_ms: Option<f64>,
    /// The number of dynamic bodies.
    pub bodies: Option<u32>,
    /// The number of dynamic bodies that are not asleep.
    pub awake_bodies: Option<u32>,
    /// The number of triangles in the scene, visible or not.
    pub triangles: Option<u32>,
}

impl Frame {
    /// Returns one phase's time, if it was measured.
    pub fn phase_ms(&self, phase: Phase) -> Option<f64> {
        self.phases_ms[phase as usize]
    }
}

/// The kind of an event.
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

    /// Returns the kind's name in events.csv.
    pub fn name(self) -> &'static str {
        ["shot", "hit", "break"][self as usize]
    }
}

/// A shot, a hit or a break.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The frame in whose script phase the event happened.
    pub frame: u32,
    /// What happened.
    pub kind: EventKind,
    /// The object's name, or for a shot the ball's.
    pub object: String,
    /// The event's position in world space.
    pub position: [f32; 3],
    /// The depth of the body: 0 for a whole object, 1 for its piece, and so on. It is `None` for a shot.
    pub depth: Option<u32>,
    /// The number of pieces that a break made.
    pub pieces: Option<u32>,
    /// The cause of a break: a script step's key, as in `blast.0`, [`Event::COLLISION`] or [`Event::LOAD`]. It is
    /// `None` if no cause was recorded.
    pub cause: Option<String>,
}

impl Event {
    /// The cause of a break that results from one body running into another.
    pub const COLLISION: &str = "collision";
    /// The cause of a break that results from a structure's own weight.
    pub const LOAD: &str = "load";
}

/// Everything that one run recorded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The frames, in order.
    pub frames: Vec<Frame>,
    /// The events, in order.
    pub events: Vec<Event>,
    /// The run's other measurements.
    pub facts: RunFacts,
}

impl Run {
    /// Returns the number of the frame with the first break.
    pub fn impact_frame(&self) -> Option<usize> {
        self.events.iter().find(|event| event.kind == EventKind::Break).map(|event| event.frame as usize)
    }
}

pub(crate) fn slowest_frame(frames: &[Frame]) -> usize {
    (0..frames.len()).max_by(|a, b| frames[*a].frame_ms.total_cmp(&frames[*b].frame_ms)).unwrap_or_default()
}
