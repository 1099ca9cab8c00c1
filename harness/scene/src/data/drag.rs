//! Drags, in which a scripted hand carries a loose body along a path and then releases it.

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use super::lists::Numbers;
use crate::time::frame_at;

/// A `[[drag]]`. At the path's end the body keeps its velocity, so a path that ends in motion is a throw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    pub(crate) time_s: f64,
    /// The name of the object to drag. If the object has broken, one of its pieces is dragged.
    pub object: String,
    pub(crate) interval_s: Option<f64>,
    pub(crate) path: Vec<Numbers<3, 3>>,
}

impl Drag {
    /// Returns the frames in which the hand moves.
    pub fn frames(&self) -> std::ops::Range<u32> {
        let first = frame_at(self.time_s);
        first..first + self.frames_per_point() * (self.path.len() as u32 - 1)
    }

    /// Returns the hand's position at the start of a frame, in world coordinates.
    pub fn hand_at(&self, frame: u32) -> [f64; 3] {
        let (elapsed, each) = (frame.saturating_sub(frame_at(self.time_s)), self.frames_per_point());
        let point = |index: u32| DVec3::from(self.path[(index as usize).min(self.path.len() - 1)].padded(0.0));
        point(elapsed / each).lerp(point(elapsed / each + 1), f64::from(elapsed % each) / f64::from(each)).into()
    }

    fn frames_per_point(&self) -> u32 {
        self.interval_s.map_or(1, frame_at)
    }
}
