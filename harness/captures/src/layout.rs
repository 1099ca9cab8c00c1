//! Finds the header of a CSV capture, and in it the frame time.

use std::path::Path;

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::{Header, possible_headers};

use crate::advice::{KEEP_ONE_COLUMN, no_frame_time};
use crate::cells::lenient_number;
use crate::clock::plain_clock;
use crate::not_frames::{SummaryFile, refuse_afterburner};
use crate::units::{Unit, ends_in_seconds};
use crate::{list_first_few, unreal};

/// The frame-time columns of PresentMon and the tools built on it, all in milliseconds. Where a file has several, the
/// first is taken: every version but 2.0 to 2.2 has the time from present to present.
const PRESENTMON_TIMES: [&str; 5] =
    ["MsBetweenPresents", "FrameTime", "MsFrameTime", "MsBetweenAppStart", "CPUFrameTime"];
/// The pairs of columns whose sum is the frame time, for a file with none of [`PRESENTMON_TIMES`].
const PRESENTMON_PARTS: [[&str; 2]; 2] = [["CPUBusy", "CPUWait"], ["MsCPUBusy", "MsCPUWait"]];
/// The names that a plain CSV file may give its frame time, with or without a unit after them.
const PLAIN_TIMES: [&str; 6] = ["frametimes", "frametime", "frameduration", "framedelta", "deltatime", "dt"];
/// The names that mean a frame time only with a unit after them.
const PLAIN_TIMES_WITH_UNIT: [&str; 2] = ["frame", "delta"];
/// The search for a better header ends once a header has this many rows of frames below it.
const CONVINCING_ROWS: usize = 10;

/// What a CSV file turns out to be.
pub(crate) enum Contents {
    Frames(Layout),
    Summary(SummaryFile),
}

/// The family of tools that wrote a file. PresentMon's and Unreal's rows need special handling.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    PresentMon,
    Unreal,
    Other,
}

/// The header of a CSV capture, and how to read a frame time from each row.
pub(crate) struct Layout {
    pub header: Header,
    pub family: Family,
    /// The frame time's column, as the file spells it.
    pub time: String,
    /// Whether `time` is named like a timestamp. Such a column is taken only if none is named like a frame time.
    pub is_clock: bool,
    /// A second column to add to `time`, such as `CPUWait` beside `CPUBusy`.
    pub rest_of_time: Option<&'static str>,
    /// The unit of `time`, or `None` if the header does not give it.
    pub unit: Option<Unit>,
}

impl Contents {
    /// Finds a file's header and frame-time column, or recognises the file as a tool's summary.
    pub(crate) fn of(path: &Path, text: &str) -> Result<Self, ResultsError> {
        // A title can look like a column's name, but the true header is wider, or as wide and lower.
        let mut best: Option<(Header, Vec<TimeColumn>, bool)> = None;
        let (mut summary, mut rows) = (None, 0);
        for line in possible_headers(text) {
            refuse_afterburner(path, &line)?;
            if let Some(header) = unreal::completed_header(&line, text) {
                let (time, unit) = (unreal::FRAME_TIME.into(), Some(Unit::MILLISECONDS));
                return Ok(Self::Frames(Layout {
                    header,
                    family: Family::Unreal,
                    time,
                    is_clock: false,
                    rest_of_time: None,
                    unit,
                }));
            }
            if let Some((header, times, _)) = &best
                && header.delimiter == line.delimiter
                && line.names.get(times[0].0).is_some_and(|cell| lenient_number(cell).is_some())
            {
                rows += 1;
                if rows == CONVINCING_ROWS {
                    break;
                }
            }
            if let Some(file) = SummaryFile::with_header(&line) {
                summary = Some(file);
                continue;
            }
            let frame_times = times_in(&line);
            let is_clock = frame_times.is_empty();
            let times = if is_clock { clocks_in(&line) } else { frame_times };
            let is_better = best.as_ref().is_none_or(|(best, _, best_is_clock)| match (is_clock, best_is_clock) {
                // A frame-time column beats a timestamp column, because a note above the header may well have a cell
                // `Time`.
                (false, true) => true,
                (true, false) => rows == 0 && line.line > best.line && line.names.len() > best.names.len(),
                _ => line.keys != best.keys && line.names.len() >= best.names.len(),
            });
            if !times.is_empty() && is_better {
                (best, rows) = (Some((line, times, is_clock)), 0);
            }
        }
        let Some((header, times, is_clock)) = best else {
            return summary.map(Self::Summary).ok_or_else(|| no_frame_time(path, text));
        };
        if ["scene", "method", "profile", "run"].iter().all(|column| header.has(column)) {
            let help = "give its folder to `shatterbench report` or `shatterbench compare`";
            return Err(ResultsError::invalid(path, "is the frames.csv of a result folder, not a capture", help));
        }
        let [(position, rest_of_time, unit)] = times[..] else {
            let names = list_first_few(times.iter().map(|(position, ..)| format!("`{}`", header.names[*position])));
            let wanted = if is_clock { "running time" } else { "frame time" };
            let cause = format!("line {} has several columns that could be the {wanted}: {names}", header.line);
            return Err(ResultsError::invalid(path, cause, KEEP_ONE_COLUMN));
        };
        let family = if is_presentmon(&header) { Family::PresentMon } else { Family::Other };
        Ok(Self::Frames(Layout { time: header.names[position].clone(), header, family, is_clock, rest_of_time, unit }))
    }
}

