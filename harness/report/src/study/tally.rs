//! A tally as terminal text, Markdown and plots.

use std::path::{Path, PathBuf};

use shatterbench_results::replace_file;
use shatterbench_results::study::{Finding, Question, Tally};

use super::wording::{ORDER_TESTS, TESTS, caveats, percent, verdicts};
use crate::plain::{
    escape, fitted_table, for_terminal, markdown_bullets, markdown_table, text_caveats, text_paragraphs, wrapped,
};
use crate::table::Table;
use crate::words::p_value;
use crate::{ReportError, plots};

/// The report of a study's tally.
pub struct TallyReport<'a> {
    tally: &'a Tally,
    findings: [Finding; 5],
}

impl<'a> TallyReport<'a> {
    /// Runs the statistical tests on a tally.
    pub fn new(tally: &'a Tally) -> Self {
        Self { tally, findings: tally.findings() }
    }

    /// Returns the verdicts, the counts of the answers and the caveats, for a terminal.
    pub fn text(&self) -> String {
        for_terminal(&[
            text_paragraphs(verdicts(self.tally, &self.findings)),
            fitted_table(&self.answers()),
            wrapped(TESTS, "", ""),
            text_caveats(&caveats(self.tally)),
        ])
    }

    /// Writes plots/*.svg and tally.md, and returns the path of tally.md.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let Self { tally, findings } = self;
        let plots = plots::study::all(tally, findings)?;
        for plot in &plots {
            replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
        }
        let [counts, shares, order] =
            plots.map(|plot| format!("![{}](plots/{})", escape(&plot.description), plot.file));
        let [first, second] = &tally.key.names;
        let asked = Question::ALL.map(|question| format!("{}: {}", question.name(), tally.key.wording(question)));
        let mut blocks = vec![
            format!("# {}", escape(&format!("Blind study of {first} and {second}"))),
            markdown_bullets([verdicts(tally, findings), caveats(tally)].concat()),
        ];
        blocks.extend(["## Answers".into(), markdown_table(&self.answers()), TESTS.into(), counts, shares]);
        blocks.extend(["## Order".into(), markdown_table(&self.order()), ORDER_TESTS.into(), order]);
        blocks.extend(["## The questions".into(), markdown_bullets(asked.into())]);
        let comments = self.comments();
        if !comments.rows.is_empty() {
            blocks.extend(["## Comments".into(), markdown_table(&comments)]);
        }
        if !tally.refused.is_empty() {
            let reason = |error: &_| ToString::to_string(error).split("\n  help:").take(1).collect();
            blocks.extend(["## Refused files".into(), markdown_bullets(tally.refused.iter().map(reason).collect())]);
        }
        let page = folder.join("tally.md");
        replace_file(&page, (blocks.join("\n\n") + "\n").as_bytes())?;
        Ok(page)
    }

    fn by_question<const N: usize>(&self, columns: [&str; N], cells: impl Fn(&Finding) -> [String; N]) -> Table {
        let mut table = Table::new(&[&["Question"], &columns[..]].concat());
        let row = |finding: &Finding| [&[finding.question.name().into()], &cells(finding)[..]].concat();
        table.rows.extend(self.findings.iter().map(row));
        table
    }

    fn answers(&self) -> Table {
        let [first, second] = &self.tally.key.names;
        self.by_question([first, second, "No preference", &format!("Share of {first}"), "p", "Holm p"], |finding| {
            let [first, second] = finding.chose.map(|count| count.to_string());
            let [p, holm_p] = [finding.p, finding.holm_p].map(p_value);
            [first, second, finding.no_preference.to_string(), percent(finding.share(0)), p, holm_p]
        })
    }

    fn order(&self) -> Table {
        let [as_a, as_b] = ["A", "B"].map(|letter| format!("Chose {} as {letter}", self.tally.key.names[0]));
        self.by_question(["Chose A", "Chose B", &as_a, &as_b, "p", "Holm p"], |finding| {
            let [a, b] = finding.chose_by_letter().map(|count| count.to_string());
            let [as_a, as_b] = finding.by_order.map(|[first, second]| format!("{first} of {}", first + second));
            [a, b, as_a, as_b, p_value(finding.order_p), p_value(finding.order_holm_p)]
        })
    }

    /// Returns a table of the comments. They refer to A and B, so each row says which clips those were for its writer.
    fn comments(&self) -> Table {
        let names = &self.tally.key.names;
        let mut table = Table::new(&["A was", "B was", "Preferred", "Comment"]);
        for viewer in self.tally.viewers.iter().filter(|viewer| !viewer.comment.is_empty()) {
            let preferred = viewer.choices[Question::Preference as usize].map_or("neither", |clip| &names[clip]);
            let cells: [&str; 4] =
                [&names[viewer.shown_as_a], &names[1 - viewer.shown_as_a], preferred, &viewer.comment];
            table.rows.push(cells.map(String::from).into());
        }
        table
    }
}
