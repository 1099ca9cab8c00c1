//! Judges a candidate's counts of instructions against a baseline's.
//!
//! If both sides end in the same state, they did the same work, and one run of each settles the matter. If not, the
//! pieces fell another way, which moves the counts by chance. Each seed is then one sample of the change.

use serde::Serialize;

use super::functions::{CountedFrames, has_symbols, largest_rises};
use super::pairing::{Partners, pair_breaks};
use super::{CaseComparison, Comparison, Judgement, MIN_RUNS, Metric, MetricSpan, Quantity, RelativeChange, Rule};
use super::{has_budgets, likeness, work};
use crate::{BreakFrame, CaseId, CountedRun, Counts, Difference, DifferenceKind};

/// The unit of a counted metric.
pub const MILLION_INSTRUCTIONS: &str = "million instructions";
/// The numbers of seeds after which a gate applies the rule. It stops at the last, and checks once when its time is up.
pub const SEED_CHECKS: [usize; 5] = [MIN_RUNS, 8, 12, 20, 30];

/// The least rise in instructions that counts in a single frame: under a microsecond of work. A hash table's random
/// seed alone can add a few hundred instructions.
const FRAME_FLOOR: f64 = 1000.0;
/// The rise over a run, beyond the threshold, that pieces falling another way cannot explain. Such a rise is a
/// regression even if there are too few seeds for an interval.
const RUN_BEYOND_CHANCE_PERCENT: f64 = 50.0;
/// As [`RUN_BEYOND_CHANCE_PERCENT`], for a single frame, which varies more than a run does.
const FRAME_BEYOND_CHANCE_PERCENT: f64 = 100.0;

/// The seeds over which a case was judged because the two sides end in different states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct SeedSamples {
    /// The number of seeds that both sides were counted with.
    pub seeds: usize,
    /// The number of seeds that made the pieces fall in a new way. In a scene with no random pattern, only the first
    /// does.
    pub distinct: usize,
}

/// Returns the differences that make two sides' counts incomparable: those of the build and the processor's features.
pub fn unlike_counts(baseline: &Counts, candidate: &Counts) -> Vec<String> {
    let prevents_comparison = |it: &&Difference| matches!(it.kind, DifferenceKind::Build | DifferenceKind::Machine);
    baseline.differences(candidate).iter().filter(prevents_comparison).map(ToString::to_string).collect()
}

/// The frames over which one metric is counted: the baseline's and the candidate's, for each seed.
struct CountSamples<'a> {
    quantity: Quantity,
    span: MetricSpan,
    cause: Option<String>,
    pairs: Vec<[CountedFrames<'a>; 2]>,
}

/// The runs of one case that both sides have, as the baseline's and the candidate's for each seed.
struct SeedPairs<'a> {
    pairs: Vec<[&'a CountedRun; 2]>,
    over_seeds: Option<SeedSamples>,
}

impl Comparison {
    /// Compares the counts of every case and seed that the two sides have in common. Returns `None` if there is none.
    pub fn of_counts(baseline: &Counts, candidate: &Counts, rule: Rule) -> Option<Self> {
        let ids = |side: &Counts| side.first_runs().map(|run| run.case.clone()).collect::<Vec<_>>();
        let (baseline_ids, candidate_ids) = (ids(baseline), ids(candidate));
        let all_seeds: Vec<SeedPairs> =
            candidate_ids.iter().filter_map(|id| SeedPairs::of(baseline, candidate, id)).collect();
        let samples: Vec<Vec<CountSamples>> = all_seeds.iter().map(SeedPairs::samples).collect();
        let risks = rule.risks(samples.iter().map(Vec::len).sum());
        let cases = all_seeds.iter().zip(samples).map(|(seeds, samples)| seeds.judge(samples, rule, risks));

        let warnings = [
            likeness::difference_warnings(baseline.differences(candidate)),
            likeness::unmatched(&baseline_ids, &candidate_ids),
            likeness::stored_warnings(&baseline.manifest, &candidate.manifest),
        ];
        let mut comparison = Self {
            verdict: Judgement::Inconclusive,
            obstacles: likeness::unfinished_sides(&baseline.manifest, &candidate.manifest),
            baseline: baseline.manifest.label.clone(),
            candidate: candidate.manifest.label.clone(),
            lockstep: false,
            counted: true,
            has_unchecked_budgets: has_budgets(&candidate.manifest),
            rule,
            cases: cases.collect(),
            budgets: Vec::new(),
            changes: likeness::changed_inputs(&baseline.manifest, &candidate.manifest),
            warnings: warnings.concat(),
        };
        comparison.judge();
        (!comparison.cases.is_empty()).then_some(comparison)
    }
}

