//! The report as terminal text and as Markdown.

use shatterbench_results::MeshRecord;

use crate::answer::{Answer, Statement};
use crate::model::{Panel, Report};
use crate::table::Table;
use crate::verdicts::{Sentence, comparison, key};
use crate::{details, gauge, guesses, load, looks, paper, ratios, repairs, trace, trades};

pub(crate) const NO_RESULTS: &str = "No run finished, so there are no figures.";

/// The verdict, and then the lines of each finding.
fn answer_lines(panel: &Panel) -> (String, Vec<Vec<String>>) {
    let Answer { verdict: Sentence { subject, verdict, caution }, findings } = Answer::of(panel);
    let lines = |Statement { claim, notes, .. }| [claim].into_iter().chain(notes).collect();
    (format!("{subject}: {verdict} {caution}").trim_end().to_owned(), findings.into_iter().map(lines).collect())
}

pub(crate) fn text(report: &Report) -> String {
    let mut blocks = Vec::new();
    for scene in &report.scenes {
        blocks.push(format!("Scene: {}", scene.name));
        for (verdict, findings) in scene.panels.iter().map(answer_lines) {
            blocks.push(findings.iter().fold(verdict, |block, lines| format!("{block}\n  {}", lines.join("\n    "))));
        }
        blocks.extend(trades::sentences(scene));
        blocks.push(text_table(&gauge::table(scene)));
        blocks.extend(comparison(scene).on_their_side().iter().map(text_table));
        blocks.push(key(scene).into());
        blocks.extend(guesses::table(scene).map(|table| format!("{}:\n{}", guesses::TITLE, text_table(&table))));
        blocks.extend(load::brief(scene).map(|table| format!("Load and colliders:\n{}", text_table(&table))));
        for trace::Breakdown { title, parts, objects, findings, key } in trace::breakdowns(report, scene) {
            blocks.extend([format!("{title}:\n{}", findings.join("\n")), text_table(&parts)]);
            blocks.extend(objects.iter().map(text_table).chain([key]));
        }
        if let Some(table) = looks::table(report, scene) {
            blocks.push(format!("{}:\n{}", looks::TITLE, text_table(&looks::once_for_each_method(&table))));
        }
    }
    if report.scenes.is_empty() {
        blocks.push(NO_RESULTS.into());
    }
    blocks.push(text_caveats(&report.caveats()));
    for_terminal(&blocks)
}

pub(crate) fn text_caveats(lines: &[String]) -> String {
    lines.iter().map(|line| format!("! {line}")).collect::<Vec<_>>().join("\n")
}

pub(crate) fn for_terminal(blocks: &[String]) -> String {
    printable(blocks.join("\n\n").trim_end())
}

/// Without what XML cannot hold, or what would let a folder from elsewhere send escape codes to a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

pub(crate) fn text_table(table: &Table) -> String {
    let mut text = comfy_table::Table::new();
    text.load_style(comfy_table::presets::NOTHING).set_header(&table.header).add_rows(&table.rows);
    text.trim_fmt()
}

pub(crate) fn markdown(report: &Report) -> String {
    let mut blocks = vec![format!("# {}", report.title()), markdown_bullets(report.caveats())];
    for scene in &report.scenes {
        blocks.push(format!("## {}", escape(scene.name)));
        let answers = scene.panels.iter().map(answer_lines).map(|(verdict, findings)| {
            let add = |list, lines: &Vec<String>| format!("{list}\n  - {}", escape(&lines.join(" ")));
            findings.iter().fold(markdown_bullets(vec![verdict]), add)
        });
        blocks.push(answers.collect::<Vec<_>>().join("\n"));
        blocks.extend(trades::sentences(scene).iter().map(|sentence| escape(sentence)));
        blocks.extend([markdown_table(&comparison(scene)), key(scene).into()]);
        if !scene.repeats {
            blocks.extend(["### Frame rates".into(), markdown_table(&details::frame_rates(scene))]);
            blocks.extend(["### Runs".into(), markdown_table(&details::captured_runs(scene))]);
            continue;
        }
        if let Some(table) = ratios::table(scene) {
            blocks.extend([format!("### {}", ratios::TITLE), markdown_table(&table), ratios::KEY.into()]);
        }
        blocks.extend(["### Frames with a break (ms)".into(), markdown_table(&details::breaks(scene))]);
        if let Some(table) = guesses::table(scene) {
            blocks.extend([format!("### {}", guesses::TITLE), markdown_table(&table), guesses::KEY.into()]);
        }
        for trace::Breakdown { title, parts, objects, findings, key } in trace::breakdowns(report, scene) {
            blocks.extend([format!("### {}", escape(&title)), markdown_bullets(findings), markdown_table(&parts)]);
            blocks.extend(objects.iter().map(markdown_table).chain([escape(&key)]));
        }
        blocks.extend(["### Frame rates".into(), markdown_table(&details::frame_rates(scene))]);
        blocks.extend(["### Load and memory".into(), markdown_table(&load::table(scene))]);
        if let Some(table) = looks::table(report, scene) {
            blocks.extend([format!("### {}", looks::TITLE), markdown_table(&table), looks::KEY.into()]);
        }
        if let Some(table) = paper::ratios(scene) {
            blocks.extend(["### Beside the paper".into(), markdown_table(&table), paper::SOURCE.into()]);
        }
    }
    if report.scenes.is_empty() {
        blocks.push(NO_RESULTS.into());
    }
    blocks.extend(["## Host".into(), markdown_table(&details::hosts(report))]);
    blocks.extend(markdown_repairs(report.meshes()));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

pub(crate) fn markdown_bullets(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("- {}", escape(line))).collect::<Vec<_>>().join("\n")
}

/// The blocks of the section on routine repairs, or none.
pub(crate) fn markdown_repairs<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Vec<String> {
    let lines = MeshRecord::repairs_lines(meshes);
    if lines.is_empty() {
        lines
    } else {
        vec![format!("## {}", repairs::TITLE), repairs::KEY.into(), markdown_bullets(lines)]
    }
}

pub(crate) fn markdown_table(table: &Table) -> String {
    let line =
        |cells: &Vec<String>| format!("| {} |", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "));
    let rule = format!("|{}", "---|".repeat(table.header.len()));
    [line(&table.header), rule].into_iter().chain(table.rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

/// Keeps text from being read as Markdown or HTML.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (index, c) in text.char_indices() {
        let starts_list = index == 0 && "+-".contains(c);
        match c {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            _ if c.is_control() => escaped.push(' '),
            _ if starts_list || "\\`*_[]>|#~$".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
