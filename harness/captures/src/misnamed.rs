//! Columns that are named like a frame time and hold something else: timestamps, a fixed time step, or samples.

use std::path::Path;

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::key;

use crate::advice::EVERY_FRAME;
use crate::steps::{self, Steps};
use crate::stream::{Present, times};
use crate::units::Unit;

/// The number of evenly sized rises that marks a column of timestamps. Frame times hardly ever have so many in a row.
const MIN_EVEN_RISES: usize = 5;
/// The number of rises of any size that marks a column of timestamps. Frame times do not have so many in a row by
/// chance.
const MIN_RISES: usize = 12;
/// The fewest rises that a column of timestamps has for each fall. Timestamps fall only where captures were joined.
const RISES_PER_FALL: usize = 20;
/// The limit on the median step of a sorted list of frame times. A clock's steps are larger.
const MAX_SORTED_STEP_MS: f64 = 0.25;
/// The smallest median step that suggests a clock. Frame times can climb by less from row to row, as load is added.
const MIN_CLOCK_STEP_MS: f64 = 2.0;
/// The number of identical frame times that marks a fixed time step. No real timer repeats itself so often.
const MIN_EQUAL_FRAMES: usize = 30;
/// The rows count as samples, and not as every frame, if the median distance between them is at least this many frames.
const MIN_SAMPLED_FRAMES: f64 = 2.0;

/// Returns whether the rows' values, which are still in the file's unit, are timestamps and not frame times.
pub(crate) fn is_running_time(rows: &[Present], unit: Option<Unit>, notes: &mut Vec<String>) -> bool {
    let rows = steps::in_order(rows);
    let steps = Steps::between(&times(&rows));
    let (rises, falls) = (steps.count(|step| step > 0.0), steps.count(|step| step < 0.0));
    let step_ms = steps.median() * unit.unwrap_or(Unit::MILLISECONDS).ms;
    let starts_at_zero = rows.first().is_some_and(|row| !row.is_blank && row.time == 0.0);
    let is_like_a_clock = steps.is_even() && (starts_at_zero || step_ms >= MIN_CLOCK_STEP_MS);
    let enough_rises = if is_like_a_clock { MIN_EVEN_RISES } else { MIN_RISES };
    if rises < enough_rises.max(RISES_PER_FALL * falls) || timestamps_confirm(&rows) {
        return false;
    }
    let is_sorted_list = if steps.is_even() {
        // Even steps below this range are those of a clock that counts seconds.
        (MAX_SORTED_STEP_MS..MIN_CLOCK_STEP_MS).contains(&step_ms) && !starts_at_zero
    } else {
        step_ms < MAX_SORTED_STEP_MS && rows.iter().all(|row| row.number.is_none())
    };
    if is_sorted_list {
        notes.push("its frame times are in order of size; if they are a running time, every figure is wrong".into());
    }
    !is_sorted_list
}

/// Returns whether at least 80% of the values match the step of the file's timestamps, in some unit.
fn timestamps_confirm(rows: &[Present]) -> bool {
    let ratio = |pair: &[Present]| Some((pair[1].timestamp? - pair[0].timestamp?) / pair[1].time);
    let ratios = Steps::new(rows.windows(2).filter_map(ratio));
    let confirmed = |factor: f64| ratios.count(|ratio| (0.8..1.25).contains(&(ratio / factor)));
    (-3..=3).any(|power| confirmed(1000_f64.powi(power)) as f64 >= 0.8 * (rows.len() - 1) as f64)
}

/// Refuses a constant column that is named like an engine's time step. Under any other name it gets a warning.
pub(crate) fn check_not_fixed(
    path: &Path,
    column: &str,
    frames_ms: &[f64],
    notes: &mut Vec<String>,
) -> Result<(), ResultsError> {
    if frames_ms.len() < MIN_EQUAL_FRAMES || frames_ms.iter().any(|ms| *ms != frames_ms[0]) {
        return Ok(());
    }
    let cause = format!(
        "`{column}` is {:.3} ms in every row, as a fixed time step is; that is not how long the frames took",
        frames_ms[0]
    );
    if key(column).contains("delta") || key(column).starts_with("dt") {
        return Err(ResultsError::invalid(path, cause, EVERY_FRAME));
    }
    notes.push(cause);
    Ok(())
}

/// Warns if the frame numbers, or a clock of known unit, show frames between the rows. Times are in milliseconds.
pub(crate) fn warn_of_samples(rows: &[Present], clock_unit: Option<Unit>, notes: &mut Vec<String>) {
    let rows = steps::in_order(rows);
    let by_number = |pair: &[Present]| Some(f64::from(pair[1].number?) - f64::from(pair[0].number?));
    let by_clock = |pair: &[Present]| Some((pair[1].timestamp? - pair[0].timestamp?) * clock_unit?.ms / pair[1].time);
    let frames_apart = Steps::new(rows.windows(2).filter_map(|pair| by_number(pair).or_else(|| by_clock(pair))));
    if frames_apart.median() >= MIN_SAMPLED_FRAMES {
        notes.push("its rows are samples and not every frame, so hitches are missed and every figure is rough".into());
    }
}
