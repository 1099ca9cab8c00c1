//! Decides whether a case holds its profile's target.

use crate::analysis::stats::Estimate;
use crate::{Phase, Summary};

/// The result of comparing a figure with a limit, ordered from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The whole interval is within the limit.
    Holds,
    /// The interval spans the limit.
    Borderline,
    /// The method was not shown to hold, and the machine was so busy that other processes may be the cause.
    Disturbed,
    /// The whole interval is over the limit.
    Misses,
    /// The cost lies on the GPU, and nothing was drawn.
    Unmeasured,
}

impl Outcome {
    /// Returns the outcome's name in a CSV file.
    pub fn name(self) -> &'static str {
        ["holds", "borderline", "disturbed", "misses", "not measured"][self as usize]
    }

    pub(crate) fn of(estimate: Estimate, limit: f64) -> Self {
        match (estimate.low() > limit, estimate.high() > limit) {
            (true, _) => Self::Misses,
            (false, true) => Self::Borderline,
            (false, false) => Self::Holds,
        }
    }
}

/// The bottleneck: the processor that takes longer in the worst frame. A game overlaps CPU and GPU work, so the slower
/// one sets its frame rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bottleneck {
    /// Script, physics, render and other.
    Cpu,
    /// The wait for the GPU.
    Gpu,
}

/// The judgement of a case against its profile's target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verdict {
    /// The outcome of the worst frame against the frame budget.
    pub budget: Outcome,
    /// The outcome of the added time against the headroom, if the profile sets one. It is borderline if there is no
    /// quiet frame to measure from.
    pub headroom: Option<Outcome>,
    /// The bottleneck, or `None` if the GPU was not measured.
    pub limit: Option<Bottleneck>,
}

impl Verdict {
    /// Judges a case.
    pub fn of(summary: &Summary) -> Self {
        if summary.case.is_unmeasured() {
            return Self { budget: Outcome::Unmeasured, headroom: None, limit: None };
        }
        let (profile, worst) = (&summary.case.profile, &summary.worst);
        let against_headroom = |limit| worst.added_ms.map_or(Outcome::Borderline, |added| Outcome::of(added, limit));
        let side =
            |gpu: Estimate| if 2.0 * gpu.value > worst.frame_ms.value { Bottleneck::Gpu } else { Bottleneck::Cpu };
        // Other processes only ever add time, so a case that holds in spite of them does hold.
        let trusted = |outcome| match outcome {
            Outcome::Borderline | Outcome::Misses if summary.case.is_disturbed() => Outcome::Disturbed,
            _ => outcome,
        };
        Self {
            budget: trusted(Outcome::of(worst.frame_ms, profile.budget_ms())),
            headroom: profile.headroom_ms.map(against_headroom).map(trusted),
            limit: worst.phase_ms(Phase::Gpu).map(side),
        }
    }

    /// Returns the worse of the budget's and the headroom's outcomes.
    pub fn outcome(self) -> Outcome {
        self.headroom.map_or(self.budget, |headroom| headroom.max(self.budget))
    }
}
