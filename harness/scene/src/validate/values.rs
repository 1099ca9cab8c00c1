//! Rules for single values.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::Violation;

const MAX_NAME_CHARS: usize = 64;
/// The least distance between two points that define a direction, in metres.
const MIN_DISTANCE: f64 = 0.001;

/// Checks that a value is within a range. NaN always fails.
pub(crate) fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), Violation> {
    if range.contains(&value) {
        return Ok(());
    }
    let help = format!("use a value from {} to {}", range.start(), range.end());
    // A float such as 1e300 prints as hundreds of digits.
    let shown = Some(value.to_string()).filter(|text| text.len() <= 24).unwrap_or("out of all range".into());
    Err(Violation::new(key, format!("`{key}` is {shown}"), help))
}

pub(crate) fn each_within<T: PartialOrd + Display + Copy>(
    key: &str,
    values: &[T],
    range: RangeInclusive<T>,
) -> Result<(), Violation> {
    values.iter().enumerate().try_for_each(|(index, value)| within(&format!("{key}.{index}"), *value, range.clone()))
}

pub(crate) fn at_most(key: &str, count: usize, limit: usize) -> Result<(), Violation> {
    if count <= limit {
        return Ok(());
    }
    Err(Violation::new(key, format!("`{key}` has {count} entries"), format!("use at most {limit}")))
}

/// Checks that a name is one short line with no space at either end, since names become cells of tables.
pub(crate) fn usable_name(key: &str, name: &str) -> Result<(), Violation> {
    let length = name.chars().count();
    if (1..=MAX_NAME_CHARS).contains(&length) && name.trim() == name && !name.contains(char::is_control) {
        return Ok(());
    }
    let help = format!("use 1 to {MAX_NAME_CHARS} characters on one line, with no space at either end");
    Err(Violation::new(key, format!("`{key}` is not a usable name"), help))
}

/// Turns any text into a valid name, changing as little as possible.
pub fn usable_name_from(text: &str) -> String {
    let name: String = text.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed").into()
}

/// Checks that two points are far enough apart to define a direction.
pub(super) fn apart(key: &str, point: [f64; 3], other: [f64; 3], other_name: &str) -> Result<(), Violation> {
    if point.iter().zip(other).any(|(a, b)| (a - b).abs() >= MIN_DISTANCE) {
        return Ok(());
    }
    let cause = format!("`{key}` is the same as {other_name}, which gives no direction");
    Err(Violation::new(key, cause, format!("make them differ by at least {MIN_DISTANCE}")))
}
