//! When the next frame is due. The clock only decides that: a frame is 1/60 s of the scene, however long it takes.

use std::time::Duration;

use shatterbench_scene::FRAMES_PER_SECOND;

/// How many times slower than life the scene can be played.
const SLOWNESSES: [u32; 3] = [1, 4, 16];
/// Enough for a display of 30 Hz. Time beyond that is let go, so that a hitch is not followed by a rush.
const MOST_OWED: f64 = 2.0;
/// A display of 60 Hz is never exact. Without this, its jitter would show as frames skipped and doubled.
const JITTER: f64 = 0.1;

#[derive(Default)]
pub(super) struct Pace {
    slowness: usize,
    owed: f64,
}

impl Pace {
    pub(super) fn slow_down(&mut self) {
        self.slowness = (self.slowness + 1) % SLOWNESSES.len();
    }

    pub(super) fn slowness(&self) -> u32 {
        SLOWNESSES[self.slowness]
    }

    /// The frames to run now that this much more time has passed.
    pub(super) fn frames_due(&mut self, elapsed: Duration) -> u32 {
        let frames = elapsed.as_secs_f64() * FRAMES_PER_SECOND / f64::from(self.slowness());
        self.owed = (self.owed + frames).min(MOST_OWED);
        let due = (self.owed + JITTER).floor();
        self.owed -= due;
        due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_in_ten_seconds(pace: &mut Pace, display_hz: u32) -> u32 {
        (0..10 * display_hz).map(|_| pace.frames_due(Duration::from_secs(1) / display_hz)).sum()
    }

    #[test]
    fn every_display_gets_sixty_frames_a_second_and_slow_motion_its_share() {
        for display_hz in [30, 60, 75, 144] {
            assert_eq!(frames_in_ten_seconds(&mut Pace::default(), display_hz), 600, "{display_hz}");
        }
        let mut pace = Pace::default();
        for frames in [150, 37, 600] {
            pace.slow_down();
            assert_eq!(frames_in_ten_seconds(&mut pace, 60), frames);
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut pace = Pace::default();
        assert_eq!([5000, 0].map(|ms| pace.frames_due(Duration::from_millis(ms))), [2, 0]);
    }
}
