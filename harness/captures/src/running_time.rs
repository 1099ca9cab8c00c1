//! Captures that give each frame's timestamp, as FRAPS does, and not how long it took. Messages and the manual call
//! such a column a *running time*.
//!
//! A frame is the step from one row's time to the next. That holds only if the file has a row for every frame and its
//! clock is a real one, so most of this file looks for signs that it does not.

use std::path::Path;

use shatterbench_results::ResultsError;

use crate::advice::{EVERY_FRAME, NAME_THE_FRAME_TIME};
use crate::steps::{self, Steps};
use crate::stream::Present;
use crate::units::Unit;

/// The range of the median frame time, from 4,000 FPS to 1, that is accepted when the file states its unit.
const LIKELY_MS: (f64, f64) = (0.25, 1000.0);
/// The range within which a unit is inferred: 500 to 20 FPS. Wider limits would take samples a second apart for frames
/// of 1 ms.
const LIKELY_INFERRED_MS: (f64, f64) = (2.0, 50.0);
/// The shortest period of a hardware monitor's samples. Monitors take ten a second at most.
const MIN_SAMPLE_PERIOD_MS: f64 = 95.0;
/// The share of the rows that may skip a frame number, or repeat the time of the row before.
const MAX_FLAWED_SHARE: f64 = 0.05;
/// The factor within which the logged frame rate has to match the rate of the rows, to confirm that they are frames.
const CONFIRMING_FPS_FACTOR: f64 = 1.1;
/// The greatest factor between the logged frame rate and the rate of the rows. If the two rates differ by more, the
/// rows are not frames, however the logged rate was smoothed.
const CONTRADICTING_FPS_FACTOR: f64 = 2.0;

/// A column that is taken to hold timestamps in place of frame times, and what else the file says of its rows.
pub(crate) struct RunningTime<'a> {
    pub path: &'a Path,
    pub column: &'a str,
    /// The column's unit, or `None` if the file does not give it.
    pub unit: Option<Unit>,
    /// The median of the file's frame rates, if it has any.
    pub logged_fps: Option<f64>,
    /// Whether the file's tool is known to write a row for every frame.
    pub is_per_frame: bool,
    /// Whether the file has other columns, as a monitor's log does.
    pub has_other_columns: bool,
}

