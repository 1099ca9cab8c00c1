//! Judges a candidate's results against a baseline's. docs/gate.md gives the rule and its reasons.

mod budgets;
mod change;
mod likeness;
mod metrics;
mod rule;
mod work;

use serde::Serialize;

pub use budgets::{BudgetCheck, check_budgets, has_budgets};
pub use change::Change;
pub use likeness::{unlike_conditions, unmatched};
pub use metrics::{Metric, Quantity, Span};
// The first release's example `gate_lab` has this name, and scripts/check-release builds it.
#[doc(hidden)]
pub use rule::INTERIM_CHECKS as LOOKS;
pub use rule::{INTERIM_CHECKS, Judgement, MIN_RUNS, Rule};
pub use work::WorkCount;

use crate::{Case, CaseId, Difference, Results};
use metrics::Samples;

/// A whole verdict, with its evidence.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The worst judgement of any metric or budget.
    pub verdict: Judgement,
    /// Why it cannot pass, whatever the metrics say.
    pub obstacles: Vec<String>,
    /// What the baseline was.
    pub baseline: String,
    /// What the candidate was.
    pub candidate: String,
    /// Whether the times come from lockstep, which inflates them. Their ratios are sound.
    pub lockstep: bool,
    /// The thresholds.
    pub rule: Rule,
    /// Each case that both sides have.
    pub cases: Vec<CaseComparison>,
    /// The candidate against the budgets that its scenes and profiles state.
    pub budgets: Vec<BudgetCheck>,
    /// The files and keys of scenes and profiles that differ between the sides.
    pub changes: Vec<Difference>,
    /// What was not measured, not alike, or disturbed.
    pub warnings: Vec<String>,
}

/// One scene, method and profile on both sides.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CaseComparison {
    /// Its names.
    #[serde(flatten)]
    pub id: CaseId,
    /// The baseline's runs.
    pub baseline_runs: usize,
    /// The candidate's runs.
    pub candidate_runs: usize,
    /// Its times and its memory.
    pub metrics: Vec<Metric>,
    /// Its counts of work and its state hash. They are shown, and not judged.
    pub work: Vec<WorkCount>,
}

impl Comparison {
    /// Compares every case that the two have in common. `None` if there is none.
    pub fn of(baseline: &Results, candidate: &Results, rule: Rule) -> Option<Self> {
        let twin = |case: &Case| baseline.cases.iter().find(|other| other.id == case.id);
        let pairs: Vec<(&Case, &Case)> = candidate.cases.iter().filter_map(|case| Some((twin(case)?, case))).collect();
        let is_deterministic = [baseline, candidate].iter().all(|side| side.manifest.source().is_deterministic());
        // One job measured both, so run N of each side met the same moment.
        let is_one_job = is_deterministic && baseline.manifest.started == candidate.manifest.started;
        let mut samples: Vec<Vec<Samples>> =
            pairs.iter().map(|(baseline, candidate)| metrics::sample(baseline, candidate, is_deterministic)).collect();
        // A wait and a pair of timestamps are different measures, and the whole frame holds one of them.
        let has_stamps = |side: &Results| side.manifest.adapter.as_ref().is_some_and(|adapter| adapter.timestamps);
        if has_stamps(baseline) != has_stamps(candidate) {
            samples
                .iter_mut()
                .for_each(|all| all.retain(|it| ![Quantity::Gpu, Quantity::Frame].contains(&it.quantity)));
        }
        let metric_count = samples.iter().map(Vec::len).sum();

        let cases = pairs.iter().zip(samples).map(|((baseline, candidate), samples)| CaseComparison {
            id: candidate.id.clone(),
            baseline_runs: baseline.runs().len(),
            candidate_runs: candidate.runs().len(),
            metrics: samples.into_iter().map(|samples| rule.judge(samples, is_one_job, metric_count)).collect(),
            work: work::counts(baseline, candidate),
        });
        let cases: Vec<CaseComparison> = cases.collect();
        let mut comparison = Self {
            verdict: Judgement::Inconclusive,
            obstacles: likeness::obstacles(baseline, candidate, &cases),
            baseline: baseline.manifest.label.clone(),
            candidate: candidate.manifest.label.clone(),
            lockstep: candidate.manifest.lockstep,
            rule,
            cases,
            budgets: Vec::new(),
            changes: likeness::changed_inputs(&baseline.manifest, &candidate.manifest),
            warnings: likeness::warnings(baseline, candidate, is_one_job),
        };
        comparison.judge();
        (!comparison.cases.is_empty()).then_some(comparison)
    }

    /// Lets the candidate's budgets have their say in the verdict.
    pub fn add_budgets(&mut self, budgets: Vec<BudgetCheck>) {
        self.budgets.extend(budgets);
        self.judge();
    }

    /// Whether a gate can stop. A regression of whole frames alone goes on while the phase that grew most is in doubt,
    /// so that the verdict can name it.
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
        let metrics = self.cases.iter().flat_map(|case| &case.metrics).filter(|metric| metric.has_a_say());
        let judgements =
            metrics.map(|metric| metric.judgement).chain(self.budgets.iter().map(|budget| budget.judgement));
        let best = if self.obstacles.is_empty() { Judgement::Passed } else { Judgement::Inconclusive };
        self.verdict = judgements.fold(best, Ord::max);
    }
}
