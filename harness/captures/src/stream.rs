//! The rows of a capture, whatever its format.

/// One row: a present (one call that shows a swap chain's image), or in a plain file a frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Present {
    /// The row's line number, or in JSON its index in the run.
    pub line: u64,
    /// The frame time, first in the file's unit and then in milliseconds. It is 0 where the row has none. In a file
    /// that has only timestamps, it is at first the timestamp.
    pub time: f64,
    /// Whether the cell of `time` held no number. A clock's reading can be a true 0.
    pub is_blank: bool,
    /// The frame's number, if the file counts them.
    pub number: Option<u32>,
    /// The row's timestamp, in the unit of the file's clock.
    pub timestamp: Option<f64>,
    /// PresentMon's `MsBetweenAppStart`, or 0.
    pub game_frame_ms: f64,
    pub origin: ImageSource,
    /// The number of images that the present put on the screen.
    pub displayed: u32,
    /// Whether the row is left out, because the timestamps contradict its time or the time spans several frames.
    pub is_rejected: bool,
}

/// Whether the game or a frame generator made a present's image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ImageSource {
    Rendered,
    Generated,
    /// The game rendered one in so many presents, and the file does not say which.
    OneIn(u8),
}

impl Present {
    pub(crate) fn new(line: u64, time: f64, timestamp: Option<f64>) -> Self {
        Self {
            line,
            time,
            is_blank: false,
            number: None,
            timestamp,
            game_frame_ms: 0.0,
            origin: ImageSource::Rendered,
            displayed: 1,
            is_rejected: false,
        }
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.time > 0.0
    }
}

/// The rows of one swap chain. The names are empty where a capture has none.
#[derive(Debug, Default)]
pub(crate) struct Stream {
    pub process: String,
    pub process_id: String,
    pub swap_chain: String,
    presents: Vec<Present>,
    timed_rows: usize,
}

impl Stream {
    pub(crate) fn new([process, process_id, swap_chain]: [String; 3]) -> Self {
        Self { process, process_id, swap_chain, ..Self::default() }
    }

    pub(crate) fn push(&mut self, present: Present) {
        self.timed_rows += usize::from(present.is_timed());
        self.presents.push(present);
    }

    pub(crate) fn presents(&self) -> &[Present] {
        &self.presents
    }

    pub(crate) fn into_presents(self) -> Vec<Present> {
        self.presents
    }

    pub(crate) fn timed_rows(&self) -> usize {
        self.timed_rows
    }

    /// Returns the process's name, or its ID if it has none. PresentMon writes `<error>` or `<unknown>` for every
    /// process whose name it may not read.
    pub(crate) fn name(&self) -> &str {
        let is_nameless = self.process.is_empty() || self.process.starts_with('<');
        if is_nameless && !self.process_id.is_empty() { &self.process_id } else { &self.process }
    }
}

pub(crate) fn times(presents: &[Present]) -> Vec<f64> {
    presents.iter().filter(|present| present.is_timed()).map(|present| present.time).collect()
}
