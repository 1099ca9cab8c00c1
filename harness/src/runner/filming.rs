//! Makes a clip: a worker draws each method's frames in turn, and they are encoded here.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use shatterbench_replay::bevy::text::DEFAULT_FONT_DATA;
use shatterbench_report::clip::{Clip, PlaybackRate, Reel, Schedule};
use shatterbench_results::Renderer;
use shatterbench_scene::Profile;

use super::{Failure, Launcher, interrupt, progress_bar};
use crate::protocol::Assignment;
use crate::workload::convert;

/// The most methods in a clip: three rows of three.
pub(super) const MAX_METHODS: usize = 9;
/// The greatest width or height of a clip, in pixels.
const MAX_SIDE: u32 = 4096;
/// The most pixels over all of a clip's frames. Every frame is held in memory, compressed, until the palette is known.
const MAX_PIXELS: u64 = 1_000_000_000;
const SHORTEN: &str = "help: shorten it with --from and --to";

/// A clip that is within the limits, and yet to be drawn.
pub(crate) struct Filming {
    takes: Vec<Assignment>,
    size: [u32; 2],
    pub schedule: Schedule,
}

pub(crate) struct Filmed {
    pub gif: Vec<u8>,
    pub drawn_by: String,
}

impl Filming {
    /// Plans a clip, and checks its size. `takes` differ only in their methods, and each has a timeline; see
    /// [`Schedule::new`].
    pub(crate) fn plan(
        takes: Vec<Assignment>,
        timelines_ms: &[Vec<f64>],
        frames: Range<u32>,
        rate: PlaybackRate,
    ) -> Result<Self> {
        ensure!(
            (1..=MAX_METHODS).contains(&takes.len()),
            "a clip shows 1 to {MAX_METHODS} methods, not {}\n  help: choose them with --method",
            takes.len()
        );
        let size @ [width, height] = convert::<Profile>(&takes[0].profile)?.resolution;
        ensure!(
            width.max(height) <= MAX_SIDE,
            "{width}x{height} is too large for a clip: the limit is {MAX_SIDE} on each side\n  help: lower --size"
        );
        let schedule = Schedule::new(timelines_ms, frames, rate)
            .map_err(|error| anyhow!("{error}\n  {SHORTEN}, or lower --slow"))?;
        let pictures = schedule.cues.len() * takes.len();
        ensure!(
            pictures as u64 * u64::from(width * height) <= MAX_PIXELS,
            "{pictures} pictures of {width}x{height} are too many: the limit is {MAX_PIXELS} pixels in all\n  \
             {SHORTEN}, or lower --size or --fps"
        );
        Ok(Self { takes, size, schedule })
    }

    /// Draws and encodes the clip. `footnote` goes under the methods, if there are several.
    pub(crate) fn make(&self, launcher: &Launcher, renderer: Renderer, footnote: &str) -> Result<Filmed> {
        let (mut reels, mut drawn_by) = (Vec::new(), String::new());
        for (index, take) in self.takes.iter().enumerate() {
            let mut frames = BTreeMap::new();
            let mut draw = || {
                let wanted = self.schedule.frames_of(index);
                let bar = progress_bar(wanted.len()).with_message(format!("frames of {}", take.method));
                bar.tick();
                let mut worker = launcher.start()?;
                drawn_by = worker.load_film(Assignment { renderer, ..take.clone() })?.name;
                for frame in wanted {
                    frames.insert(frame, worker.draw(frame)?);
                    bar.inc(1);
                }
                Ok(())
            };
            draw().map_err(|failure: Failure| anyhow!("{} / {}: {failure}", take.scene.name, take.method))?;
            reels.push(Reel { caption: take.method.clone(), frames });
        }
        let clip = Clip { reels: &reels, size: self.size, schedule: &self.schedule, footnote, font: DEFAULT_FONT_DATA };
        Ok(Filmed { gif: clip.encode(|| !interrupt::has_come())?, drawn_by })
    }
}
