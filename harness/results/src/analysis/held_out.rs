//! Leave-one-out cross-validation of the worst frame, against the winner's curse.
//!
//! The slowest of many noisy frames is slow partly by luck. So each run is read at the frame that the *other* runs
//! find slowest. Where one frame stands out, that is the same frame for all.

use crate::Case;
use crate::analysis::stats::sorted;

/// Returns, for each run, the frame from `first_frame` on that is slowest in the other runs. If there is only one run,
/// its own slowest frame is used.
pub(crate) fn held_out_worst_frames(case: &Case, first_frame: usize) -> Vec<usize> {
    let runs = case.runs();
    // For each run, the slowest frame so far among the other runs: its median time and its number.
    let mut worst = vec![(f64::MIN, first_frame); runs.len()];
    for frame in first_frame..runs[0].frames.len() {
        let times = case.across_runs(frame, |frame| Some(frame.frame_ms));
        let rising = sorted(times.clone());
        // The lower median is used, so that of two runs the outlier is dropped.
        let middle = rising.len().saturating_sub(2) / 2;
        for (own, worst) in times.into_iter().zip(&mut worst) {
            let others = *rising.get(middle + usize::from(own <= rising[middle])).unwrap_or(&own);
            if others > worst.0 {
                *worst = (others, frame);
            }
        }
    }
    worst.into_iter().map(|(_, frame)| frame).collect()
}
