//! Judges a candidate's results against a baseline's. docs/gate.md gives the rule and its reasons.

mod budgets;
mod change;
mod counted;
mod functions;
mod judgement;
mod likeness;
mod metrics;
mod pairing;
mod quantity;
mod rule;
mod work;

use serde::Serialize;

pub use budgets::{BudgetCheck, check_budgets, has_budgets};
pub use change::{MIN_RUNS, RelativeChange};
pub use counted::{MILLION_INSTRUCTIONS, SEED_CHECKS, SeedSamples, unlike_counts};
pub use functions::{FunctionRise, Owner};
pub use judgement::Judgement;
pub use likeness::{Obstacle, unlike_conditions, unmatched};
pub use metrics::{Metric, MetricSpan};
pub use quantity::Quantity;
pub use rule::{INTERIM_CHECKS, Rule};

use crate::{BreakFrame, Case, CaseId, Difference, Results, Warning, Work};
use metrics::Samples;
use pairing::pair_breaks;
use work::WorkCount;

/// The verdict of a comparison, with its evidence. The obstacles and the warnings are not serialised: the report crate
/// adds them to the JSON as sentences.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The worst judgement of any metric or budget.
    pub verdict: Judgement,
    /// The reasons why the comparison cannot pass, whatever the metrics say.
    #[serde(skip)]
    pub obstacles: Vec<Obstacle>,
    /// A description of the baseline.
    pub baseline: String,
    /// A description of the candidate.
    pub candidate: String,
    /// Whether the times come from lockstep, which inflates them. Their ratios are sound.
    pub lockstep: bool,
    /// Whether instructions were counted, in place of times.
    pub counted: bool,
    /// Whether the candidate states budgets, which are times and so were not checked by counting.
    #[serde(skip)]
    pub has_unchecked_budgets: bool,
    /// The thresholds that were applied.
    pub rule: Rule,
    /// The comparison of each case that both sides have.
    pub cases: Vec<CaseComparison>,
    /// The candidate's results against the budgets that its scenes and profiles state.
    pub budgets: Vec<BudgetCheck>,
    /// The files and keys of scenes and profiles that differ between the sides.
    pub changes: Vec<Difference>,
    /// The warnings about what was not measured, was not alike, or was disturbed.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// The comparison of one scene, method and profile.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CaseComparison {
    /// The names of the scene, method and profile.
    #[serde(flatten)]
    pub id: CaseId,
    /// The number of the baseline's runs.
    pub baseline_runs: usize,
    /// The number of the candidate's runs.
    pub candidate_runs: usize,
    /// The judged times and memory.
    pub metrics: Vec<Metric>,
    /// The number of frames with a break that have no match on the other side: in the baseline, and in the candidate.
    /// They are judged only through the worst frame and the whole run.
    pub unpaired_breaks: [usize; 2],
    /// The baseline's and the candidate's amounts of work, such as their numbers of breaks and pieces, and their state
    /// hashes. They are shown, but not judged.
    pub work: Vec<WorkCount>,
    /// The seeds over which a count was judged. It is absent for times, and if both sides end in the same state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_seeds: Option<SeedSamples>,
    /// Whether a counted side had no symbols, so that no function can be named.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_symbols: bool,
}

