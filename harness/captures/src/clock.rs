//! Finds a capture's column of timestamps, and reads its cells.

use shatterbench_results::sheet::{Header, key};

use crate::cells::lenient_number;
use crate::units::{Unit, ends_in_seconds};

/// PresentMon's columns for the time of a present. `MsBetweenPresents` ends at that time.
const PRESENT_CLOCKS: [&str; 5] = ["TimeInSeconds", "TimeInMs", "TimeInQPC", "TimeInDateTime", "QPCTime"];
/// PresentMon's columns for the start of a frame's work. Frame times other than `MsBetweenPresents` begin there.
const START_CLOCKS: [&str; 7] = [
    "CPUStartTime",
    "CPUStartTimeInMs",
    "CPUStartTimeInSeconds",
    "CPUStartQPC",
    "CPUStartQPCTime",
    "CPUStartQPCTimeInMs",
    "CPUStartDateTime",
];
/// The columns that count the performance counter's ticks, whose length the file does not give.
const TICK_CLOCKS: [&str; 3] = ["TimeInQPC", "QPCTime", "CPUStartQPC"];
/// The names that a plain CSV file may give its timestamps, with or without a unit after them.
const PLAIN_CLOCKS: [&str; 19] = [
    "timestamp",
    "frametimestamp",
    "elapsedtime",
    "timeelapsed",
    "elapsed",
    "runningtime",
    "cumulativetime",
    "totaltime",
    "realtime",
    "walltime",
    "wallclock",
    "clock",
    "timesincestart",
    "realtimesincestartup",
    "presenttime",
    "framestart",
    "frameend",
    "time",
    "t",
];
const DAY_S: f64 = 86_400.0;

/// The end of its frame that a timestamp marks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    Start,
    End,
}

/// The kind of timestamp that a capture has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    /// PresentMon's or CapFrameX's timestamps, in seconds or milliseconds.
    Time(Edge),
    /// PresentMon's timestamps, in ticks of the performance counter.
    Ticks(Edge),
    /// MangoHud's `elapsed`: nanoseconds, or in old logs microseconds. Its rows may be samples.
    MangoHud,
    /// Any other timestamps. They may be the game's simulated time, so they are used only if they follow the frames.
    Unknown,
}

impl Clock {
    /// Returns the kind and the name of the timestamp column that goes with the frame-time column `time`.
    pub(crate) fn find<'a>(header: &'a Header, time: &str, is_presentmon: bool) -> Option<(Self, &'a str)> {
        if header.has("cpu_load") && header.has("elapsed") {
            return Some((Self::MangoHud, "elapsed"));
        }
        let (own, edge) = match key(time).as_str() {
            "msbetweenpresents" => (&PRESENT_CLOCKS[..], Edge::End),
            _ => (&START_CLOCKS[..], Edge::Start),
        };
        if let Some(name) = own.iter().find(|name| is_presentmon && header.has(name)) {
            return Some((if TICK_CLOCKS.contains(name) { Self::Ticks(edge) } else { Self::Time(edge) }, name));
        }
        let name = header.names.iter().find(|name| plain_clock(name).is_some())?;
        header.has_one(name).then_some((Self::Unknown, name))
    }
}

/// Returns `Some` if a plain file's timestamp column can have this name. The inner value is the unit that the name
/// gives.
pub(crate) fn plain_clock(name: &str) -> Option<Option<Unit>> {
    let key = key(name);
    PLAIN_CLOCKS.iter().filter_map(|stem| key.strip_prefix(stem)).find_map(|rest| match rest {
        "" => Some(None),
        // `timestamps` and `ts` name no unit.
        "s" if !ends_in_seconds(name) => Some(None),
        unit => Unit::named(unit).map(Some),
    })
}

/// Parses a number, or a date and time as seconds of the day. `before`, the previous timestamp, carries a time of day
/// over midnight.
pub(crate) fn timestamp(cell: &str, before: Option<f64>) -> Option<f64> {
    if !cell.contains(':') {
        return lenient_number(cell);
    }
    let mut parts = cell.rsplit([' ', 'T']).next()?.split(['+', '-']).next()?.split(':');
    let seconds = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + lenient_number(part)?))?;
    Some(seconds + before.map_or(0.0, |before| DAY_S * ((before - seconds) / DAY_S).round()))
}
