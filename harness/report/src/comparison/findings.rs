//! What a verdict tells people, in the terminal and in Markdown alike.

use shatterbench_results::compare::{CaseComparison, Comparison, Judgement, Metric, MetricSpan, Quantity};

use super::counts::{self, function_lines};
use super::inputs;
use super::wording::{budget_sentence, judgement, metric_sentence, name};
use crate::warnings::{obstacle_texts, warning_texts};
use crate::words::counted;

pub(super) fn headline(comparison: &Comparison) -> String {
    let is_exact = comparison.counted && comparison.cases.iter().all(|case| case.over_seeds.is_none());
    match comparison.verdict {
        Judgement::Passed if is_exact => format!(
            "Passed: no count rose by more than {}% over a run, or {}% in one frame",
            comparison.rule.threshold_percent, comparison.rule.frame_threshold_percent
        ),
        Judgement::Passed if comparison.counted => format!(
            "Passed: no count rose by as much as {}% over a run, or {}% in one frame",
            2.0 * comparison.rule.threshold_percent,
            2.0 * comparison.rule.frame_threshold_percent
        ),
        Judgement::Passed => format!(
            "Passed: nothing is as much as {}% slower over a run, or {}% in one frame",
            2.0 * comparison.rule.threshold_percent,
            2.0 * comparison.rule.frame_threshold_percent
        ),
        Judgement::Inconclusive => "Inconclusive: no regression was shown, and none could be ruled out".into(),
        Judgement::Regressed => "Regressed".into(),
    }
}

/// Returns the first few lines, and then one line that counts the others.
pub(super) fn at_most(most: usize, mut lines: Vec<String>, noun: &str) -> Vec<String> {
    if lines.len() > most {
        let more = lines.drain(most - 1..).count();
        lines.push(format!("and {more} more {noun}"));
    }
    lines
}

/// Returns what led to a verdict other than a pass, and then the changed inputs. Each case gets at most `most` lines of
/// metrics and budgets, and then the functions whose counts rose.
pub(super) fn findings(comparison: &Comparison, most: usize) -> Vec<String> {
    let is_cause = |judgement| judgement == comparison.verdict && judgement != Judgement::Passed;
    let mut findings = at_most(most / 2, obstacle_texts(&comparison.obstacles), "obstacles");
    let mut cases: Vec<_> = comparison.cases.iter().map(|case| &case.id).collect();
    let only_budgeted = comparison.budgets.iter().map(|budget| &budget.id).filter(|id| !cases.contains(id));
    cases.extend(crate::model::distinct(only_budgeted));

    let mut blamed = Vec::new();
    for &id in &cases {
        let budgets = comparison.budgets.iter().filter(|budget| budget.id == *id && is_cause(budget.judgement));
        let metrics = comparison.cases.iter().filter(|case| case.id == *id).flat_map(|case| &case.metrics);
        let mut metrics: Vec<&Metric> = metrics.filter(|it| it.affects_verdict() && is_cause(it.judgement)).collect();
        blamed.extend((budgets.clone().count() + metrics.len() > 0).then_some(id));
        metrics.retain(|metric| {
            metric.change.interval_percent.is_some() || comparison.counted && metric.change.percent > 0.0
        });
        metrics.sort_by(|a, b| importance(b).partial_cmp(&importance(a)).unwrap_or(std::cmp::Ordering::Equal));
        let lines = budgets.map(budget_sentence).chain(metrics.iter().copied().map(metric_sentence));
        findings.extend(at_most(most, lines.map(|line| format!("{id}: {line}")).collect(), "in this case"));
        findings.extend(risen_functions(&metrics));
    }
    [findings, inputs::changed(comparison, if blamed.is_empty() { &cases } else { &blamed })].concat()
}

/// Names the functions that rose in each phase, for the metric in which that phase rose by the largest share.
fn risen_functions(metrics: &[&Metric]) -> Vec<String> {
    let has_phase = metrics.iter().any(|metric| metric.quantity != Quantity::Frame);
    let quantities = Quantity::COUNTS.into_iter().filter(|quantity| !has_phase || *quantity != Quantity::Frame);
    let of_quantity = |quantity| {
        let named = metrics.iter().filter(|metric| metric.quantity == quantity && !metric.functions.is_empty());
        // Of two equal rises, a break's is chosen, since the name of its metric gives the cause.
        let metric = named.max_by(|a, b| a.change.percent.total_cmp(&b.change.percent))?;
        let lines = function_lines(metric).into_iter().map(|line| format!("  {line}"));
        Some([format!("The functions that rose most in {}:", name(metric))].into_iter().chain(lines))
    };
    quantities.filter_map(of_quantity).flatten().collect()
}

pub(super) fn warnings(comparison: &Comparison) -> Vec<String> {
    let falls = comparison.cases.iter().filter_map(counts::other_fall).collect();
    [falls, warning_texts(&comparison.warnings), counts::caveats(comparison)].concat()
}

/// Returns the key that ranks findings: the run and the worst frame before single breaks, and then the largest growth.
fn importance(metric: &Metric) -> (bool, f64) {
    (!matches!(metric.span, MetricSpan::Break { .. }), metric.candidate - metric.baseline)
}

pub(super) fn sides(comparison: &Comparison) -> Vec<String> {
    vec![format!("Baseline: {}", comparison.baseline), format!("Candidate: {}", comparison.candidate)]
}

/// Returns a line for each budget that is not among the findings.
pub(super) fn other_budgets(comparison: &Comparison) -> Vec<String> {
    let budgets = comparison
        .budgets
        .iter()
        .filter(|budget| budget.judgement != comparison.verdict || budget.judgement == Judgement::Passed);
    let budgets = budgets
        .map(|budget| format!("Budget {}: {}: {}", judgement(budget.judgement), budget.id, budget_sentence(budget)));
    budgets.collect()
}

pub(super) fn title(comparison: &Comparison, case: &CaseComparison) -> String {
    match comparison.counted {
        true => format!("{}: millions of instructions, from {}", case.id, counted(case.candidate_runs as u64, "seed")),
        false => format!("{}: {} runs against {}", case.id, case.baseline_runs, case.candidate_runs),
    }
}

pub(super) fn work(comparison: &Comparison, case: &CaseComparison) -> String {
    let counts = case.work.iter().map(|count| match count.baseline == count.candidate {
        true => format!("{} {}", count.name, count.candidate),
        false => format!("{} {} → {}", count.name, count.baseline, count.candidate),
    });
    let lead = match case.work.iter().all(|count| count.baseline == count.candidate) {
        _ if case.work.is_empty() => "Work was not counted",
        true => "The same work: ",
        false if comparison.counted => "Changed work: ",
        false => "Changed work, still judged by its time: ",
    };
    format!("{lead}{}.", counts.collect::<Vec<_>>().join(", "))
}

/// Says how many frames with a break have no partner on the other side. Returns `None` if all have one.
pub(super) fn unpaired(case: &CaseComparison) -> Option<String> {
    let [baseline, candidate] = case.unpaired_breaks;
    (baseline + candidate > 0).then(|| {
        format!(
            "No like break on the other side, so judged by the mean and worst frames: {} of the baseline, and \
             {candidate} of the candidate.",
            counted(baseline as u64, "frame")
        )
    })
}
