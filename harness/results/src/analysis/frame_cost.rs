//! The cost of one frame across a case's runs.

use crate::analysis::stats::{Estimate, median_estimate};
use crate::{BreakFrame, Case, Phase, Run};

/// What one frame of the median timeline costs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameCost {
    /// Its number.
    pub frame: usize,
    /// The whole frame.
    pub frame_ms: Estimate,
    /// That, less the quiet frame; absent without a break, or a frame before it. For the worst frame it is
    /// cross-validated, and can be less.
    pub added_ms: Option<Estimate>,
    pub(crate) phases_ms: [Option<Estimate>; 5],
}

impl FrameCost {
    /// One phase, if it was measured.
    pub fn phase_ms(&self, phase: Phase) -> Option<Estimate> {
        self.phases_ms[phase as usize]
    }

    /// The phase that takes longest, with its time. A capture has none.
    pub fn largest_phase(&self) -> Option<(Phase, f64)> {
        let measured = Phase::ALL.into_iter().filter_map(|phase| Some((phase, self.phase_ms(phase)?.value)));
        measured.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The medians of one frame from each run, under the number that it has in the run `shown`.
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
    /// The pieces that it spawned.
    pub pieces: u64,
    /// The depth of its deepest break.
    pub depth: u32,
    /// Its cost.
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

    /// Each run's first, wherever it fell. Absent unless something broke in every run.
    pub(crate) fn first_of_each_run(case: &Case, shown: usize) -> Option<Self> {
        let frames: Vec<usize> = case.runs().iter().map(Run::impact_frame).collect::<Option<_>>()?;
        let first = BreakFrame::latest(&case.runs()[shown].events, frames[shown])?;
        Some(Self::of(&first, FrameCost::across(case, &frames, shown)))
    }
}
