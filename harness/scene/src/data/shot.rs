//! Shots, and what they are aimed at.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use shatterbench_fracture::DVec3;

use super::ball::Ball;
use super::lists::{Numbers, exactly};
use crate::time::frame_at;

/// A ball or a burst of them, fired at a set time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "ShotKeys")]
pub struct Shot {
    /// The time at which the first round is fired, in seconds.
    pub time_s: f64,
    /// The ball's starting point, in world coordinates.
    pub from: [f64; 3],
    /// The shot's target.
    pub at: Aim,
    /// The ball's speed along the line of sight, in metres a second.
    pub speed: f64,
    /// The ball's mass, in kilograms.
    pub mass: f64,
    /// The ball's radius, in metres.
    pub radius: f64,
    /// The half-angle of the cone round the aim within which each round flies, in degrees.
    #[serde(skip_serializing_if = "is_zero")]
    pub spread_deg: f64,
    /// Whether the shot is a ray that arrives in the frame in which it is fired, instead of a body.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hitscan: bool,
    /// The name or pattern of the objects to repeat the shot for. It is fired once for each copy, offset as that copy
    /// is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) each: Option<String>,
    /// The number of rounds in a burst.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) count: Option<u32>,
    /// The time in seconds from one round to the next, within a burst and from one copy's burst to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interval_s: Option<f64>,
    /// The point that a burst's last round is aimed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sweep_to: Option<Numbers<3, 3>>,
}

/// A `[[shot]]` as it is written. The defaults of its ball depend on `hitscan`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of keys for Shot")]
struct ShotKeys {
    time_s: f64,
    #[serde(deserialize_with = "exactly")]
    from: [f64; 3],
    at: Aim,
    speed: Option<f64>,
    mass: Option<f64>,
    radius: Option<f64>,
    #[serde(default)]
    spread_deg: f64,
    #[serde(default)]
    hitscan: bool,
    each: Option<String>,
    count: Option<u32>,
    interval_s: Option<f64>,
    sweep_to: Option<Numbers<3, 3>>,
}

impl From<ShotKeys> for Shot {
    fn from(keys: ShotKeys) -> Self {
        let ShotKeys { time_s, from, at, spread_deg, hitscan, each, count, interval_s, sweep_to, .. } = keys;
        let ball = if hitscan { Ball::RIFLE_ROUND } else { Ball::default() };
        let (speed, mass) = (keys.speed.unwrap_or(ball.speed), keys.mass.unwrap_or(ball.mass));
        let radius = keys.radius.unwrap_or(ball.radius);
        Self { time_s, from, at, speed, mass, radius, spread_deg, hitscan, each, count, interval_s, sweep_to }
    }
}

impl Shot {
    /// Returns a shot of one ball, aimed at a point.
    pub(crate) fn single(time_s: f64, from: [f64; 3], at: [f64; 3], Ball { speed, mass, radius }: Ball) -> Self {
        Self {
            time_s,
            from,
            at: Aim::Point(at),
            speed,
            mass,
            radius,
            spread_deg: 0.0,
            hitscan: false,
            each: None,
            count: None,
            interval_s: None,
            sweep_to: None,
        }
    }

    /// Returns the frame in which the first round is fired.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }

    /// Returns the number of rounds in one burst.
    pub fn rounds(&self) -> u32 {
        self.count.unwrap_or(1)
    }

    /// Returns what a round of the burst is aimed at. Rounds are counted from 0.
    pub(crate) fn aim_of(&self, round: u32) -> Aim {
        match (&self.at, &self.sweep_to) {
            (Aim::Point(first), Some(last)) if self.rounds() > 1 => {
                let share = f64::from(round) / f64::from(self.rounds() - 1);
                Aim::Point(DVec3::from(*first).lerp(last.padded(0.0).into(), share).into())
            }
            (at, _) => at.clone(),
        }
    }
}

impl From<&Shot> for Ball {
    fn from(&Shot { speed, mass, radius, .. }: &Shot) -> Self {
        Self { speed, mass, radius }
    }
}

fn is_zero(angle_deg: &f64) -> bool {
    *angle_deg == 0.0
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
    /// The rule that chooses the piece.
    pub piece: PieceChoice,
    /// The object's name.
    pub of: String,
}

/// A choice among the pieces that the ball can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceChoice {
    /// The piece with the greatest volume.
    Largest,
    /// The piece with the least volume.
    Smallest,
}

// `Deserialize` is not derived, because an untagged enum hides a typo inside it behind "did not match any variant".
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