/// A candidate for the frame time: the column's position, a second column to add to it, and its unit.
type TimeColumn = (usize, Option<&'static str>, Option<Unit>);

fn is_presentmon(header: &Header) -> bool {
    header.has("SwapChainAddress") || header.has("MsBetweenPresents") || header.has("MsBetweenAppStart")
}

/// Returns the columns that are named like a frame time.
fn times_in(header: &Header) -> Vec<TimeColumn> {
    if is_presentmon(header) {
        let whole = PRESENTMON_TIMES.iter().find_map(|name| Some((header.position(name)?, None)));
        let parts = PRESENTMON_PARTS.iter().filter(|[_, wait]| header.has(wait));
        let mut parts = parts.filter_map(|[busy, wait]| Some((header.position(busy)?, Some(*wait))));
        if let Some((position, rest)) = whole.or_else(|| parts.next()) {
            return vec![(position, rest, Some(Unit::MILLISECONDS))];
        }
    }
    let unit_of = |key: &str| {
        if PLAIN_TIMES.contains(&key) {
            return Some(None);
        }
        if ["msperframe", "msframetime"].contains(&key) {
            return Some(Some(Unit::MILLISECONDS));
        }
        let stems = PLAIN_TIMES.iter().chain(&PLAIN_TIMES_WITH_UNIT);
        stems.filter_map(|stem| key.strip_prefix(stem)).find_map(Unit::named).map(Some)
    };
    let time = |(position, (key, name)): (usize, (&String, &String))| {
        // Without its punctuation, `frame_time_s` reads as the plural `frametimes`. The plural `frames` is a count,
        // never a time.
        match key.as_str() {
            _ if is_split_wrongly(name, header) => None,
            "frametimes" if ends_in_seconds(name) => Some((position, None, Some(Unit::SECONDS))),
            "frames" | "deltas" | "dts" if !ends_in_seconds(name) => None,
            key => Some((position, None, unit_of(key)?)),
        }
    };
    header.keys.iter().zip(&header.names).enumerate().filter_map(time).collect()
}

/// Returns the columns that are named like a timestamp.
fn clocks_in(header: &Header) -> Vec<TimeColumn> {
    let names = header.names.iter().enumerate().filter(|(_, name)| !is_split_wrongly(name, header));
    names.filter_map(|(position, name)| Some((position, None, plain_clock(name)?))).collect()
}

/// Returns whether a name comes from a line that was split at the wrong delimiter, as `frame;time_ms` does.
fn is_split_wrongly(name: &str, header: &Header) -> bool {
    name.contains([';', '\t', '|']) || (name.contains(',') && header.names.len() == 1)
}
