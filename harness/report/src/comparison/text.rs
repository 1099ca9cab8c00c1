//! The verdict for a terminal or a log: at most 40 lines for one case.

use shatterbench_results::compare::{CaseComparison, Comparison, Metric, MetricSpan, Quantity};

use super::findings::{at_most, findings, headline, other_budgets, sides, title, unpaired, warnings, work};
use super::wording::{quantity, signed, with_unit};
use crate::model::distinct;
use crate::plain::{printable, text_table};
use crate::table::Table;
use crate::words::ABSENT;

const MAX_FINDINGS_A_CASE: usize = 8;
const MAX_NOTES_A_CASE: usize = 7;
const THE_REST: &str = "For every metric and note, use --format markdown or json, or the files that --out writes.";

/// Returns a table with a row for each span except the single breaks, and a column for each phase.
fn overview(case: &CaseComparison) -> Table {
    let is_phase = |quantity: &Quantity| ![Quantity::Frame, Quantity::Memory].contains(quantity);
    let phases = distinct(case.metrics.iter().map(|metric| metric.quantity).filter(is_phase));
    let mut table = Table::new(&["", "Baseline", "Candidate", "Change"]);
    table.header.extend(phases.iter().map(|phase| quantity(*phase).into()));
    let rows = [
        ("Mean frame", MetricSpan::Run, Quantity::Frame),
        ("99th percentile", MetricSpan::P99, Quantity::Frame),
        ("Worst frame", MetricSpan::WorstFrame, Quantity::Frame),
        ("Worst frame", MetricSpan::SlowestFrame, Quantity::Frame),
        ("Peak memory", MetricSpan::Run, Quantity::Memory),
    ];
    for (name, span, whole) in rows {
        let find = |quantity| case.metrics.iter().find(|metric| (metric.span, metric.quantity) == (span, quantity));
        let cell = |quantity, text: fn(&Metric) -> String| find(quantity).map_or(ABSENT.into(), text);
        let change = |quantity| cell(quantity, |metric| signed(metric.change.percent));
        let mut cells = vec![
            cell(whole, |metric| with_unit(metric, metric.baseline)),
            cell(whole, |metric| with_unit(metric, metric.candidate)),
            change(whole),
        ];
        cells.extend(phases.iter().filter(|_| whole == Quantity::Frame).map(|phase| change(*phase)));
        if cells.iter().any(|cell| cell != ABSENT) {
            table.rows.push([vec![name.into()], cells].concat());
        }
    }
    table
}

/// Keeps the first warning about each file or case and counts the rest, so that they do not crowd out other warnings.
fn one_for_each_subject(warnings: &[String]) -> Vec<String> {
    let subject = |warning: &String| warning.split(": ").next().map(str::to_owned);
    let first_of = |wanted| {
        let mut alike = warnings.iter().filter(|warning| subject(warning) == wanted);
        let first = alike.next().cloned().unwrap_or_default();
        match alike.count() {
            0 => first,
            more => format!("{first} (and {more} more like it)"),
        }
    };
    distinct(warnings.iter().map(subject)).into_iter().map(first_of).collect()
}

/// Renders the comparison as text. The verdict comes last, where a terminal or a log leaves it in view.
pub(super) fn text(comparison: &Comparison) -> String {
    let one_line = |line: String| line.replace('\n', " ");
    let cases = comparison.cases.iter().map(|case| {
        [title(comparison, case), text_table(&overview(case)), work(comparison, case)]
            .into_iter()
            .chain(unpaired(case))
            .collect::<Vec<_>>()
    });
    let notes = [other_budgets(comparison), one_for_each_subject(&warnings(comparison))].concat();
    let notes = at_most(MAX_NOTES_A_CASE * comparison.cases.len(), notes, "notes");
    let conditions = sides(comparison).into_iter().chain(notes).chain([THE_REST.into()]).map(one_line).collect();
    let findings = findings(comparison, MAX_FINDINGS_A_CASE).into_iter().map(|line| format!("  {}", one_line(line)));
    let verdict = [headline(comparison)].into_iter().chain(findings).collect();
    let blocks: Vec<String> = cases.chain([conditions, verdict]).map(|lines| lines.join("\n")).collect();
    printable(&blocks.join("\n\n"))
}
