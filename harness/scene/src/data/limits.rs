//! A scene's `[limits]` on debris and on breaks.

use serde::{Deserialize, Serialize};

use crate::time::frame_at;

/// A scene's `[limits]` on debris and on breaks. The limits count pieces and frames, never wall-clock time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneLimits {
    /// The greatest number of loose pieces at once. The oldest are removed first.
    pub live_pieces: Option<u32>,
    /// The size across, in metres, below which a loose piece counts as small and is removed after `small_life_s`.
    pub small_size: Option<f64>,
    pub(crate) small_life_s: Option<f64>,
    pub(crate) rest_s: Option<f64>,
    pub(crate) life_s: Option<f64>,
    /// The greatest number of breaks in one frame. Further breaks wait for later frames.
    pub breaks_per_frame: Option<u32>,
    /// The number of frames from a hit until its pieces appear. Setting it moves fracture to the background thread.
    pub background_frames: Option<u32>,
    // A result folder records the scene. The keys below are omitted when unset, so that a scene without them stays
    // equal to its record in a folder from an earlier version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) freeze_s: Option<f64>,
    /// The size across, in metres, below which pieces pass through each other. Such pieces still collide with larger
    /// pieces and with the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simple_size: Option<f64>,
}

/// The lifetime of a small piece in seconds, unless the scene sets `small_life_s`.
const DEFAULT_SMALL_LIFE_S: f64 = 2.0;

impl SceneLimits {
    /// Returns the number of frames after which a small piece is removed.
    pub fn small_life_frames(&self) -> u32 {
        frame_at(self.small_life_s.unwrap_or(DEFAULT_SMALL_LIFE_S))
    }

    /// Returns the number of frames at rest after which a loose piece or a ball is removed.
    pub fn rest_frames(&self) -> Option<u32> {
        self.rest_s.map(frame_at)
    }

    /// Returns the number of frames after which any loose piece or ball is removed.
    pub fn life_frames(&self) -> Option<u32> {
        self.life_s.map(frame_at)
    }

    /// Returns the number of frames at rest after which a loose piece becomes static debris, until something strikes
    /// it.
    pub fn freeze_frames(&self) -> Option<u32> {
        self.freeze_s.map(frame_at)
    }

    /// Returns whether any limit removes pieces or balls.
    pub fn removes_debris(&self) -> bool {
        self.live_pieces.is_some() || self.small_size.or(self.rest_s).or(self.life_s).is_some()
    }

    /// Returns whether a break can come later than its hit.
    pub fn defers_breaks(&self) -> bool {
        self.breaks_per_frame.or(self.background_frames).is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
