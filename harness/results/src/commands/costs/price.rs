//! What one prop costs under one method, profile and piece count: a row of costs.csv.

use super::crowd::most_at_once;
use crate::analysis::stats::{Estimate, median};
use crate::format::rows::MS_DECIMALS;
use crate::format::sheet::{number_cell, text_cell};
use crate::{Case, Figure, FrameCost, Outcome, Phase, Ratios, Results, RunFacts, SeedSummary, Summary, Verdict};

#[rustfmt::skip]
pub(super) const COLUMNS: [&str; 39] = [
    "asset", "method", "profile", "pieces_asked", "verdict", "added_ms", "added_low_ms", "added_high_ms", "worst_ms",
    "in_one_frame", "impact_frame_ms", "impact_script_ms", "impact_physics_ms", "impact_render_ms", "impact_gpu_ms",
    "impact_other_ms", "baseline", "impact_ratio", "impact_ratio_low", "impact_ratio_high", "script_ratio",
    "script_ratio_low", "script_ratio_high", "triangles", "pieces", "hulls", "collider_fit", "load_ms", "prepare_ms",
    "prepared_kb", "peak_memory_mb", "budget_ms", "headroom_ms", "runs", "seed", "label",
    "worst_ratio", "worst_ratio_low", "worst_ratio_high",
];

/// One row of costs.csv. If there are several seeds, it holds the figures of the worst.
#[derive(Debug, Clone, PartialEq)]
pub struct Price {
    /// The case's names, verdict and worst frame.
    pub seed_summary: SeedSummary,
    /// Whether the method is runtime fracture, and not a swap of pre-fractured pieces.
    pub fractures_at_hit: bool,
    /// Whether other processes kept the machine busy during the runs, whatever the verdict.
    pub is_disturbed: bool,
    /// The scene's `fracture.pieces`.
    pub pieces_asked: Option<u64>,
    /// The number of pieces that the impact frame spawned.
    pub pieces: Option<u64>,
    /// The cost of the impact frame.
    pub impact: Option<FrameCost>,
    /// The phase that grows most from the quiet frame to the worst frame, and its growth in milliseconds.
    pub growth: Option<(Phase, f64)>,
    /// An estimate of how many copies can break in one frame within the budget and the headroom.
    pub in_one_frame: Option<u32>,
    /// The baseline method of the ratios, or `None` for the baseline itself.
    pub baseline: Option<String>,
    /// The ratio of this method's worst frame to the baseline's.
    pub worst_ratio: Option<Estimate>,
    /// The ratio of this method's impact frame to the baseline's.
    pub impact_ratio: Option<Estimate>,
    /// The ratio of the impact frame's script phase to the baseline's.
    pub script_ratio: Option<Estimate>,
    /// The first run's facts, with the load times replaced by their medians across runs.
    pub facts: RunFacts,
    /// The profile's frame budget.
    pub budget_ms: f64,
    /// The time that the profile lets destruction add to a frame.
    pub headroom_ms: Option<f64>,
    label: String,
}

/// Returns the cases that have no missing run.
fn whole_cases(results: &Results) -> impl Iterator<Item = &Case> {
    results.cases.iter().filter(|case| results.manifest.missing.iter().all(|missing| missing.id.case != case.id))
}

/// Returns whether a case failed to hold on a machine that was too busy for that to count.
pub(super) fn lacks_verdict(case: &Case) -> bool {
    Verdict::of(&Summary::of(case)).outcome() == Outcome::Disturbed
}

/// Returns the methods for which a crowd of copies must be measured: those for which one break fits under some profile.
pub fn methods_to_crowd(alone: &Results) -> Vec<String> {
    let prices = Price::all_in(alone, None).into_iter().filter(Price::has_room);
    prices.map(|price| price.seed_summary.id.method).collect()
}

impl Price {
    pub(super) fn all_in(alone: &Results, crowd: Option<&Results>) -> Vec<Self> {
        let ratios = Ratios::among(whole_cases(alone));
        let asset = alone.manifest.scenes.iter().flat_map(|scene| scene.breakables()).next();
        let price = |case: &Case| {
            let summary = Summary::of(case);
            let ratios = ratios.iter().find(|ratios| ratios.case.id == case.id);
            let median_of = |fact: fn(&RunFacts) -> f64| case.median_of_runs(|run| Some(fact(&run.facts)));
            let price = Self {
                seed_summary: SeedSummary::of(&summary, alone.manifest.seed),
                fractures_at_hit: case.method.fractures_at_hit,
                is_disturbed: case.is_disturbed(),
                pieces_asked: asset.and_then(|asset| asset.pieces()),
                pieces: summary.breaks.first().map(|first| first.pieces),
                impact: summary.impact().copied(),
                growth: growth(&summary),
                in_one_frame: None,
                baseline: ratios.map(|ratios| ratios.baseline.id.method.clone()),
                worst_ratio: ratios.and_then(|ratios| ratios.get(Figure::WorstFrame)),
                impact_ratio: ratios.and_then(|ratios| ratios.get(Figure::ImpactFrame)),
                script_ratio: ratios.and_then(|ratios| ratios.get(Figure::ImpactScript)),
                facts: RunFacts {
                    load_ms: median_of(|facts| facts.load_ms).unwrap_or_default(),
                    prepare_ms: median_of(|facts| facts.prepare_ms).unwrap_or_default(),
                    ..case.runs()[0].facts.clone()
                },
                budget_ms: case.profile.budget_ms(),
                headroom_ms: case.profile.headroom_ms,
                label: alone.manifest.label.clone(),
            };
            let in_one_frame = if price.has_room() {
                crowd.and_then(|crowd| {
                    let copies = crowd.manifest.scenes.first()?.breakables().next()?.copies();
                    let crowd = whole_cases(crowd).find(|other| other.id == case.id && !lacks_verdict(other))?;
                    most_at_once(&summary, crowd, copies)
                })
            } else {
                (price.is_measured() && !lacks_verdict(case)).then_some(0)
            };
            Self { in_one_frame, ..price }
        };
        whole_cases(alone).map(price).collect()
    }

