//! The ball that a shot or a click fires.

use serde::{Deserialize, Serialize};

/// A scene's `[ball]`, which a click fires in the viewer. It has the same defaults as a shot's ball.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ball {
    /// The ball's speed along the line of sight, in metres a second.
    pub speed: f64,
    /// The ball's mass, in kilograms.
    pub mass: f64,
    /// The ball's radius, in metres.
    pub radius: f64,
}

impl Ball {
    /// The defaults of a hitscan shot.
    pub(crate) const RIFLE_ROUND: Self = Self { speed: 900.0, mass: 0.004, radius: 0.003 };
}

impl Default for Ball {
    fn default() -> Self {
        Self { speed: 50.0, mass: 3.0, radius: 0.1 }
    }
}
