//! Finds a capture's column of timestamps, and reads its cells.

use shatterbench_results::sheet::{Header, key};

use crate::cells::hint;
use crate::units::{Unit, ends_in_seconds};

/// PresentMon's times of a present. `MsBetweenPresents` ends at them.
const PRESENT_CLOCKS: [&str; 5] = ["TimeInSeconds", "TimeInMs", "TimeInQPC", "TimeInDateTime", "QPCTime"];
/// Its times of the start of a frame's work. Its other frame times begin at them.
const START_CLOCKS: [&str; 7] = [
    "CPUStartTime",
    "CPUStartTimeInMs",
    "CPUStartTimeInSeconds",
    "CPUStartQPC",
    "CPUStartQPCTime",
    "CPUStartQPCTimeInMs",
    "CPUStartDateTime",
];
/// These count the performance counter's ticks, whose length the file does not give.
const TICK_CLOCKS: [&str; 3] = ["TimeInQPC", "QPCTime", "CPUStartQPC"];
/// A plain file's names for it, with or without a unit after them.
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    /// PresentMon's, in seconds or milliseconds.
    Time(Edge),
    /// PresentMon's, in ticks.
    Ticks(Edge),
    /// MangoHud's `elapsed`: nanoseconds, or in old logs microseconds. Its rows may be samples.
    MangoHud,
    /// Any other. It may be the game's simulated time, so it has to show that it follows the frames.
    Unknown,
}

impl Clock {
    /// The clock that goes with a frame-time column, and its own column.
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

/// `Some` if a plain file's running time can have this name. It holds the unit, if the name gives one.
pub(crate) fn plain_clock(name: &str) -> Option<Option<Unit>> {
    let key = key(name);
    PLAIN_CLOCKS.iter().filter_map(|stem| key.strip_prefix(stem)).find_map(|rest| match rest {
        "" => Some(None),
        // `timestamps` and `ts` name no unit.
        "s" if !ends_in_seconds(name) => Some(None),
        unit => Unit::named(unit).map(Some),
    })
}

/// A number, or a date with its time of day as seconds. `before` carries the latter over midnight.
pub(crate) fn timestamp(cell: &str, before: Option<f64>) -> Option<f64> {
    if !cell.contains(':') {
        return hint(cell);
    }
    let mut parts = cell.rsplit([' ', 'T']).next()?.split(['+', '-']).next()?.split(':');
    let seconds = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + hint(part)?))?;
    Some(seconds + before.map_or(0.0, |before| DAY_S * ((before - seconds) / DAY_S).round()))
}
