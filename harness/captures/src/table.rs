//! The rows of a CSV capture: PresentMon and its family, MangoHud, Unreal, or a plain file.

use std::collections::HashMap;
use std::path::Path;

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::{Row, key};
use shatterbench_results::stats::median;

use crate::cells::{TimeCells, frame_number, is_not_available, lenient_number};
use crate::clock::{Clock, plain_clock, timestamp};
use crate::layout::{Family, Layout};
use crate::machine::CapturedHost;
use crate::running_time::RunningTime;
use crate::stream::{self, Present, Stream};
use crate::units::Unit;
use crate::unnamed_cells::UnnamedCells;
use crate::{Capture, generation, misnamed, process, swap_chains, timestamps, units, unreal};

const TIME: usize = 0;
const REST_OF_TIME: usize = 1;
const STREAM: [usize; 3] = [2, 3, 4];
const FPS: usize = 5;
const TIMESTAMP: usize = 6;
const FRAME_TYPE: usize = 7;
const MULTIPLIER: usize = 8;
const GAME_FRAME: usize = 9;
const DISPLAY_LATENCY: usize = 10;
const FRAME_NUMBER: usize = 11;
const FRAME_NUMBERS: [&str; 11] = [
    "Frame",
    "Frame #",
    "FrameNumber",
    "FrameNum",
    "FrameNo",
    "FrameNr",
    "FrameIndex",
    "FrameIdx",
    "FrameId",
    "FrameCount",
    "FrameCounter",
];
/// A name that matches no column, for a column that is absent or not wanted.
const NO_COLUMN: &str = "no column has this name";

/// The most rows in one file: four times the frames of a whole import, because a capture also holds other processes.
const MAX_ROWS: usize = 20_000_000;
/// The first cells that mark a row of statistics, such as one that a user added below the frames.
const TOTALS: [&str; 12] =
    ["total", "totals", "grandtotal", "subtotal", "sum", "summe", "average", "avg", "mean", "median", "min", "max"];

