//! Rendered frames as an animated GIF.
//!
//! The file holds pictures, delays and the mark that makes it loop, and nothing else: a blind study hands it out.

mod caption;
mod gif_file;
mod palette;
mod schedule;
mod sheet;

use std::collections::BTreeMap;

pub use schedule::{Pace, Schedule};

use gif_file::GifFile;
use palette::{Histogram, Palette};
use sheet::Sheet;

/// Why a clip could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ClipError {
    /// It would play for longer than the limit.
    #[error("the clip would last {0:.0} s, and the limit is {limit} s", limit = schedule::MAX_SECONDS)]
    TooLong(f64),
    /// A frame is absent or unreadable, or the encoder refused.
    #[error("the clip cannot be encoded: {0}")]
    Encoding(String),
    /// The caller asked for a stop.
    #[error("interrupted")]
    Stopped,
}

impl ClipError {
    fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}

/// The frames of one replay.
pub struct Reel {
    /// Shown above it, if there are several reels.
    pub caption: String,
    /// PNG files by frame number.
    pub frames: BTreeMap<u32, Vec<u8>>,
}

/// One reel with no text at all, or several side by side with captions.
pub struct Clip<'a> {
    /// One for each of the schedule's timelines.
    pub reels: &'a [Reel],
    /// The width and height of every frame.
    pub size: [u32; 2],
    /// When each frame is shown.
    pub schedule: &'a Schedule,
    /// A line under several reels, unless it is empty.
    pub footnote: &'a str,
    /// The TrueType file of the text.
    pub font: &'a [u8],
}

impl Clip<'_> {
    /// The GIF file. `goes_on` is asked before each picture.
    pub fn encode(&self, goes_on: impl Fn() -> bool) -> Result<Vec<u8>, ClipError> {
        let mut sheet = Sheet::new(self)?;
        let show =
            |sheet: &mut Sheet, cue| if goes_on() { sheet.show(self.reels, cue) } else { Err(ClipError::Stopped) };
        let mut histogram = Histogram::new();
        for cue in &self.schedule.cues {
            show(&mut sheet, cue)?;
            histogram.add(&sheet.image);
        }
        let palette = Palette::of(&histogram);
        let mut file = GifFile::new(sheet.image.dimensions(), &palette)?;
        for cue in &self.schedule.cues {
            show(&mut sheet, cue)?;
            file.add(palette.indices(&sheet.image), cue.delay_cs)?;
        }
        file.finish()
    }
}
