//! Exponential search, then bisection: double the value until one misses, then halve the gap above the largest that
//! held.
//!
//! Noise can make a small value borderline, so only a clear miss ends the doubling. Nothing above a
//! miss is ever tried, so no answer lies above one.

use std::ops::RangeInclusive;

use crate::Outcome;

/// The search ends when a value that does not hold is at most this far above one that does.
pub const PRECISION_PERCENT: u64 = 10;

/// Returns the largest value that held, and the smallest tried value above it. If none held, the second is the smallest
/// value tried.
pub fn bracket(tried: &[(u32, Outcome)]) -> (Option<u32>, Option<u32>) {
    let held = tried.iter().filter(|(_, outcome)| *outcome == Outcome::Holds).map(|(value, _)| *value).max();
    (held, tried.iter().map(|(value, _)| *value).filter(|value| Some(*value) > held).min())
}

/// Returns the next value to measure, unless the search is over.
pub fn next_value(range: &RangeInclusive<u32>, tried: &[(u32, Outcome)]) -> Option<u32> {
    let Some(largest) = tried.iter().map(|(value, _)| *value).max() else { return Some(*range.start()) };
    if largest < *range.end() && tried.iter().all(|(_, outcome)| *outcome != Outcome::Misses) {
        return Some(largest.saturating_mul(2).clamp(largest + 1, *range.end()));
    }
    let (Some(held), Some(above)) = bracket(tried) else { return None };
    let is_close = above - held == 1 || u64::from(above - held) * 100 <= u64::from(held) * PRECISION_PERCENT;
    let geometric_mean = (f64::from(held) * f64::from(above)).sqrt().round() as u32;
    (!is_close).then(|| geometric_mean.clamp(held + 1, above - 1))
}
