//! Unreal Engine's CSV profiler.
//!
//! A row has a cell for each statistic that has been seen so far, so the rows grow. When the capture stops, the whole
//! header is written again, and then one row of `[name],value` pairs. A game that is killed writes neither.

use shatterbench_results::sheet::{Header, Row, key, possible_headers};

use crate::cells::lenient_number;
use crate::machine::CapturedHost;

const EVENTS: &str = "EVENTS";
pub(crate) const FRAME_TIME: &str = "FrameTime";
/// The number of last lines that are searched for the second header. It allows for the metadata, and for a few rows
/// that a spreadsheet may have added.
const FOOTER_LINES: usize = 8;

/// Returns an Unreal capture's header, with the names of the columns that came later, or `None` for another tool's
/// file.
pub(crate) fn completed_header(first: &Header, text: &str) -> Option<Header> {
    if first.position(EVENTS) != Some(0) {
        return None;
    }
    let last_lines = first.body(text).rsplit(['\r', '\n']).filter(|line| !line.is_empty()).take(FOOTER_LINES);
    let mut lines = last_lines.flat_map(possible_headers).filter(|line| line.delimiter == first.delimiter);
    let mut header = first.clone();
    match lines.find(|line| line.keys.starts_with(&first.keys)) {
        Some(last) => (header.names, header.keys) = (last.names, last.keys),
        None if first.names[0] == EVENTS => {}
        None => return None,
    }
    header.has(FRAME_TIME).then_some(header)
}

/// Returns whether the row is one of the two that close the file. `time` is the frame time's column.
pub(crate) fn is_footer(row: &Row, time: usize) -> bool {
    let first = row.record.get(0).unwrap_or_default().trim();
    let is_metadata = first.starts_with('[') && first.ends_with(']');
    (is_metadata && key(first) == "hasheaderrowatend")
        || ((is_metadata || first.eq_ignore_ascii_case(EVENTS)) && lenient_number(row.cell(time)).is_none())
}

/// Reads the machine's description from the footer's `[name],value` pairs.
pub(crate) fn read_machine(metadata: &Row, machine: &mut CapturedHost) {
    let cells: Vec<&str> = metadata.record.iter().map(str::trim).collect();
    for pair in cells.windows(2).filter(|pair| pair[0].starts_with('[')) {
        // The processor is given as `vendor|name`.
        machine.record_part(pair[0], pair[1].rsplit('|').next().unwrap_or_default());
    }
}
