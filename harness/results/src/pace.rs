//! How fast the machine was going at the impact, from each run's own quiet frames just before it.
//!
//! Both methods do the same work in those frames, so their times are a control variate for the machine's drift.

use crate::stats::median;
use crate::{Case, Frame, Phase, Run};

/// Few enough to be the same moment as the impact, and enough for their median to drop an outlier.
const YARDSTICK_FRAMES: usize = 8;
/// The device has a speed of its own.
pub(crate) const CPU_PHASES: [Phase; 4] = [Phase::Script, Phase::Physics, Phase::Render, Phase::Other];

/// The frames that the runs of two cases are measured by.
pub(crate) struct Yardstick {
    /// The number of the first.
    start: usize,
    /// The baseline's medians.
    usual: Vec<Frame>,
}

impl Yardstick {
    /// Absent unless both break in the same frame, with a frame before it.
    pub(crate) fn of(case: &Case, baseline: &Case) -> Option<Self> {
        let impact = baseline.impact_frame().filter(|frame| *frame > 0 && case.impact_frame() == Some(*frame))?;
        let start = impact.saturating_sub(YARDSTICK_FRAMES);
        Some(Self { start, usual: baseline.median_timeline()[start..impact].to_vec() })
    }

    /// How many times its usual time this run took. Each phase has one vote, so that work which a method adds to a
    /// phase of every frame is not taken for a slow machine.
    pub(crate) fn pace(&self, run: &Run) -> Option<f64> {
        let of_phase = |phase: Phase| {
            let frames = run.frames[self.start..].iter().zip(&self.usual);
            let ratios = frames.filter_map(|(own, usual)| Some(own.phase_ms(phase)? / usual.phase_ms(phase)?));
            median(ratios.filter(|ratio| ratio.is_finite() && *ratio > 0.0).collect())
        };
        median(CPU_PHASES.into_iter().filter_map(of_phase).collect())
    }
}
