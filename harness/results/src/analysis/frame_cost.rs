//! The cost of one frame across a case's runs.

use crate::analysis::stats::{Estimate, median_estimate};
use crate::{BreakFrame, Case, Phase, Run};

/// The cost of one frame of the median timeline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameCost {
    /// The frame's number.
    pub frame: usize,
    /// The time of the whole frame.
    pub frame_ms: Estimate,
    /// The frame's time minus the quiet frame's. It is `None` if nothing breaks, or if no frame precedes the break. For
    /// the worst frame it is cross-validated, and so can be less than that difference.
    pub added_ms: Option<Estimate>,
    pub(crate) phases_ms: [Option<Estimate>; 5],
}

impl FrameCost {
    /// Returns the time of one phase, if it was measured.
    pub fn phase_ms(&self, phase: Phase) -> Option<Estimate> {
        self.phases_ms[phase as usize]
    }

    /// Returns the phase that takes longest, and its time. A capture has no phases.
    pub fn largest_phase(&self) -> Option<(Phase, f64)> {
        let measured = Phase::ALL.into_iter().filter_map(|phase| Some((phase, self.phase_ms(phase)?.value)));
        measured.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns the medians over one frame from each run. `frames` gives that frame for each run, and the result takes
    /// its number from the run `shown`.
    pub(crate) fn across(case: &Case, frames: &[usize], shown: usize) -> Self {
        let chosen = || case.runs().iter().zip(frames).map(|(run, frame)| &run.frames[*frame]);
        let frame_ms = median_estimate(chosen().map(|frame| frame.frame_ms).collect());
        Self {
            frame: frames[shown],
            frame_ms: frame_ms.unwrap_or(Estimate { value: 0.0, interval: None }),
            added_ms: None,
            phases_ms: Phase::ALL.map(|phase| median_estimate(chosen().filter_map(|it| it.phase_ms(phase)).collect())),
        }
    }
}

/// A frame in which something broke.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Break {
    /// The number of pieces that the frame spawned.
    pub pieces: u64,
    /// The depth of the frame's deepest break.
    pub depth: u32,
    /// The frame's cost.
    pub cost: FrameCost,
}

impl Break {
    pub(crate) fn of(frame: &BreakFrame, cost: FrameCost) -> Self {
        Self {
            pieces: frame.pieces(),
            depth: frame.breaks.iter().filter_map(|event| event.depth).max().unwrap_or_default(),
            cost,
        }
    }

    /// Returns the medians over each run's first break, whichever frame that fell in. Returns `None` unless something
    /// broke in every run.
    pub(crate) fn first_of_each_run(case: &Case, shown: usize) -> Option<Self> {
        let frames: Vec<usize> = case.runs().iter().map(Run::impact_frame).collect::<Option<_>>()?;
        let first = BreakFrame::latest(&case.runs()[shown].events, frames[shown])?;
        Some(Self::of(&first, FrameCost::across(case, &frames, shown)))
    }
}