impl<'a> SeedPairs<'a> {
    fn of(baseline: &'a Counts, candidate: &'a Counts, case: &'a CaseId) -> Option<Self> {
        let with_twin = |run: &'a CountedRun| Some([baseline.runs_of(case).find(|twin| twin.seed == run.seed)?, run]);
        let all: Vec<[&CountedRun; 2]> = candidate.runs_of(case).filter_map(with_twin).collect();
        let hashes = |pair: &[&'a CountedRun; 2]| pair.map(|run| &run.work.state_hash);
        let seeds = all.len();
        if all.iter().map(hashes).all(|[before, after]| before == after) {
            return (seeds > 0).then_some(Self { pairs: all, over_seeds: None });
        }
        // A seed that ends in the same state as an earlier one is no new sample, and would narrow the interval to
        // nothing.
        let mut pairs = Vec::new();
        for pair in all {
            if !pairs.iter().any(|earlier| hashes(earlier) == hashes(&pair)) {
                pairs.push(pair);
            }
        }
        Some(Self { over_seeds: Some(SeedSamples { seeds, distinct: pairs.len() }), pairs })
    }

    /// Returns the samples of every quantity: over the run, in each frame with a break, and in its worst frame.
    fn samples(&self) -> Vec<CountSamples<'a>> {
        let at = |frame: &dyn Fn(&CountedRun) -> Option<usize>| {
            self.pairs.iter().map(|pair| pair.map(|run| CountedFrames { run, frame: frame(run) })).collect()
        };
        let whole_run = |quantity| CountSamples { quantity, span: MetricSpan::Run, cause: None, pairs: at(&|_| None) };
        let worst = |quantity: Quantity| {
            let pairs = at(&|run| Some(quantity.worst_among(&run.frames)));
            CountSamples { quantity, span: MetricSpan::WorstFrame, cause: None, pairs }
        };
        let mut samples = Vec::from(Quantity::COUNTS.map(whole_run));

        let partners: Vec<_> =
            self.pairs.iter().map(|[before, after]| pair_breaks(&before.events, &after.events)).collect();
        for first in &partners[0] {
            let in_seed = |(runs, partners): (&[&'a CountedRun; 2], &Vec<Partners>)| {
                let same = partners.iter().find(|partner| partner.cause == first.cause)?;
                Some([0, 1].map(|side| CountedFrames { run: runs[side], frame: Some(same.frames[side]) }))
            };
            let pairs: Vec<_> = self.pairs.iter().zip(&partners).filter_map(in_seed).collect();
            // A break that few seeds have could never get an interval. It is judged through the run and the worst
            // frame.
            if self.over_seeds.is_none() || pairs.len() >= self.pairs.len().min(MIN_RUNS) {
                let (span, cause) = (MetricSpan::Break { number: first.number }, &first.cause);
                let of = |quantity| CountSamples { quantity, span, cause: cause.clone(), pairs: pairs.clone() };
                samples.extend(Quantity::COUNTS.map(of));
            }
        }
        samples.extend(Quantity::COUNTS.map(worst));
        samples
    }

    fn judge(&self, samples: Vec<CountSamples>, rule: Rule, risks: (f64, f64)) -> CaseComparison {
        let [baseline, candidate] = self.pairs[0];
        let paired =
            samples.iter().filter(|it| matches!(it.span, MetricSpan::Break { .. })).count() / Quantity::COUNTS.len();
        let fell_otherwise = |pair: &&[&CountedRun; 2]| pair[0].work.state_hash != pair[1].work.state_hash;
        let shown = self.pairs.iter().find(fell_otherwise).unwrap_or(&self.pairs[0]);
        let lacks_symbols = !has_symbols(baseline) || !has_symbols(candidate);
        let judge = |samples: CountSamples| {
            let mut metric = samples.judge(rule, self.over_seeds.map(|_| risks));
            if metric.judgement != Judgement::Passed && !lacks_symbols {
                metric.functions = largest_rises(&samples.pairs, samples.quantity);
            }
            metric
        };
        CaseComparison {
            id: candidate.case.clone(),
            baseline_runs: self.pairs.len(),
            candidate_runs: self.pairs.len(),
            metrics: samples.into_iter().map(judge).collect(),
            unpaired_breaks: [baseline, candidate].map(|run| BreakFrame::all(&run.events).len() - paired),
            work: work::side_by_side(&shown[0].work, &shown[1].work),
            over_seeds: self.over_seeds,
            lacks_symbols,
        }
    }
}

impl CountSamples<'_> {
    /// Judges the metric by an interval with these `risks`, or by its exact change if `risks` is `None`.
    fn judge(&self, rule: Rule, risks: Option<(f64, f64)>) -> Metric {
        let [before, after] =
            [0, 1].map(|side| self.pairs.iter().map(|pair| pair[side].instructions(self.quantity)).collect::<Vec<_>>());
        let [baseline, candidate] = [&before, &after].map(|counts| counts.iter().sum::<f64>() / counts.len() as f64);
        let (threshold, floor, beyond_chance) = match self.span {
            MetricSpan::Run => (rule.threshold_percent, 0.0, RUN_BEYOND_CHANCE_PERCENT),
            _ => (rule.frame_threshold_percent, FRAME_FLOOR, FRAME_BEYOND_CHANCE_PERCENT),
        };
        let is_over = |percent: f64, limit: f64| percent > limit && baseline * percent / 100.0 > floor;
        let change = match risks {
            Some(risks) => RelativeChange::of_untrimmed_pairs(&before, &after, risks),
            None => {
                RelativeChange { percent: 100.0 * (candidate - baseline) / baseline.max(1.0), interval_percent: None }
            }
        };
        let judgement = match (risks, change.interval_percent) {
            (None, _) if is_over(change.percent, threshold) => Judgement::Regressed,
            (None, _) => Judgement::Passed,
            (_, None) if is_over(change.percent, threshold + beyond_chance) => Judgement::Regressed,
            _ => change.judge_interval(threshold, is_over),
        };
        let CountedFrames { run, frame } = self.pairs[0][1];
        Metric {
            quantity: self.quantity,
            span: self.span,
            cause: self.cause.clone(),
            frames: frame.map_or((0, run.frames.len() - 1), |frame| (frame, frame)),
            unit: MILLION_INSTRUCTIONS,
            baseline: baseline / 1e6,
            candidate: candidate / 1e6,
            change,
            judgement,
            functions: Vec::new(),
        }
    }
}
