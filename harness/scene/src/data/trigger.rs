//! Triggers, which break an object without a ball, a cut or a blast, and the key presses that fire them.

use serde::{Deserialize, Serialize};

use super::lists::{Numbers, exactly};

/// A `[[trigger]]`. It has exactly one cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The name of the object to break.
    pub object: String,
    #[serde(default)]
    pub(crate) collision: bool,
    pub(crate) time_s: Option<f64>,
    pub(crate) key: Option<String>,
    pub(crate) volume: Option<Volume>,
    pub(crate) by: Option<String>,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// The speed at which the pieces leave the struck point, in metres a second.
    #[serde(default)]
    pub speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sites: Option<Vec<Numbers<3, 3>>>,
}

/// An axis-aligned box, which fires a trigger when a body enters it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    /// The volume's centre, in world coordinates.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The volume's full size along each axis, in metres.
    #[serde(rename = "box", deserialize_with = "exactly")]
    pub size: [f64; 3],
}

/// A key that the script presses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Press {
    pub time_s: f64,
    pub key: String,
}

impl Trigger {
    /// Returns the point at which the object is struck, in world coordinates. Without one, it is struck at its
    /// centroid.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }

    /// Returns the sites whose Voronoi cells the object breaks into, in world coordinates. If there are none, the
    /// method chooses the sites.
    pub fn sites(&self) -> impl Iterator<Item = [f64; 3]> {
        self.sites.iter().flatten().map(|site| site.padded(0.0))
    }
}
