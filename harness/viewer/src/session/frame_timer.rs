//! Decides from real time when the next frame is due. A frame always simulates 1/60 s, however long it takes.

use std::time::Duration;

use shatterbench_scene::FRAMES_PER_SECOND;

/// The playback speeds, as divisors of real time.
const SPEED_DIVISORS: [u32; 3] = [1, 4, 16];
/// The most frames that can be due at once, which is enough for a display of 30 Hz. Time beyond that is dropped, so
/// that a hitch is not followed by a burst of frames.
const MAX_BACKLOG_FRAMES: f64 = 2.0;
/// The fraction of a frame by which a frame may run early. Without it, the jitter of a 60 Hz display would show as
/// skipped and doubled frames.
const JITTER_FRAMES: f64 = 0.1;

#[derive(Default)]
pub(super) struct FrameTimer {
    speed_index: usize,
    backlog_frames: f64,
}

impl FrameTimer {
    pub(super) fn slow_down(&mut self) {
        self.speed_index = (self.speed_index + 1) % SPEED_DIVISORS.len();
    }

    pub(super) fn speed_divisor(&self) -> u32 {
        SPEED_DIVISORS[self.speed_index]
    }

    /// Returns the number of frames to run, given the real time since the last call.
    pub(super) fn frames_due(&mut self, elapsed: Duration) -> u32 {
        let frames = elapsed.as_secs_f64() * FRAMES_PER_SECOND / f64::from(self.speed_divisor());
        self.backlog_frames = (self.backlog_frames + frames).min(MAX_BACKLOG_FRAMES);
        let due = (self.backlog_frames + JITTER_FRAMES).floor();
        self.backlog_frames -= due;
        due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_in_ten_seconds(timer: &mut FrameTimer, display_hz: u32) -> u32 {
        (0..10 * display_hz).map(|_| timer.frames_due(Duration::from_secs(1) / display_hz)).sum()
    }

    #[test]
    fn every_display_gets_sixty_frames_a_second_and_slow_motion_its_share() {
        for display_hz in [30, 60, 75, 144] {
            assert_eq!(frames_in_ten_seconds(&mut FrameTimer::default(), display_hz), 600, "{display_hz}");
        }
        let mut timer = FrameTimer::default();
        for frames in [150, 37, 600] {
            timer.slow_down();
            assert_eq!(frames_in_ten_seconds(&mut timer, 60), frames);
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut timer = FrameTimer::default();
        assert_eq!([5000, 0].map(|ms| timer.frames_due(Duration::from_millis(ms))), [2, 0]);
    }
}
