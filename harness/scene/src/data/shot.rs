//! Shots, and what they are aimed at.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::ball::Ball;
use super::lists::exactly;
use crate::time::frame_at;

/// A ball, fired at a set time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// When it is fired.
    pub time_s: f64,
    /// Where it starts.
    #[serde(deserialize_with = "exactly")]
    pub from: [f64; 3],
    /// What it is aimed at.
    pub at: Aim,
    /// The ball's speed along the line of sight, in metres a second.
    #[serde(default = "default_speed")]
    pub speed: f64,
    /// The ball's mass, in kilograms.
    #[serde(default = "default_mass")]
    pub mass: f64,
    /// The ball's radius, in metres.
    #[serde(default = "default_radius")]
    pub radius: f64,
    /// The object for each of whose copies it is fired, moved as that copy is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) each: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interval_s: Option<f64>,
}

impl Shot {
    /// The frame in which it is fired.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }
}

impl From<&Shot> for Ball {
    fn from(&Shot { speed, mass, radius, .. }: &Shot) -> Self {
        Self { speed, mass, radius }
    }
}

fn default_speed() -> f64 {
    Ball::default().speed
}

fn default_mass() -> f64 {
    Ball::default().mass
}

fn default_radius() -> f64 {
    Ball::default().radius
}

/// A shot's target.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Aim {
    /// A point in the world.
    Point([f64; 3]),
    /// A piece, chosen when the shot is fired.
    Piece(PieceAim),
}

/// One piece of a breakable object, or the object itself while it is whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceAim {
    /// Which piece.
    pub piece: PieceChoice,
    /// The object's name.
    pub of: String,
}

/// A choice among the pieces that the ball can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceChoice {
    /// The one with the most volume.
    Largest,
    /// The one with the least.
    Smallest,
}

// By hand, because an untagged enum hides a typo inside it behind "did not match any variant".
impl<'de> Deserialize<'de> for Aim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PointOrPiece;

        impl<'de> Visitor<'de> for PointOrPiece {
            type Value = Aim;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a point [x, y, z], or { piece = "largest", of = "NAME" }"#)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Aim, A::Error> {
                exactly(SeqAccessDeserializer::new(list)).map(Aim::Point)
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Aim, A::Error> {
                PieceAim::deserialize(MapAccessDeserializer::new(table)).map(Aim::Piece)
            }
        }

        deserializer.deserialize_any(PointOrPiece)
    }
}
