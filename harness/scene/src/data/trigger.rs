//! What breaks an object, other than a ball, a cut or a blast.

use serde::{Deserialize, Serialize};

use super::lists::{Numbers, exactly};

/// A `[[trigger]]`. It has exactly one cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The name of what it breaks.
    pub object: String,
    #[serde(default)]
    pub(crate) collision: bool,
    pub(crate) time_s: Option<f64>,
    pub(crate) key: Option<String>,
    pub(crate) volume: Option<Volume>,
    pub(crate) by: Option<String>,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// How fast the pieces leave the point.
    #[serde(default)]
    pub speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sites: Option<Vec<Numbers<3, 3>>>,
}

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    /// Its centre.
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
    /// Where in the world the object is struck. Without a point it is struck at its centroid.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }

    /// The points of the world whose cells the object breaks into. With none, the method chooses.
    pub fn sites(&self) -> impl Iterator<Item = [f64; 3]> {
        self.sites.iter().flatten().map(|site| site.padded(0.0))
    }
}
