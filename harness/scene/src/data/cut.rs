//! Plane cuts.

use serde::{Deserialize, Serialize};

use super::lists::{Numbers, exactly};
use crate::time::frame_at;

/// A plane cut at a set time, through an object or through each of its pieces that the plane crosses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    /// The time of the cut, in seconds.
    pub time_s: f64,
    /// The name of the object to cut.
    pub object: String,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// The plane's normal, in world coordinates.
    #[serde(deserialize_with = "exactly")]
    pub normal: [f64; 3],
    /// The speed at which the two sides part, in metres a second.
    #[serde(default = "default_cut_speed")]
    pub speed: f64,
}

impl Cut {
    /// Returns a point on the plane, in world coordinates. A cut without a point halves only the largest piece.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }

    /// Returns the frame in which the cut is made.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }
}

fn default_cut_speed() -> f64 {
    0.5
}
