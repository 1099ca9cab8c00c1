//! The ranges that several keys share, or that other crates need.
//!
//! Each is well above real use, and inside what `f32` physics can hold.

use std::ops::RangeInclusive;

/// The lengths of a box's sides, and of a mesh's longest side, in metres.
pub const SIZES: RangeInclusive<f64> = 0.0001..=10_000.0;
/// The counts of pieces that one break can make.
pub const PIECES: RangeInclusive<u32> = 2..=10_000;
/// How many sites a trigger can list.
pub const TRIGGER_SITES: RangeInclusive<usize> = 2..=25;
/// The fastest shot, in metres a second.
pub const MAX_SHOT_SPEED: f64 = 2000.0;
/// The longest scene.
pub const MAX_DURATION_S: f64 = 3600.0;

pub(crate) const COORDINATES: RangeInclusive<f64> = -10_000.0..=10_000.0;
pub(crate) const MAX_OBJECTS: usize = 20_000;
pub(crate) const MAX_SHOTS: usize = 2000;
pub(crate) const MAX_CUTS: usize = 200;
pub(crate) const MAX_BLASTS: usize = 200;
pub(crate) const MAX_TRIGGERS: usize = 20_000;
