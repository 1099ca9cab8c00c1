//! Explosions.

use serde::{Deserialize, Serialize};

use crate::Scene;
use crate::error::Violation;
use crate::scene::frame_at;
use crate::scene_rules::COORDINATES;
use crate::values::{each_within, exactly, within};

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
}

impl Blast {
    /// The frame in which it goes off.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }

    pub(crate) fn validate(&self, prefix: &str, scene: &Scene) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        scene.validate_time(key("time_s"), "blast", self.time_s)?;
        each_within(&key("position"), &self.position, COORDINATES)?;
        within(&key("radius"), self.radius, 0.001..=10_000.0)?;
        within(&key("energy_j"), self.energy_j, 0.001..=1e12)
    }
}
