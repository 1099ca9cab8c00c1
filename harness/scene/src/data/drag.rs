//! A hand that carries a loose body along a path, and lets go of it.

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use super::lists::Numbers;
use crate::time::frame_at;

/// A `[[drag]]`. At the path's end the body keeps its velocity, so a path that ends in motion is a throw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    pub(crate) time_s: f64,
    /// The name of what it takes hold of, whole or a piece of it.
    pub object: String,
    pub(crate) interval_s: Option<f64>,
    pub(crate) path: Vec<Numbers<3, 3>>,
}

impl Drag {
    /// The frames in which the hand moves.
    pub fn frames(&self) -> std::ops::Range<u32> {
        let first = frame_at(self.time_s);
        first..first + self.frames_a_point() * (self.path.len() as u32 - 1)
    }

    /// Where the hand is when this frame begins.
    pub fn hand_at(&self, frame: u32) -> [f64; 3] {
        let (elapsed, each) = (frame.saturating_sub(frame_at(self.time_s)), self.frames_a_point());
        let point = |index: u32| DVec3::from(self.path[(index as usize).min(self.path.len() - 1)].padded(0.0));
        point(elapsed / each).lerp(point(elapsed / each + 1), f64::from(elapsed % each) / f64::from(each)).into()
    }

    fn frames_a_point(&self) -> u32 {
        self.interval_s.map_or(1, frame_at)
    }
}
