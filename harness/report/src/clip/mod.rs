//! Rendered frames as an animated GIF.
//!
//! The file holds only pictures, delays and the loop flag, because a blind study hands it out to participants.

mod caption;
mod gif_file;
mod palette;
mod schedule;
mod sheet;

use std::collections::BTreeMap;

pub use schedule::{PlaybackRate, Schedule};

use gif_file::GifFile;
use palette::{Histogram, Palette};
use sheet::Sheet;

/// Why a clip could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ClipError {
    /// The clip would play for this many seconds, which is over the limit.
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

/// The rendered frames of one replay.
pub struct Reel {
    /// The text above the frames, which is shown only if there are several reels.
    pub caption: String,
    /// The frames as PNG files, by frame number.
    pub frames: BTreeMap<u32, Vec<u8>>,
}

/// An animation of one reel with no text, or of several reels side by side with captions.
pub struct Clip<'a> {
    /// The reels, one for each of the schedule's timelines.
    pub reels: &'a [Reel],
    /// The width and height of every frame.
    pub size: [u32; 2],
    /// When each frame is shown.
    pub schedule: &'a Schedule,
    /// The line of text under the reels, which is shown only if there are several. It may be empty.
    pub footnote: &'a str,
    /// The contents of the TrueType font file for the text.
    pub font: &'a [u8],
}

impl Clip<'_> {
    /// Returns the GIF file. `should_continue` is called before each picture, and stops the encoding by returning
    /// false.
    pub fn encode(&self, should_continue: impl Fn() -> bool) -> Result<Vec<u8>, ClipError> {
        let mut sheet = Sheet::new(self)?;
        let show = |sheet: &mut Sheet, cue| {
            if should_continue() { sheet.show(self.reels, cue) } else { Err(ClipError::Stopped) }
        };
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
