//! A scene's `[limits]` on debris and on breaks.

use serde::{Deserialize, Serialize};

use crate::time::frame_at;

/// A scene's `[limits]`: budgets of work. They count pieces and frames, never time on a clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// The most loose pieces at once. The oldest go first.
    pub live_pieces: Option<u32>,
    /// A loose piece that measures less across is small.
    pub small_size: Option<f64>,
    pub(crate) small_life_s: Option<f64>,
    pub(crate) rest_s: Option<f64>,
    pub(crate) life_s: Option<f64>,
    /// The most breaks in one frame. The rest wait their turn.
    pub breaks_per_frame: Option<u32>,
    /// Fracture runs off the main thread, and its pieces appear this many frames after the hit.
    pub background_frames: Option<u32>,
    // A result folder records the scene. Leaving these out keeps it equal to one from before they existed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) freeze_s: Option<f64>,
    /// Pieces that measure less across pass through each other. They collide with larger pieces and with the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simple_size: Option<f64>,
}

/// How long small pieces last, unless the scene says.
const DEFAULT_SMALL_LIFE_S: f64 = 2.0;

impl Limits {
    /// The frames after which a small piece is removed.
    pub fn small_life_frames(&self) -> u32 {
        frame_at(self.small_life_s.unwrap_or(DEFAULT_SMALL_LIFE_S))
    }

    /// The frames at rest after which a loose piece or a ball is removed.
    pub fn rest_frames(&self) -> Option<u32> {
        self.rest_s.map(frame_at)
    }

    /// The frames after which any loose piece or ball is removed.
    pub fn life_frames(&self) -> Option<u32> {
        self.life_s.map(frame_at)
    }

    /// The frames at rest after which a loose piece becomes static debris, until something strikes it.
    pub fn freeze_frames(&self) -> Option<u32> {
        self.freeze_s.map(frame_at)
    }

    /// Whether anything is ever removed.
    pub fn removes_debris(&self) -> bool {
        self.live_pieces.is_some() || self.small_size.or(self.rest_s).or(self.life_s).is_some()
    }

    /// Whether a break can come later than its hit.
    pub fn defers_breaks(&self) -> bool {
        self.breaks_per_frame.or(self.background_frames).is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