/// Reads a CSV capture as one run. `wanted` is the process that the user asked for.
pub(crate) fn read(path: &Path, text: &str, layout: &Layout, wanted: Option<&str>) -> Result<Capture, ResultsError> {
    let header = &layout.header;
    let is_presentmon = layout.family == Family::PresentMon;
    let clock = Clock::find(header, &layout.time, is_presentmon)
        .filter(|_| layout.family != Family::Unreal && !layout.is_clock);
    let first_of = |names: &[&'static str]| names.iter().copied().find(|name| header.has(name)).unwrap_or(NO_COLUMN);
    let of_presentmon = |names: &[&'static str]| if is_presentmon { first_of(names) } else { NO_COLUMN };
    let columns = [
        layout.time.as_str(),
        layout.rest_of_time.unwrap_or(&layout.time),
        first_of(&["Application", "ProcessName", "Process"]),
        first_of(&["ProcessID", "PID"]),
        first_of(&["SwapChainAddress", "SwapChain"]),
        first_of(&["fps", "Framerate"]),
        clock.map_or(NO_COLUMN, |(_, column)| column),
        if is_presentmon || header.has("Application") { first_of(&["FrameType"]) } else { NO_COLUMN },
        of_presentmon(&["Frame Gen Multiplier"]),
        of_presentmon(&["MsBetweenAppStart"]),
        of_presentmon(&["MsUntilDisplayed", "DisplayLatency"]),
        FRAME_NUMBERS.into_iter().find(|name| header.has_one(name)).unwrap_or(NO_COLUMN),
    ];
    let mut rows = Rows::new(layout, text, columns[DISPLAY_LATENCY] != NO_COLUMN);
    header.for_each_row(path, text, &columns, |row| rows.add(row))?;

    let Rows { streams, machine, seconds, rates, times, mut notes, .. } = rows;
    let chains = process::choose(path, streams, wanted, &mut notes)?;
    let process = Some(chains[0].process.clone()).filter(|name| !name.is_empty());
    let mut presents = swap_chains::join(chains, &mut notes);
    let (column, is_plain) = (layout.time.as_str(), layout.family == Family::Other);
    let is_running_time = layout.is_clock || misnamed::is_running_time(&presents, times.unit, &mut notes);
    if is_running_time {
        if !layout.is_clock {
            notes.push(format!("`{column}` only ever rises, so it was read as a running time"));
        }
        let running_time = RunningTime {
            path,
            column,
            unit: times.unit,
            logged_fps: median(rates),
            is_per_frame: header.has("SwapChainAddress"),
            has_other_columns: header.names.iter().filter(|name| !name.is_empty()).count() > 1,
        };
        presents = running_time.frames(&presents, &mut notes)?;
    } else {
        let column_unit = units::ColumnUnit::new(column, times.unit, columns[FPS], seconds, &mut notes);
        presents.iter_mut().for_each(|present| present.time *= column_unit.unit.ms);
        column_unit.check_typical(path, &presents, header.has("SwapChainAddress"))?;
    }
    if is_plain && !is_running_time {
        misnamed::check_not_fixed(path, column, &stream::times(&presents), &mut notes)?;
        misnamed::warn_of_samples(&presents, plain_clock(columns[TIMESTAMP]).flatten(), &mut notes);
    }
    if columns[FRAME_TYPE] != NO_COLUMN {
        generation::merge_repeats(&mut presents, &mut notes);
    }
    if let Some((clock, _)) = clock.filter(|_| !is_running_time) {
        timestamps::check(&mut presents, clock, "line", &mut notes);
    }
    let frames_ms = generation::rendered_frames(&presents, &mut notes);
    units::check_possible(path, &layout.time, &frames_ms)?;
    Ok(Capture { process, machine, runs_ms: vec![frames_ms], notes })
}

/// The state that is gathered while a file's rows are read in order.
struct Rows<'a> {
    layout: &'a Layout,
    /// Whether the file has a column that says if a row was displayed.
    tracks_display: bool,
    streams: Vec<Stream>,
    /// The index in `streams` for each process name, process ID and swap chain.
    stream_of: HashMap<[String; 3], usize>,
    count: usize,
    machine: CapturedHost,
    times: TimeCells,
    unnamed_cells: UnnamedCells<'a>,
    /// Each row's frame time multiplied by its frame rate, which is one second in the file's unit.
    seconds: Vec<f64>,
    rates: Vec<f64>,
    /// The latest timestamp that was read.
    timestamp: Option<f64>,
    /// The number of cells in the previous row.
    width: Option<usize>,
    notes: Vec<String>,
}

impl<'a> Rows<'a> {
    fn new(layout: &'a Layout, text: &str, tracks_display: bool) -> Self {
        Self {
            layout,
            tracks_display,
            streams: Vec::new(),
            stream_of: HashMap::new(),
            count: 0,
            machine: CapturedHost::above(&layout.header, text),
            times: TimeCells::new(layout.unit),
            unnamed_cells: UnnamedCells::new(&layout.header, text),
            seconds: Vec::new(),
            rates: Vec::new(),
            timestamp: None,
            width: None,
            notes: Vec::new(),
        }
    }

    fn add(&mut self, row: &Row) -> Result<(), ResultsError> {
        if !self.is_a_frame(row)? {
            return Ok(());
        }
        if self.count == 0 {
            self.layout
                .header
                .names
                .iter()
                .zip(row.record)
                .for_each(|(name, value)| self.machine.record_part(name, value));
        }
        self.count += 1;
        if self.count > MAX_ROWS {
            return Err(
                row.refuse(format!("the file is past its limit of {MAX_ROWS} rows"), "import a shorter capture")
            );
        }

        let mut time = self.read_time(row)?;
        if self.layout.rest_of_time.is_some() {
            time = time.zip(self.times.read(row, REST_OF_TIME)?).map(|(busy, wait)| busy + wait);
        }
        // A swap chain's first frame has no time, because no frame precedes it.
        let (is_blank, time) = (time.is_none(), time.unwrap_or_default());
        let stamp = timestamp(row.cell(TIMESTAMP), self.timestamp);
        self.timestamp = stamp.or(self.timestamp);
        let fps = lenient_number(row.cell(FPS)).filter(|fps| *fps > 0.0);
        self.rates.extend(fps);
        self.seconds.extend(fps.map(|fps| fps * time).filter(|second| *second > 0.0));
        let is_dropped = self.tracks_display && {
            let latency = row.cell(DISPLAY_LATENCY);
            is_not_available(latency) || lenient_number(latency) == Some(0.0)
        };
        let index = *self.stream_of.entry(STREAM.map(|column| row.cell(column).to_lowercase())).or_insert_with(|| {
            self.streams.push(Stream::new(STREAM.map(|column| row.cell(column).to_owned())));
            self.streams.len() - 1
        });
        self.streams[index].push(Present {
            is_blank,
            number: frame_number(row.cell(FRAME_NUMBER)),
            game_frame_ms: lenient_number(row.cell(GAME_FRAME)).unwrap_or_default(),
            origin: generation::origin(row.cell(FRAME_TYPE), lenient_number(row.cell(MULTIPLIER))),
            displayed: u32::from(!is_dropped),
            ..Present::new(row.line, time, stamp)
        });
        Ok(())
    }

    /// Parses the row's time cell, which holds a frame time or, in a file with only a clock, a timestamp. A timestamp
    /// may be a time of day, which is returned in seconds.
    fn read_time(&mut self, row: &Row) -> Result<Option<f64>, ResultsError> {
        if !(self.layout.is_clock && row.cell(TIME).contains(':')) {
            return self.times.read(row, TIME);
        }
        self.times.unit = Some(Unit::SECONDS);
        self.timestamp = timestamp(row.cell(TIME), self.timestamp);
        self.timestamp.map(Some).ok_or_else(|| row.wrong(TIME, "a time of day, such as 13:05:59.125"))
    }

    /// Returns whether a row holds a frame. It is false for comments, units, footers and a truncated line. A row whose
    /// cells may be misplaced is an error.
    fn is_a_frame(&mut self, row: &Row) -> Result<bool, ResultsError> {
        let (layout, cells) = (self.layout, row.record);
        let (names, is_unreal) = (&layout.header.names, layout.family == Family::Unreal);
        if is_unreal && unreal::is_footer(row, TIME) {
            unreal::read_machine(row, &mut self.machine);
            return Ok(false);
        }
        if self.width.is_none() && self.times.read_unit(row, TIME)? {
            return Ok(false);
        }
        let first_cell = cells.iter().map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default();
        if first_cell.starts_with("//") || first_cell.starts_with("# ") {
            return Ok(false);
        }
        if is_total(first_cell) {
            return Err(
                row.refuse(format!("the row {first_cell:?} is not a frame"), "remove rows of totals and averages")
            );
        }
        let width_before = self.width.replace(cells.len());
        // OCAT's first row is longer than the others, so only a row that ends at the frame time is surely cut.
        let time_ends_row =
            || layout.header.position(layout.rest_of_time.unwrap_or(&layout.time)) >= Some(cells.len() - 1);
        if cells.len() < width_before.unwrap_or(names.len()) && row.lacks_line_end && time_ends_row() {
            self.notes.push("its last line is cut short, and was left out".into());
            return Ok(false);
        }
        if cells.iter().any(|cell| cell.contains('\n')) && cells.len() < names.len() {
            return Err(row.refuse("a quotation mark is not closed, and takes in the rows below", "remove it"));
        }
        // Hardware names, telemetry and Unreal's new statistics can spill past the header. That is harmless if
        // nothing before them has moved.
        let is_in_place =
            is_unreal || (row.cell(STREAM[2]).to_lowercase().starts_with("0x") && row.cell(TIME).contains('.'));
        if !is_in_place {
            self.unnamed_cells.check(row, TIME)?;
        }
        Ok(true)
    }
}

fn is_total(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && cell.len() < 13 && TOTALS.contains(&key(cell).as_str())
}
