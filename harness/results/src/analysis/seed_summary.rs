//! One case under one seed, reduced to the few figures that a comparison of many folders has to keep.

use crate::analysis::stats::median;
use crate::format::rows::MS_DECIMALS;
use crate::format::sheet::number_cell;
use crate::{CaseId, FrameCost, Outcome, Phase, Summary, Verdict};

pub(crate) const SEED_SUMMARY_COLUMNS: [&str; 15] = [
    "seed",
    "runs",
    "verdict",
    "worst_frame",
    "worst_ms",
    "worst_low_ms",
    "worst_high_ms",
    "added_ms",
    "script_ms",
    "physics_ms",
    "render_ms",
    "gpu_ms",
    "other_ms",
    "peak_bodies",
    "peak_memory_mb",
];

/// The verdict and the worst frame of one case, under one seed.
#[derive(Debug, Clone, PartialEq)]
pub struct SeedSummary {
    /// The names of the scene, method and profile.
    pub id: CaseId,
    /// The seed of the runs.
    pub seed: u64,
    /// The number of finished runs.
    pub runs: usize,
    /// The verdict against the profile's target.
    pub verdict: Verdict,
    /// The slowest frame of the median timeline.
    pub worst: FrameCost,
    /// The worst frame's share of the budget, or its added time's share of the headroom if that is more.
    pub load: f64,
    /// The worst frame's longest phase. If the headroom is the tighter limit, it is the phase that adds most time.
    pub heaviest_phase: Phase,
    /// The most dynamic bodies in a frame.
    pub peak_bodies: Option<f64>,
    /// The median of the runs' peak memory.
    pub peak_memory_mb: Option<f64>,
    /// The hash of the state that the first run ended in.
    pub state_hash: String,
}

impl SeedSummary {
    /// Judges the runs of one seed.
    pub fn of(summary: &Summary, seed: u64) -> Self {
        let (case, worst) = (summary.case, summary.worst);
        let of_budget = worst.frame_ms.value / case.profile.budget_ms();
        let of_headroom = worst.added_ms.zip(case.profile.headroom_ms).map_or(0.0, |(added, ms)| added.value / ms);
        let quiet_frames = if of_headroom > of_budget { case.quiet_frames() } else { 0 };
        let weight = |phase: &Phase| {
            let quiet = summary.timeline[..quiet_frames].iter().filter_map(|frame| frame.phase_ms(*phase));
            worst.phase_ms(*phase).map_or(f64::MIN, |ms| ms.value - median(quiet.collect()).unwrap_or_default())
        };
        let heaviest_phase = Phase::ALL.into_iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
        Self {
            id: case.id.clone(),
            seed,
            runs: case.runs().len(),
            verdict: Verdict::of(summary),
            worst,
            load: of_budget.max(of_headroom),
            heaviest_phase: heaviest_phase.unwrap_or(Phase::Other),
            peak_bodies: summary.peak_bodies(),
            peak_memory_mb: case.median_of_runs(|run| run.facts.peak_memory_mb),
            state_hash: case.runs()[0].facts.state_hash.clone(),
        }
    }

    /// Returns the overall outcome of the verdict.
    pub fn outcome(&self) -> Outcome {
        self.verdict.outcome()
    }

    /// Returns whether the outcome is borderline while the median is within the limit, so that more runs could show
    /// that it holds.
    pub fn may_hold(&self) -> bool {
        self.outcome() == Outcome::Borderline && self.load <= 1.0
    }

    /// Returns the summary with the worst outcome. The greatest `load`, the share of the budget or headroom that is
    /// used, breaks a tie.
    pub fn worst_of<'a>(seed_summaries: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        seed_summaries.into_iter().max_by(|a, b| a.outcome().cmp(&b.outcome()).then(a.load.total_cmp(&b.load)))
    }

    /// Returns the CSV cells for [`SEED_SUMMARY_COLUMNS`].
    pub(crate) fn cells(&self) -> Vec<String> {
        let FrameCost { frame, frame_ms, added_ms, .. } = self.worst;
        let (low, high) = frame_ms.interval.unzip();
        let whole_ms = [Some(frame_ms.value), low, high, added_ms.map(|added| added.value)];
        let phases_ms = Phase::ALL.map(|phase| self.worst.phase_ms(phase).map(|ms| ms.value));
        let mut cells =
            vec![self.seed.to_string(), self.runs.to_string(), self.outcome().name().into(), frame.to_string()];
        cells.extend(whole_ms.into_iter().chain(phases_ms).map(|ms| number_cell(ms, MS_DECIMALS)));
        cells.extend([number_cell(self.peak_bodies, 0), number_cell(self.peak_memory_mb, 1)]);
        cells
    }
}
