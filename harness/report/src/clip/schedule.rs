//! Works out which frame is shown in each hundredth of a second, the only unit of time that a GIF has.

use std::collections::BTreeSet;
use std::ops::Range;

use super::ClipError;

const DISPLAY_HZ: f64 = 60.0;
/// The shortest delay, in hundredths of a second. Browsers stretch a shorter one to a tenth of a second.
const MIN_DELAY_CS: u32 = 2;
/// The length limit of a clip. A GIF's delay has 16 bits, and one picture may last for the whole clip.
pub(super) const MAX_SECONDS: f64 = 600.0;

/// The playback speed and picture rate of a clip.
#[derive(Debug, Clone, Copy)]
pub struct PlaybackRate {
    /// The slow-motion factor, which is at least 1.
    pub slow: f64,
    /// The most pictures in a second.
    pub max_fps: u32,
}

/// One picture of a clip.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cue {
    /// The frame number that each reel shows.
    pub frames: Vec<u32>,
    /// How long the picture stays, in hundredths of a second.
    pub delay_cs: u16,
}

/// The pictures of a clip, in order.
#[derive(Debug, Clone)]
pub struct Schedule {
    /// The pictures. There is at least one.
    pub cues: Vec<Cue>,
}

impl Schedule {
    /// Plays `frames`, which is not empty, as a display with vertical sync would. Each timeline holds the
    /// milliseconds that a reel's frames took, from frame 0; with an empty one every frame is on time.
    pub fn new(timelines_ms: &[Vec<f64>], frames: Range<u32>, rate: PlaybackRate) -> Result<Self, ClipError> {
        let refresh_cs = 100.0 * rate.slow / DISPLAY_HZ;
        let ends: Vec<Vec<f64>> =
            timelines_ms.iter().map(|timeline| last_refreshes(timeline, frames.clone())).collect();
        let length_cs = ends.iter().filter_map(|ends| ends.last()).fold(0.0, |most, end| end.max(most)) * refresh_cs;
        if length_cs.round() > 100.0 * MAX_SECONDS {
            return Err(ClipError::TooLong(length_cs / 100.0));
        }
        let length_cs = (length_cs.round() as u32).max(MIN_DELAY_CS);

        // Each hundredth of a second is looked up on the exact timeline, so rounding errors do not accumulate.
        let shown = |time_cs: u32| {
            let refreshes = (f64::from(time_cs) + 0.5) / refresh_cs;
            let frame = |ends: &Vec<f64>| frames.start + ends.partition_point(|end| *end <= refreshes) as u32;
            ends.iter().map(|ends| frame(ends).min(frames.end - 1)).collect::<Vec<u32>>()
        };
        let min_delay_cs = 100_u32.div_ceil(rate.max_fps.max(1)).max(MIN_DELAY_CS);
        let mut cues: Vec<Cue> = Vec::new();
        for time_cs in 0..length_cs {
            let frames = shown(time_cs);
            let is_too_late = length_cs - time_cs < MIN_DELAY_CS;
            match cues.last_mut() {
                Some(last) if last.frames == frames || u32::from(last.delay_cs) < min_delay_cs || is_too_late => {
                    last.delay_cs += 1;
                }
                _ => cues.push(Cue { frames, delay_cs: 1 }),
            }
        }
        Ok(Self { cues })
    }

    /// Returns the numbers of the frames that one reel shows.
    pub fn frames_of(&self, reel: usize) -> BTreeSet<u32> {
        self.cues.iter().map(|cue| cue.frames[reel]).collect()
    }

    /// Returns the clip's length in seconds.
    pub fn seconds(&self) -> f64 {
        self.cues.iter().map(|cue| f64::from(cue.delay_cs)).sum::<f64>() / 100.0
    }
}

/// Returns, for each frame, the number of the refresh at which it leaves the display. A frame stays there while the
/// next one is made, so a slow break freezes the picture from before it.
fn last_refreshes(timeline_ms: &[f64], frames: Range<u32>) -> Vec<f64> {
    let mut refreshes = 0.0;
    let leave = |frame: u32| {
        let next_ms = timeline_ms.get(frame as usize + 1).copied().unwrap_or_default();
        refreshes += (next_ms * DISPLAY_HZ / 1000.0).ceil().max(1.0);
        refreshes
    };
    frames.map(leave).collect()
}
