//! The unit of a frame-time column, and whether its values can be frame times at all.

use std::path::Path;

use shatterbench_results::stats::median;
use shatterbench_results::{MAX_MS, MIN_MS, ResultsError};

use crate::stream::{Present, times};

/// The range of a plausible median frame time. One outside it shows a wrong unit, or a decimal mark read as a thousands
/// separator.
const LIKELY_MS: (f64, f64) = (0.04, 5000.0);
/// The narrower range for a unit that is only assumed to be milliseconds. It also rules out seconds and microseconds.
const LIKELY_ASSUMED_MS: (f64, f64) = (0.25, 1000.0);
/// The limit on the median product of frame time and frame rate. That is a second, with an allowance for smoothing.
const MAX_SECOND_MS: f64 = 1100.0;
const UNIT_HELP: &str = "if a spreadsheet saved this file, import the original, because decimal marks may have been \
    lost. If not, name the column for the unit that its tool wrote: `frame_ms`, `frame_time_us` or `frame_time_s`. \
    A frame rate and a counter's ticks are none of these";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Unit {
    /// The unit's length in milliseconds.
    pub ms: f64,
    pub name: &'static str,
}

impl Unit {
    pub(crate) const MILLISECONDS: Self = Self { ms: 1.0, name: "milliseconds" };
    pub(crate) const SECONDS: Self = Self { ms: 1e3, name: "seconds" };
    const ALL: [(Self, [&'static str; 3]); 4] = [
        (Self::MILLISECONDS, ["ms", "msec", "millis"]),
        (Self { ms: 1e-3, name: "microseconds" }, ["us", "usec", "micros"]),
        (Self { ms: 1e-6, name: "nanoseconds" }, ["ns", "nsec", "nanos"]),
        (Self::SECONDS, ["s", "sec", "secs"]),
    ];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().map(|(unit, _)| unit)
    }

    /// Returns the unit that a word spells, such as the end of a column's name.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let word = word.strip_prefix("in").unwrap_or(word);
        Self::ALL.iter().find(|(unit, short)| unit.name == word || short.contains(&word)).map(|(unit, _)| *unit)
    }

    /// Returns the unit of which about `count` make a second. The match is loose, as a logged frame rate may be
    /// smoothed.
    fn with_second(count: f64) -> Option<Self> {
        Self::all().find(|unit| (200.0..5000.0).contains(&(count * unit.ms)))
    }
}

/// Returns whether a name's last `s` stands alone or starts a word, as in `time_s` or `timeS`, and is not a plural's.
pub(crate) fn ends_in_seconds(name: &str) -> bool {
    let name = name.trim_end_matches([')', ']']);
    let stands_alone = name.strip_suffix(['s', 'S']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    stands_alone || name.strip_suffix('S').is_some_and(|rest| rest.ends_with(char::is_lowercase))
}

pub(crate) struct ColumnUnit<'a> {
    column: &'a str,
    pub unit: Unit,
    is_assumed: bool,
}

impl<'a> ColumnUnit<'a> {
    /// Takes the stated unit, or else the one that agrees with the frame rates, or else milliseconds. `seconds` holds
    /// each row's frame time multiplied by its cell of the column `fps`.
    pub(crate) fn new(
        column: &'a str,
        stated: Option<Unit>,
        fps: &str,
        seconds: Vec<f64>,
        notes: &mut Vec<String>,
    ) -> Self {
        let second = median(seconds);
        let known = stated.or_else(|| Unit::with_second(second?));
        let unit = known.unwrap_or(Unit::MILLISECONDS);
        if known.is_none() {
            notes.push(format!("`{column}` names no unit, and was read as milliseconds"));
        } else if stated.is_none() && unit.ms != 1.0 {
            notes.push(format!("`{column}` was read as {}, which agrees with `{fps}`", unit.name));
        }
        // This mismatch is the only sign of an Afterburner log whose first lines and columns were removed.
        if fps == "Framerate" && second.is_some_and(|second| second * unit.ms > MAX_SECOND_MS) {
            notes.push(format!(
                "`{column}` is longer than `{fps}` allows, as in MSI Afterburner's logs, whose rows are samples \
                 and not frames; if these are, every figure is wrong"
            ));
        }
        Self { column, unit, is_assumed: known.is_none() }
    }

    /// Refuses a wrong unit. Generated frames are presented in bursts, which make the median tiny, so with `has_bursts`
    /// the lower limit applies to the mean.
    pub(crate) fn check_typical(
        &self,
        path: &Path,
        presents: &[Present],
        has_bursts: bool,
    ) -> Result<(), ResultsError> {
        let times_ms = times(presents);
        let mean_ms = times_ms.iter().sum::<f64>() / times_ms.len() as f64;
        let typical_ms = median(times_ms).unwrap_or_default();
        let (least, most) = if self.is_assumed { LIKELY_ASSUMED_MS } else { LIKELY_MS };
        if (if has_bursts { mean_ms } else { typical_ms }) >= least && typical_ms <= most {
            return Ok(());
        }
        let (column, typical, unit) = (self.column, typical_ms / self.unit.ms, self.unit.name);
        let cause = format!("the median of `{column}` is {typical}, which is no likely frame time in {unit}");
        Err(ResultsError::invalid(path, cause, UNIT_HELP))
    }
}

/// Refuses a run that a result folder cannot hold.
pub(crate) fn check_possible(path: &Path, column: &str, frames_ms: &[f64]) -> Result<(), ResultsError> {
    if frames_ms.is_empty() {
        let cause = format!("`{column}` holds no whole frame that the game rendered and the timestamps allow");
        return Err(ResultsError::invalid(path, cause, "capture again"));
    }
    let Some(ms) = frames_ms.iter().find(|ms| !(MIN_MS..=MAX_MS).contains(ms)) else { return Ok(()) };
    let cause = format!("`{column}` holds a frame of {ms:e} ms, which is not from a nanosecond to a day");
    Err(ResultsError::invalid(path, cause, UNIT_HELP))
}
