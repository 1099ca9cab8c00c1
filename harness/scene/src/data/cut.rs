//! Plane cuts.

use serde::{Deserialize, Serialize};

use super::lists::{Numbers, exactly};
use crate::time::frame_at;

/// A plane cut at a set time, through an object or through each of its pieces that the plane meets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    /// When it happens.
    pub time_s: f64,
    /// The object's name.
    pub object: String,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// The way that the plane faces.
    #[serde(deserialize_with = "exactly")]
    pub normal: [f64; 3],
    /// The speed at which the two sides part.
    #[serde(default = "default_cut_speed")]
    pub speed: f64,
}

impl Cut {
    /// A point of the world that the plane passes through. Without one, it halves the largest piece alone.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }

    /// The frame in which it happens.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }
}

fn default_cut_speed() -> f64 {
    0.5
}
