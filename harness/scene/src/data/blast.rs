//! Explosions.

use serde::{Deserialize, Serialize};

use super::lists::exactly;
use crate::time::frame_at;

/// A `[[blast]]`: it breaks what is in reach, and throws pieces and loose bodies away from itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blast {
    /// When it goes off.
    pub time_s: f64,
    /// Its centre, in the world.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The distance at which its energy has faded to nothing.
    pub radius: f64,
    /// What it sends out in all directions together.
    pub energy_j: f64,
    /// How long before `time_s` the game knows of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fuse_s: Option<f64>,
}

impl Blast {
    /// The frame in which it goes off.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }

    /// The frame in which its fuse is lit. A fuse that is longer than the scene so far burns from the first.
    pub fn lit_frame(&self) -> u32 {
        self.frame().saturating_sub(frame_at(self.fuse_s.unwrap_or(0.0)))
    }
}
