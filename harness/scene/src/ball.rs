use serde::{Deserialize, Serialize};

use crate::error::Violation;
use crate::values::within;
use crate::{MAX_SHOT_SPEED, Scene, Shot};

/// A scene's `[ball]`, which a click fires in the viewer. Its defaults are a shot's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ball {
    /// Its speed along the line of sight.
    pub speed: f64,
    /// Its mass.
    pub mass: f64,
    /// Its radius.
    pub radius: f64,
}

impl Default for Ball {
    fn default() -> Self {
        Self { speed: 50.0, mass: 3.0, radius: 0.1 }
    }
}

impl From<&Shot> for Ball {
    fn from(&Shot { speed, mass, radius, .. }: &Shot) -> Self {
        Self { speed, mass, radius }
    }
}

impl Ball {
    pub(crate) fn validate(&self, prefix: &str) -> Result<(), Violation> {
        within(&format!("{prefix}.speed"), self.speed, 0.1..=MAX_SHOT_SPEED)?;
        within(&format!("{prefix}.mass"), self.mass, 0.0001..=100_000.0)?;
        within(&format!("{prefix}.radius"), self.radius, 0.0005..=10.0)
    }
}

impl Scene {
    /// The smallest of its `[ball]` and its shots' balls, and of several the first.
    pub fn smallest_ball(&self) -> Option<Ball> {
        self.ball.into_iter().chain(self.shots.iter().map(Ball::from)).min_by(|a, b| a.radius.total_cmp(&b.radius))
    }
}