impl RunningTime<'_> {
    /// Converts rows that hold the clock's readings to rows that hold frame times in milliseconds.
    pub(crate) fn frames(&self, rows: &[Present], notes: &mut Vec<String>) -> Result<Vec<Present>, ResultsError> {
        let rows = self.rising(steps::in_order(rows), notes)?;
        let step = |pair: &[Present]| Present {
            time: pair[1].time - pair[0].time,
            is_rejected: !is_next_frame(&pair[0], &pair[1]),
            ..pair[1]
        };
        let mut frames: Vec<Present> = rows.windows(2).filter(|pair| !pair[1].is_blank).map(step).collect();
        let is_numbered = rows.iter().any(|row| row.number.is_some());
        self.check_gaps(&frames, notes)?;

        let kept = |frames: &[Present]| Steps::new(frames.iter().filter(|it| !it.is_rejected).map(|it| it.time));
        let unit = self.unit_of(&kept(&frames), notes)?;
        // Rounding to a nanosecond drops the noise of the subtraction.
        frames.iter_mut().for_each(|frame| frame.time = (frame.time * unit.ms * 1e6).round() / 1e6);
        let steps_ms = kept(&frames);
        self.check_not_sampled(&steps_ms, is_numbered, notes)?;
        self.check_real_clock(&steps_ms, notes)?;
        Ok(frames)
    }

    fn refuse(&self, cause: String, help: &str) -> ResultsError {
        ResultsError::invalid(self.path, format!("`{}` {cause}", self.column), help)
    }

    /// Refuses readings that go back. A fall in the last row only drops that row, because a line that is cut short
    /// holds a smaller number.
    fn rising(&self, mut rows: Vec<Present>, notes: &mut Vec<String>) -> Result<Vec<Present>, ResultsError> {
        let read: Vec<&Present> = rows.iter().filter(|row| !row.is_blank).collect();
        let falls: Vec<u64> = read.windows(2).filter(|it| it[1].time < it[0].time).map(|it| it[1].line).collect();
        let last_line = rows.iter().map(|row| row.line).max();
        match falls[..] {
            [] => {}
            [line] if Some(line) == last_line && read.len() > 3 => {
                notes.push(format!("its time goes back in its last row, line {line}, which was left out"));
                rows.retain(|row| row.line != line);
            }
            [line, ..] if falls.len() == 1 || falls.len() as f64 <= MAX_FLAWED_SHARE * read.len() as f64 => {
                let help = "give each capture a file of its own, with its rows in order and no thousands separators";
                return Err(self.refuse(format!("is a running time that goes back at line {line}"), help));
            }
            _ => return Err(self.refuse("rises and falls, so it is no running time".into(), NAME_THE_FRAME_TIME)),
        }
        Ok(rows)
    }

    /// Warns of a few skipped frames, and refuses a file that skips many.
    fn check_gaps(&self, frames: &[Present], notes: &mut Vec<String>) -> Result<(), ResultsError> {
        let gaps: Vec<u64> = frames.iter().filter(|frame| frame.is_rejected).map(|frame| frame.line).collect();
        if gaps.len() == frames.len() && frames.len() < 2 {
            return Err(self.refuse("does not have the times of two frames in a row".into(), EVERY_FRAME));
        }
        let Some(first) = gaps.first() else { return Ok(()) };
        let count = gaps.len();
        if count as f64 > (MAX_FLAWED_SHARE * frames.len() as f64).ceil() {
            let cause = format!(
                "is a running time, but {count} rows do not follow the frame before, the first at line {first}; \
                 so the rows are samples and not frames"
            );
            return Err(self.refuse(cause, EVERY_FRAME));
        }
        notes.push(format!(
            "rows left out because the frame before them has no time, so a hitch may be missing: {count} \
             (the first at line {first})"
        ));
        Ok(())
    }

    /// Checks the stated unit against the median step, or infers a unit from it. Refuses a clock that stands still.
    fn unit_of(&self, steps: &Steps, notes: &mut Vec<String>) -> Result<Unit, ResultsError> {
        let step = steps.median();
        if steps.share_of_zeros() > MAX_FLAWED_SHARE {
            let help = "capture again with a real clock that has a step of 0.1 ms or less, and one row for each frame";
            return Err(self.refuse("stands still from one row to the next, so it cannot time frames".into(), help));
        }
        let (least, most) = if self.unit.is_some() { LIKELY_MS } else { LIKELY_INFERRED_MS };
        let mut units = Unit::all().filter(|unit| self.unit.is_none_or(|stated| stated == *unit));
        let Some(unit) = units.find(|unit| (least..=most).contains(&(step * unit.ms))) else {
            let in_unit = self.unit.map_or("a unit that can be told".into(), |unit| unit.name.to_owned());
            let cause = format!("is a running time whose usual step, {step:.6}, is no likely frame in {in_unit}");
            let help = "if there is a row for every frame, name the column for the unit that its tool wrote: \
                `elapsed_s`, `elapsed_ms`, `elapsed_us` or `elapsed_ns`. A counter's ticks are none of these";
            return Err(self.refuse(cause, help));
        };
        if self.unit.is_none() {
            notes.push(format!("`{}` names no unit, and was read as {}", self.column, unit.name));
        }
        Ok(unit)
    }

    /// Refuses rows that are periodic samples, or that nothing shows to be one frame each.
    fn check_not_sampled(&self, steps_ms: &Steps, numbered: bool, notes: &mut Vec<String>) -> Result<(), ResultsError> {
        let step_ms = steps_ms.median();
        let is_counted = numbered || self.is_per_frame;
        let fps_factor = self.logged_fps.map(|fps| fps * step_ms / 1000.0).map(|ratio| ratio.max(1.0 / ratio));
        let is_sampled = match fps_factor {
            Some(factor) => factor > if is_counted { CONTRADICTING_FPS_FACTOR } else { CONFIRMING_FPS_FACTOR },
            None => step_ms >= MIN_SAMPLE_PERIOD_MS && (!is_counted || steps_ms.is_on_a_timer()),
        };
        if is_sampled {
            let at_fps = self.logged_fps.map(|fps| format!(" at {fps:.0} FPS")).unwrap_or_default();
            let cause = format!("has a row every {step_ms:.1} ms{at_fps}, so the rows are samples and not frames");
            return Err(self.refuse(cause, EVERY_FRAME));
        }
        if is_counted || fps_factor.is_some() {
            return Ok(());
        }
        if self.has_other_columns {
            let help = "log the game's own count of frames too, in a column `frame`. \
                Numbering the rows afterwards would pass samples off as frames";
            return Err(self.refuse("is a running time, but nothing shows that each row is one frame".into(), help));
        }
        notes.push("it has no frame numbers, so each row was taken for one frame".into());
        Ok(())
    }

    /// Refuses a fixed time step, and warns of a coarsely rounded clock.
    fn check_real_clock(&self, steps_ms: &Steps, notes: &mut Vec<String>) -> Result<(), ResultsError> {
        let (step_ms, rounding_ms) = (steps_ms.median(), steps_ms.rounding_ms());
        if steps_ms.is_fixed() {
            let cause = format!(
                "rises by {step_ms:.3} ms in every row, to within its rounding, as a fixed time step or a timer does; \
                 that is not how long the frames took"
            );
            return Err(self.refuse(cause, EVERY_FRAME));
        }
        if rounding_ms > step_ms / 20.0 {
            notes.push(format!("its times are rounded to {rounding_ms} ms, so the lows and the worst frame are rough"));
        }
        Ok(())
    }
}

/// Returns whether the step between two rows is one frame, as far as the file says.
fn is_next_frame(before: &Present, row: &Present) -> bool {
    let numbers = before.number.zip(row.number);
    !before.is_blank && numbers.is_none_or(|(before, number)| before.checked_add(1) == Some(number))
}
