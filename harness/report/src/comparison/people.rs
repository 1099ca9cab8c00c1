//! The verdict as terminal text and as Markdown.

use shatterbench_results::compare::{CaseComparison, Comparison, Judgement};

use super::inputs;
use super::wording::{budget_sentence, change, frames, judgement, metric_sentence, name};
use crate::plain::{escape, markdown_bullets, markdown_table, printable, text_table};
use crate::table::Table;
use crate::words::number;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_MARKDOWN_BYTES: usize = 60_000;
const MAX_FINDINGS: usize = 40;

fn headline(comparison: &Comparison) -> String {
    match comparison.verdict {
        Judgement::Passed => format!(
            "Passed: nothing is as much as {}% slower over a run, or {}% in one frame",
            2.0 * comparison.rule.threshold_percent,
            2.0 * comparison.rule.frame_threshold_percent
        ),
        Judgement::Inconclusive => "Inconclusive: no regression was shown, and none could be ruled out".into(),
        Judgement::Regressed => "Regressed".into(),
    }
}

/// What led to a verdict other than a pass, and then what changed in those cases' inputs.
fn findings(comparison: &Comparison) -> Vec<String> {
    let is_cause = |judgement| judgement == comparison.verdict && judgement != Judgement::Passed;
    let (mut findings, mut cases) = (comparison.obstacles.clone(), Vec::new());
    for budget in comparison.budgets.iter().filter(|budget| is_cause(budget.judgement)) {
        findings.push(format!("{}: {}", budget.id, budget_sentence(budget)));
        cases.push(&budget.id);
    }
    for case in &comparison.cases {
        let causes = case.metrics.iter().filter(|metric| metric.has_a_say() && is_cause(metric.judgement));
        cases.extend(causes.clone().next().map(|_| &case.id));
        let with_interval = causes.filter(|metric| metric.change.interval_percent.is_some());
        findings.extend(with_interval.map(|metric| format!("{}: {}", case.id, metric_sentence(metric))));
    }
    if findings.len() > MAX_FINDINGS {
        let more = findings.drain(MAX_FINDINGS..).count();
        findings.push(format!("and {more} more"));
    }
    [findings, inputs::changed(comparison, &cases)].concat()
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let sides = [format!("Baseline: {}", comparison.baseline), format!("Candidate: {}", comparison.candidate)];
    let budgets = comparison
        .budgets
        .iter()
        .filter(|budget| budget.judgement != comparison.verdict || budget.judgement == Judgement::Passed);
    let budgets = budgets
        .map(|budget| format!("Budget {}: {}: {}", judgement(budget.judgement), budget.id, budget_sentence(budget)));
    sides.into_iter().chain(budgets).chain(comparison.warnings.iter().cloned()).collect()
}

fn title(case: &CaseComparison) -> String {
    format!("{}: {} runs against {}", case.id, case.baseline_runs, case.candidate_runs)
}

fn metrics(case: &CaseComparison) -> Table {
    let mut table = Table::new(&["Metric", "Where", "Baseline", "Candidate", "Change (interval)", "Result"]);
    for metric in &case.metrics {
        let [before, after] =
            [metric.baseline, metric.candidate].map(|value| format!("{} {}", number(value), metric.unit));
        table.rows.push(vec![
            name(metric),
            frames(metric),
            before,
            after,
            change(metric.change),
            judgement(metric.judgement).into(),
        ]);
    }
    table
}

fn work(case: &CaseComparison) -> String {
    let counts = case.work.iter().map(|count| match count.baseline == count.candidate {
        true => format!("{} {}", count.name, count.candidate),
        false => format!("{} {} → {}", count.name, count.baseline, count.candidate),
    });
    let lead = match case.work.iter().all(|count| count.baseline == count.candidate) {
        _ if case.work.is_empty() => "Work was not counted",
        true => "The same work: ",
        false => "Changed work, still judged by its time: ",
    };
    format!("{lead}{}.", counts.collect::<Vec<_>>().join(", "))
}

/// The verdict comes last, where a terminal or a log leaves it in view.
pub(super) fn text(comparison: &Comparison) -> String {
    let cases =
        comparison.cases.iter().map(|case| format!("{}\n{}\n{}", title(case), text_table(&metrics(case)), work(case)));
    let findings: String = findings(comparison).iter().map(|finding| format!("\n  {finding}")).collect();
    let blocks: Vec<String> = cases.chain([notes(comparison).join("\n"), headline(comparison) + &findings]).collect();
    printable(&blocks.join("\n\n"))
}

pub(super) fn markdown(comparison: &Comparison) -> String {
    let mut blocks = vec![format!("## shatterbench: {}", headline(comparison)), markdown_bullets(findings(comparison))];
    blocks.extend(["### Conditions".into(), markdown_bullets(notes(comparison))]);
    blocks.retain(|block| !block.is_empty());
    let mut page = blocks.join("\n\n");
    for case in &comparison.cases {
        let summary = maud::html! { summary { (printable(&title(case))) } }.into_string();
        let details = format!(
            "\n\n<details>{summary}\n\n{}\n\n{}\n\n</details>",
            markdown_table(&metrics(case)),
            escape(&work(case))
        );
        if page.len() + details.len() > MAX_MARKDOWN_BYTES {
            return page + "\n\nThe other tables would not fit in a comment; the text and JSON formats have them all.";
        }
        page += &details;
    }
    page
}