    /// Returns whether something broke and its cost was measured. A GPU method is not measured if nothing is drawn.
    pub fn is_measured(&self) -> bool {
        self.impact.is_some() && self.seed_summary.outcome() != Outcome::Unmeasured
    }

    fn has_room(&self) -> bool {
        self.is_measured() && self.seed_summary.load <= 1.0
    }

    /// Returns the ratio of this price's worst frame to that of `other`, if `other` is its baseline.
    pub(super) fn worst_ratio_to(&self, other: &Self) -> Option<Estimate> {
        self.worst_ratio.filter(|_| self.baseline.as_ref() == Some(&other.seed_summary.id.method))
    }

    /// Returns the memory of everything that is prepared at load.
    pub fn prepared_kb(&self) -> f64 {
        self.facts.prepared_mesh_kb + self.facts.prepared_kb.unwrap_or_default()
    }

    /// Combines the seeds' prices into the worst seed's price, with the smallest `in_one_frame` of any seed.
    pub(super) fn worst_of(seeds: &[&Self]) -> Option<Self> {
        let seed = SeedSummary::worst_of(seeds.iter().map(|price| &price.seed_summary))?.seed;
        let worst = seeds.iter().find(|price| price.seed_summary.seed == seed)?;
        let counts = || seeds.iter().map(|price| price.in_one_frame);
        // One unknown count makes the minimum unknown, unless another count is zero.
        let in_one_frame = counts().find(|count| *count == Some(0)).or(counts().min()).flatten();
        Some(Self { in_one_frame, ..(*worst).clone() })
    }

    /// Returns the CSV cells for [`COLUMNS`].
    pub(super) fn cells(&self, asset: &str, triangles: Option<u32>) -> Vec<String> {
        let Self { seed_summary, facts, .. } = self;
        let count = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();
        let text = |text: &Option<String>| text_cell(text.as_deref().unwrap_or_default());
        let measured = |value: Option<f64>| number_cell(value.filter(|_| self.is_measured()), MS_DECIMALS);
        let with_ends = |estimate: Option<Estimate>| {
            let (low, high) = estimate.and_then(|estimate| estimate.interval).unzip();
            [estimate.map(|estimate| estimate.value), low, high].map(measured)
        };
        let verdict = if self.is_measured() { seed_summary.outcome() } else { Outcome::Unmeasured };

        let mut cells = Vec::from([asset, &seed_summary.id.method, &seed_summary.id.profile].map(text_cell));
        cells.extend([count(self.pieces_asked), verdict.name().into()]);
        cells.extend(with_ends(seed_summary.worst.added_ms));
        cells.extend([measured(Some(seed_summary.worst.frame_ms.value)), count(self.in_one_frame.map(u64::from))]);
        cells.push(measured(self.impact.map(|impact| impact.frame_ms.value)));
        cells
            .extend(Phase::ALL.map(|phase| measured(self.impact.and_then(|it| it.phase_ms(phase)).map(|ms| ms.value))));
        cells.push(text(&self.baseline));
        cells.extend([self.impact_ratio, self.script_ratio].into_iter().flat_map(with_ends));
        cells.extend([triangles.map(u64::from), self.pieces, facts.hulls.map(u64::from)].map(count));
        cells.push(text(&facts.collider_fit));
        cells.extend([facts.load_ms, facts.prepare_ms].map(|ms| number_cell(Some(ms), MS_DECIMALS)));
        cells.extend([Some(self.prepared_kb()), seed_summary.peak_memory_mb].map(|size| number_cell(size, 1)));
        cells.extend([Some(self.budget_ms), self.headroom_ms].map(|ms| number_cell(ms, MS_DECIMALS)));
        cells.extend([seed_summary.runs.to_string(), seed_summary.seed.to_string(), text_cell(&self.label)]);
        cells.extend(with_ends(self.worst_ratio));
        cells
    }
}

fn growth(summary: &Summary) -> Option<(Phase, f64)> {
    let quiet = &summary.timeline[..summary.case.quiet_frames()];
    let added = Phase::ALL.into_iter().filter_map(|phase| {
        let quiet_ms = median(quiet.iter().filter_map(|frame| frame.phase_ms(phase)).collect())?;
        Some((phase, summary.worst.phase_ms(phase)?.value - quiet_ms))
    });
    added.max_by(|a, b| a.1.total_cmp(&b.1))
}
