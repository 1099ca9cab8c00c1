//! The ranges that several keys share, or that other crates need.
//!
//! Each limit is well above real use, and within what `f32` physics can represent.

use std::ops::RangeInclusive;

/// The allowed lengths of a box's sides, and of a mesh's longest side, in metres.
pub const SIZES: RangeInclusive<f64> = 0.0001..=10_000.0;
/// The allowed numbers of pieces in one break.
pub const PIECES: RangeInclusive<u32> = 2..=10_000;
/// The allowed numbers of sites in a trigger.
pub const TRIGGER_SITES: RangeInclusive<usize> = 2..=25;
/// The greatest speed of a shot, in metres a second.
pub const MAX_SHOT_SPEED: f64 = 2000.0;
/// The greatest duration of a scene, in seconds.
pub const MAX_DURATION_S: f64 = 3600.0;

pub(crate) const COORDINATES: RangeInclusive<f64> = -10_000.0..=10_000.0;
pub(crate) const MAX_OBJECTS: usize = 20_000;
pub(crate) const MAX_SHOTS: usize = 2000;
pub(crate) const MAX_CUTS: usize = 200;
pub(crate) const MAX_BLASTS: usize = 200;
pub(crate) const MAX_TRIGGERS: usize = 20_000;
