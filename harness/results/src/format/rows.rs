//! Writes and reads the rows of frames.csv and events.csv.

use crate::format::sheet::{Row, number_cell, text_cell};
use crate::{CaseId, Event, EventKind, Frame, ResultsError, RunId};

pub(crate) const FRAME_COLUMNS: [&str; 17] = [
    "scene",
    "method",
    "profile",
    "run",
    "frame",
    "time_s",
    "script_ms",
    "physics_ms",
    "render_ms",
    "gpu_ms",
    "other_ms",
    "frame_ms",
    "fps",
    "raw_frame_ms",
    "bodies",
    "awake_bodies",
    "triangles",
];
pub(crate) const EVENT_COLUMNS: [&str; 13] =
    ["scene", "method", "profile", "run", "frame", "event", "object", "x", "y", "z", "depth", "pieces", "cause"];
/// How many of [`EVENT_COLUMNS`] a file must have. Earlier versions wrote no `cause`.
pub(crate) const REQUIRED_EVENT_COLUMNS: usize = 12;

/// The decimals of a time in milliseconds. They give whole nanoseconds, so that the written phases sum exactly to the
/// written frame.
pub(crate) const MS_DECIMALS: usize = 6;
/// The tolerance between a frame and the sum of its phases. It allows for a spreadsheet that rounded all six to two
/// decimals.
const SUM_SLACK_MS: f64 = 0.031;
/// The longest time that frames.csv accepts: a day. Past this, sums and squares of times could overflow.
pub const MAX_MS: f64 = 86_400_000.0;
/// The least time that the decimals of frames.csv can hold.
pub const MIN_MS: f64 = 1e-6;

pub(crate) fn case_cells(case: &CaseId) -> Vec<String> {
    [&case.scene, &case.method, &case.profile].map(|name| text_cell(name)).into()
}

pub(crate) fn frame_cells(id: &RunId, index: usize, frame: &Frame) -> Vec<String> {
    let mut cells = case_cells(&id.case);
    cells.extend([id.run.to_string(), index.to_string(), number_cell(Some(frame.time_s), 6)]);
    cells.extend(frame.phases_ms.map(|phase_ms| number_cell(phase_ms, MS_DECIMALS)));
    cells.extend(
        [Some(frame.frame_ms), Some(1000.0 / frame.frame_ms), frame.raw_frame_ms]
            .map(|value| number_cell(value, MS_DECIMALS)),
    );
    cells.extend(
        [frame.bodies, frame.awake_bodies, frame.triangles]
            .map(|count| count.map(|count| count.to_string()).unwrap_or_default()),
    );
    cells
}

pub(crate) fn event_cells(id: &RunId, event: &Event) -> Vec<String> {
    let mut cells = case_cells(&id.case);
    cells.extend([id.run.to_string(), event.frame.to_string(), event.kind.name().into(), text_cell(&event.object)]);
    cells.extend(event.position.map(|coordinate| number_cell(Some(coordinate.into()), 4)));
    cells.extend([event.depth, event.pieces].map(|count| number_cell(count.map(f64::from), 0)));
    cells.push(text_cell(event.cause.as_deref().unwrap_or_default()));
    cells
}

/// Reads the run and the frame number, which start a row of either file.
pub(crate) fn read_run_and_frame(row: &Row) -> Result<(RunId, u32), ResultsError> {
    let [scene, method, profile] = [0, 1, 2].map(|column| row.text(column).to_owned());
    let id = RunId { case: CaseId { scene, method, profile }, run: row.required(3, Row::count)? };
    Ok((id, row.required(4, Row::count)?))
}

pub(crate) fn read_frame(row: &Row, imported: bool) -> Result<Frame, ResultsError> {
    let time = |row: &Row, column| match row.number(column)? {
        Some(value) if !(0.0..=MAX_MS).contains(&value) => Err(row.wrong(column, "a time from 0 to a day")),
        value => Ok(value),
    };
    let frame = Frame {
        time_s: row.required(5, time)?,
        phases_ms: [time(row, 6)?, time(row, 7)?, time(row, 8)?, time(row, 9)?, time(row, 10)?],
        frame_ms: row.required(11, time)?,
        raw_frame_ms: time(row, 13)?,
        bodies: row.count(14)?,
        awake_bodies: row.count(15)?,
        triangles: row.count(16)?,
    };
    if frame.frame_ms < MIN_MS {
        return Err(row.wrong(11, "a time above 0"));
    }
    if imported {
        // With no phases to sum, only `fps` can show that a spreadsheet took a decimal mark for a thousands separator.
        let fps = row.number(12)?.filter(|fps| *fps > 0.0);
        return match fps {
            Some(fps) if !(10.0..100_000.0).contains(&(fps * frame.frame_ms)) => Err(row.wrong(11, "1000 over `fps`")),
            _ => Ok(frame),
        };
    }
    let sum_ms: f64 = frame.phases_ms.iter().flatten().sum();
    if (sum_ms - frame.frame_ms).abs() > SUM_SLACK_MS {
        return Err(row.error(format!("the phases sum to {sum_ms:.3} ms, but `frame_ms` is {:.3}", frame.frame_ms)));
    }
    Ok(frame)
}

pub(crate) fn read_event(row: &Row, frame: u32) -> Result<Event, ResultsError> {
    let kind = EventKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(row.text(5)));
    let coordinate = |column| row.required(column, Row::number).map(|value| value as f32);
    Ok(Event {
        frame,
        kind: kind.ok_or_else(|| row.wrong(5, "shot, hit or break"))?,
        object: row.text(6).into(),
        position: [coordinate(7)?, coordinate(8)?, coordinate(9)?],
        depth: row.count(10)?,
        pieces: row.count(11)?,
        cause: Some(row.text(12).to_lowercase()).filter(|cause| !cause.is_empty()),
    })
}
