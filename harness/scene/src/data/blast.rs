//! Explosions.

use serde::{Deserialize, Serialize};

use super::lists::exactly;
use crate::time::frame_at;

/// A `[[blast]]`: it breaks what is in reach, and throws pieces and loose bodies away from itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blast {
    /// The time of the explosion, in seconds.
    pub time_s: f64,
    /// The centre of the explosion, in world coordinates.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The distance at which the blast's energy has faded to nothing, in metres.
    pub radius: f64,
    /// The total energy that the blast sends out in all directions, in joules.
    pub energy_j: f64,
    /// The length of the fuse: how many seconds before `time_s` the game knows of the blast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fuse_s: Option<f64>,
}

impl Blast {
    /// Returns the frame in which the blast goes off.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }

    /// Returns the frame in which the fuse is lit, which is 0 if the fuse is longer than `time_s`.
    pub fn lit_frame(&self) -> u32 {
        self.frame().saturating_sub(frame_at(self.fuse_s.unwrap_or(0.0)))
    }
}