impl Comparison {
    /// Compares every case that the two sides have in common. Returns `None` if there is no such case.
    pub fn of(baseline: &Results, candidate: &Results, rule: Rule) -> Option<Self> {
        let twin = |case: &Case| baseline.cases.iter().find(|other| other.id == case.id);
        let pairs: Vec<(&Case, &Case)> = candidate.cases.iter().filter_map(|case| Some((twin(case)?, case))).collect();
        let is_deterministic = [baseline, candidate].iter().all(|side| side.manifest.source().is_deterministic());
        // If one job measured both sides, run N of each was made at the same time, so the runs are paired.
        let is_one_job = is_deterministic && baseline.manifest.started == candidate.manifest.started;
        let sample = |&(baseline, candidate): &(&Case, &Case)| {
            let partners = is_deterministic.then(|| pair_breaks(baseline.events(), candidate.events()));
            let unpaired =
                |case: &Case| partners.as_ref().map_or(0, |it| BreakFrame::all(case.events()).len() - it.len());
            (metrics::sample(baseline, candidate, partners.as_deref()), [baseline, candidate].map(unpaired))
        };
        let (mut samples, unpaired): (Vec<Vec<Samples>>, Vec<[usize; 2]>) = pairs.iter().map(sample).unzip();
        // GPU time from timestamps cannot be compared with GPU time from waiting, and the whole frame includes one of
        // the two.
        let has_stamps = |side: &Results| side.manifest.adapter.as_ref().is_some_and(|adapter| adapter.timestamps);
        if has_stamps(baseline) != has_stamps(candidate) {
            samples
                .iter_mut()
                .for_each(|all| all.retain(|it| ![Quantity::Gpu, Quantity::Frame].contains(&it.quantity)));
        }
        let metric_count = samples.iter().map(Vec::len).sum();

        let judge = |samples: Samples, candidate: &Case| {
            let mut metric = rule.judge(samples, is_one_job, metric_count);
            // Within one job, other processes slow both sides alike. Between two jobs, they can look like a regression.
            if !is_one_job && candidate.is_disturbed() && metric.quantity != Quantity::Memory {
                metric.judgement = metric.judgement.min(Judgement::Inconclusive);
            }
            metric
        };
        let cases =
            pairs.iter().zip(samples).zip(unpaired).map(|((&(baseline, candidate), samples), unpaired_breaks)| {
                // A replay does the same work in every run.
                let [before, after] = [baseline, candidate].map(|case| Work::of(&case.runs()[0]));
                CaseComparison {
                    id: candidate.id.clone(),
                    baseline_runs: baseline.runs().len(),
                    candidate_runs: candidate.runs().len(),
                    metrics: samples.into_iter().map(|samples| judge(samples, candidate)).collect(),
                    unpaired_breaks,
                    work: before
                        .zip(after)
                        .map(|(before, after)| work::side_by_side(&before, &after))
                        .unwrap_or_default(),
                    over_seeds: None,
                    lacks_symbols: false,
                }
            });
        let cases: Vec<CaseComparison> = cases.collect();
        let mut comparison = Self {
            verdict: Judgement::Inconclusive,
            obstacles: likeness::obstacles(baseline, candidate, &cases, is_one_job),
            baseline: baseline.manifest.label.clone(),
            candidate: candidate.manifest.label.clone(),
            lockstep: candidate.manifest.lockstep,
            counted: false,
            has_unchecked_budgets: false,
            rule,
            cases,
            budgets: Vec::new(),
            changes: likeness::changed_inputs(&baseline.manifest, &candidate.manifest),
            warnings: likeness::warnings(baseline, candidate, is_one_job),
        };
        comparison.judge();
        (!comparison.cases.is_empty()).then_some(comparison)
    }

    /// Adds the checks of the candidate's budgets, and updates the verdict.
    pub fn add_budgets(&mut self, budgets: Vec<BudgetCheck>) {
        self.budgets.extend(budgets);
        self.judge();
    }

    /// Returns whether a gate can stop measuring. If only whole frames have regressed, the gate goes on while the phase
    /// that grew most is inconclusive, so that the verdict can name that phase.
    pub fn is_clear(&self) -> bool {
        let metrics = || self.cases.iter().flat_map(|case| case.metrics.iter().map(move |metric| (case, metric)));
        let mut regressed = metrics().filter(|(_, metric)| metric.judgement == Judgement::Regressed);
        let lacks_its_phase = |(case, whole): (&CaseComparison, &Metric)| {
            let is_phase = |metric: &&Metric| ![Quantity::Frame, Quantity::Memory].contains(&metric.quantity);
            let phases = case.metrics.iter().filter(is_phase).filter(|phase| phase.span == whole.span);
            let growth = |phase: &Metric| phase.candidate - phase.baseline;
            let suspect = phases.max_by(|a, b| growth(a).total_cmp(&growth(b)));
            whole.quantity == Quantity::Frame && suspect.is_some_and(|it| it.judgement == Judgement::Inconclusive)
        };
        self.verdict == Judgement::Passed || (self.verdict == Judgement::Regressed && !regressed.all(lacks_its_phase))
    }

    fn judge(&mut self) {
        let metrics = self.cases.iter().flat_map(|case| &case.metrics).filter(|metric| metric.affects_verdict());
        let judgements =
            metrics.map(|metric| metric.judgement).chain(self.budgets.iter().map(|budget| budget.judgement));
        let best = if self.obstacles.is_empty() { Judgement::Passed } else { Judgement::Inconclusive };
        self.verdict = judgements.fold(best, Ord::max);
    }
}
