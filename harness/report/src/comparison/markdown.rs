//! The verdict for a pull request, with every metric.

use shatterbench_results::compare::{CaseComparison, Comparison};

use super::findings::{at_most, findings, headline, other_budgets, sides, title, unpaired, warnings, work};
use super::wording::{change, frames, judgement, name, with_unit};
use crate::plain::{escape, markdown_bullets, markdown_table, printable};
use crate::table::Table;

/// The size limit of the page. GitHub refuses a comment of more than 65,536 characters.
const MAX_MARKDOWN_BYTES: usize = 60_000;
/// The most findings that are listed for one case.
const MAX_FINDINGS_A_CASE: usize = 20;
/// The most findings that are listed for all cases together.
const MAX_FINDINGS: usize = 100;

fn metrics(case: &CaseComparison) -> Table {
    let mut table = Table::new(&["Metric", "Where", "Baseline", "Candidate", "Change (interval)", "Result"]);
    for metric in &case.metrics {
        let [before, after] = [metric.baseline, metric.candidate].map(|value| with_unit(metric, value));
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

pub(super) fn markdown(comparison: &Comparison) -> String {
    let findings = at_most(MAX_FINDINGS, findings(comparison, MAX_FINDINGS_A_CASE), "findings");
    let bullet = |line: &String| match line.strip_prefix("  ") {
        Some(detail) => format!("  - {}", escape(detail)),
        None => format!("- {}", escape(line)),
    };
    let findings = findings.iter().map(bullet).collect::<Vec<_>>().join("\n");
    let mut blocks = vec![format!("## shatterbench: {}", headline(comparison)), findings];
    blocks.extend([
        "### Conditions".into(),
        markdown_bullets([sides(comparison), other_budgets(comparison), warnings(comparison)].concat()),
    ]);
    blocks.retain(|block| !block.is_empty());
    let mut page = blocks.join("\n\n");
    for case in &comparison.cases {
        let summary = maud::html! { summary { (printable(&title(comparison, case))) } }.into_string();
        let details = format!(
            "\n\n<details>{summary}\n\n{}\n\n{}\n\n</details>",
            markdown_table(&metrics(case)),
            escape(&[work(comparison, case)].into_iter().chain(unpaired(case)).collect::<Vec<_>>().join(" "))
        );
        if page.len() + details.len() > MAX_MARKDOWN_BYTES {
            return page + "\n\nThe other tables would not fit in a comment; the JSON format has them all.";
        }
        page += &details;
    }
    page
}
