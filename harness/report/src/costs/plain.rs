//! The measured costs of a library of props as terminal text and as Markdown.

use shatterbench_results::costs::Costs;

use super::tables;
use super::view::{NOTHING_PRICED, ProfileView, TITLE, caveats};
use super::wording::{group_title, remedy};
use crate::plain::{
    MAX_LINE_CHARS, escape, fitted_table, for_terminal, markdown_bullets, markdown_repairs, markdown_table,
    text_caveats, text_table, wrapped,
};
use crate::table::Table;

/// The most props that a terminal lists for each profile and advice. The costliest come first.
const MAX_TERMINAL_ROWS: usize = 20;
/// The most props that summary.md lists for each profile and advice. That file has to fit in the megabyte that GitHub
/// allows a job's summary.
const MAX_MARKDOWN_ROWS: usize = 250;
/// The narrowest that the column of names is made before the other columns are wrapped too.
const MIN_NAME_COLUMNS: usize = 16;

pub(super) fn text(costs: &Costs) -> String {
    let (mut blocks, views) = (Vec::new(), ProfileView::all_of(costs));
    for view in &views {
        blocks.push(wrap(&format!("{}: {}", view.title(), view.verdict())));
        for group in view.groups() {
            let (shown, rest) = group.split_at(group.len().min(MAX_TERMINAL_ROWS));
            let lead = wrap(&format!("{}. {}", group_title(group), remedy(group[0].advice)));
            let rest = (!rest.is_empty()).then(|| format!("\n The report has {} more.", rest.len()));
            blocks.push(format!(
                "{lead}\n{}{}",
                table_with_broken_names(tables::of_decisions(shown)),
                rest.unwrap_or_default()
            ));
        }
        blocks.extend((!view.decisions.is_empty()).then(|| wrap(&tables::budget_note(view.profile))));
        blocks.extend(view.ratios().iter().map(|line| wrap(line)).reduce(|all, line| format!("{all}\n{line}")));
    }
    blocks.extend(blocks.is_empty().then(|| NOTHING_PRICED.into()));
    blocks.extend(views.iter().any(|view| !view.decisions.is_empty()).then(|| wrap(tables::COLUMNS_KEY)));
    blocks.push(text_caveats(&caveats(costs)));
    for_terminal(&blocks)
}

/// Lays the table out as text, and breaks long names so that it fits a terminal.
fn table_with_broken_names(mut table: Table) -> String {
    let width = text_table(&table).lines().map(|line| line.chars().count()).max().unwrap_or_default();
    let longest = table.rows.iter().map(|row| row[0].chars().count()).max().unwrap_or_default();
    let room = longest.saturating_sub(width.saturating_sub(MAX_LINE_CHARS)).max(MIN_NAME_COLUMNS);
    for row in &mut table.rows {
        row[0] = Vec::from_iter(Vec::from_iter(row[0].chars()).chunks(room).map(String::from_iter)).join("\n");
    }
    let text = text_table(&table);
    if text.lines().all(|line| line.chars().count() <= MAX_LINE_CHARS) { text } else { fitted_table(&table) }
}

fn wrap(paragraph: &str) -> String {
    wrapped(paragraph, "", "")
}

pub(super) fn markdown(costs: &Costs) -> String {
    let views = ProfileView::all_of(costs);
    let mut blocks = vec![format!("# {TITLE}")];
    blocks.extend(views.is_empty().then(|| NOTHING_PRICED.into()));
    blocks.push(markdown_bullets(views.iter().map(|view| format!("{}: {}", view.title(), view.verdict())).collect()));
    for view in views.iter().filter(|view| !view.decisions.is_empty()) {
        blocks.extend([format!("## {}", escape(&view.title())), escape(&tables::key(view.profile))]);
        for group in view.groups() {
            let (shown, rest) = group.split_at(group.len().min(MAX_MARKDOWN_ROWS));
            blocks.extend([format!("### {}", group_title(group)), escape(remedy(group[0].advice))]);
            blocks.push(markdown_table(&tables::of_decisions_in_full(shown)));
            blocks.extend((!rest.is_empty()).then(|| format!("report.html has {} more.", rest.len())));
        }
        blocks.push(markdown_bullets(view.ratios()));
    }
    let caveats = caveats(costs);
    if !caveats.is_empty() {
        blocks.extend(["## Warnings".into(), markdown_bullets(caveats)]);
    }
    blocks.extend(markdown_repairs(costs.assets.iter().flat_map(|asset| &asset.meshes)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
