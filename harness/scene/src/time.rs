//! Simulated time: scenes give seconds, and a run counts frames.

/// The number of simulated frames in a second.
pub const FRAMES_PER_SECOND: f64 = 60.0;

/// Returns the frame that is nearest to a time.
pub(crate) fn frame_at(time_s: f64) -> u32 {
    (time_s * FRAMES_PER_SECOND).round() as u32
}
