//! What to tell the user of a file that has no frame times.
//!
//! Any column of numbers can be renamed into a frame time, so advice to rename one says what it has to hold.

use std::path::Path;

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::{Header, possible_headers};

use crate::list_first_few;

pub(crate) const EVERY_FRAME: &str = "capture every frame by a real clock, as PresentMon, CapFrameX, FrameView and \
    MangoHud do; renaming a column would give a wrong frame rate";
pub(crate) const NAME_THE_FRAME_TIME: &str = "if each row is one frame, and a column holds the whole real time since \
    the frame before, name it for its unit: `frame_ms`, `frame_time_us` or `frame_time_s`. Name a running time \
    `elapsed_ms` or `elapsed_s`. A frame rate, a fixed time step, or the CPU's or GPU's part of a frame would give a \
    wrong frame rate";
pub(crate) const KEEP_ONE_COLUMN: &str = "keep the one that has whole frames by a real clock, and remove the others; \
    the game's own time may be fixed, scaled or capped";
const FRAME_RATES: &str = "a logged frame rate is an average, so it cannot be read as frames under any name. \
    Import FRAPS's `frametimes.csv`, or a capture of PresentMon, CapFrameX, FrameView or MangoHud";

/// Returns the error for a file with no frame-time column. It lists the names on the line most like a header.
pub(crate) fn no_frame_time(path: &Path, text: &str) -> ResultsError {
    let lines: Vec<Header> = possible_headers(text).collect();
    let words = |line: &&Header| line.names.iter().filter(|name| name.starts_with(char::is_alphabetic)).count();
    let Some(header) = lines.iter().rev().max_by_key(words) else {
        let cause = if text.trim().is_empty() { "is empty" } else { "has no header" };
        return ResultsError::invalid(path, cause, "give a capture with a header, and a row for each frame");
    };
    let names: Vec<&String> = header.names.iter().filter(|name| !name.is_empty()).collect();
    let listed = list_first_few(names.iter().map(|name| format!("`{name}`")));
    let cause = format!("has no frame-time column; line {} has {listed}", header.line);
    let has_only_rates = names.len() == 1 && (header.has("fps") || header.has("Framerate"));
    ResultsError::invalid(path, cause, if has_only_rates { FRAME_RATES } else { NAME_THE_FRAME_TIME })
}
