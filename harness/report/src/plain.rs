//! The report as terminal text and as Markdown.

use shatterbench_results::MeshRecord;

use crate::answer::Answer;
use crate::model::{Panel, Report};
use crate::table::Table;
use crate::verdicts::{comparison, key, sentence};
use crate::words::Statement;
use crate::{details, gauge, guesses, load, looks, paper, ratios, repairs, trace, trades, worst_frame};

pub(crate) const NO_RESULTS: &str = "No run finished, so there are no figures.";
/// The start of a caveat in a terminal. The caveat's further lines are indented by two spaces.
pub const CAVEAT_MARK: &str = "! ";
/// The width of a terminal, in characters.
pub(crate) const MAX_LINE_CHARS: usize = 100;

fn verdict(panel: &Panel) -> String {
    format!("{}: {}", panel.title(), sentence(panel))
}

/// Returns each scene's answer, the trace if one was asked for, and the caveats. All else is left to the files.
pub(crate) fn text(report: &Report) -> String {
    let mut blocks = Vec::new();
    for scene in &report.scenes {
        let verdicts = scene.panels.iter().flat_map(|panel| [vec![verdict(panel)], gauge::lines(panel)].concat());
        blocks.push(text_paragraphs([format!("Scene: {}", scene.name)].into_iter().chain(verdicts)));
        let statements = Answer::of(scene).map(|answer| answer.statements).unwrap_or_default();
        blocks.push(text_paragraphs(statements.iter().map(text_statement).chain(trades::sentences(scene))));
        for trace::Breakdown { title, parts, objects, findings, key } in trace::breakdowns(report, scene) {
            blocks.extend([text_paragraphs([format!("{title}:")].into_iter().chain(findings)), fitted_table(&parts)]);
            blocks.extend(objects.iter().map(fitted_table).chain([wrapped(&key, "", "")]));
        }
    }
    if report.scenes.is_empty() {
        blocks.push(NO_RESULTS.into());
    }
    blocks.push(text_caveats(&report.caveats()));
    for_terminal(&blocks)
}

/// Indents the notes under their claim. If the claim has to be wrapped, they run on from its last line.
fn text_statement(statement @ Statement { claim, notes }: &Statement) -> String {
    if notes.is_empty() || claim.chars().count() > MAX_LINE_CHARS {
        return wrapped(&statement.paragraph(), "", "  ");
    }
    format!("{claim}\n{}", wrapped(&notes.join(" "), "  ", "  "))
}

/// Starts each paragraph on a new line, and wraps it for a terminal.
pub(crate) fn text_paragraphs(paragraphs: impl IntoIterator<Item = String>) -> String {
    wrap_long_lines(&Vec::from_iter(paragraphs).join("\n"))
}

pub(crate) fn text_caveats(caveats: &[String]) -> String {
    text_paragraphs(caveats.iter().map(|caveat| format!("{CAVEAT_MARK}{}", caveat.replace('\n', "\n  "))))
}

/// Joins the blocks that are not empty, with a blank line between them.
pub(crate) fn for_terminal(blocks: &[String]) -> String {
    let blocks = blocks.iter().map(String::as_str).filter(|block| !block.is_empty());
    printable(Vec::from_iter(blocks).join("\n\n").trim_end())
}

/// Replaces the characters that XML cannot hold, and the control characters with which someone else's result folder
/// could send escape codes to a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Returns the text as one paragraph, with `first` before its first line and `rest` before the others. Only a word
/// that is longer than a line is broken.
pub(crate) fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let longest_word = MAX_LINE_CHARS.saturating_sub(first.chars().count().max(rest.chars().count())).max(1);
    let (mut lines, mut line, mut is_empty) = (Vec::new(), first.to_owned(), true);
    for word in printable(text).split_whitespace() {
        for part in Vec::from_iter(word.chars()).chunks(longest_word) {
            if !is_empty && line.chars().count() + 1 + part.len() > MAX_LINE_CHARS {
                lines.push(std::mem::replace(&mut line, rest.into()));
            } else if !is_empty {
                line.push(' ');
            }
            line.extend(part);
            is_empty = false;
        }
    }
    lines.push(line);
    lines.join("\n")
}

/// Wraps each line that is too wide for a terminal, with a hanging indent, and leaves the other lines as they are.
pub fn wrap_long_lines(text: &str) -> String {
    let wrap = |line: &str| {
        if line.chars().count() <= MAX_LINE_CHARS {
            return line.to_owned();
        }
        let indent = " ".repeat((line.len() - line.trim_start_matches(' ').len()).min(MAX_LINE_CHARS / 2));
        wrapped(line, &indent, &format!("{indent}  "))
    };
    Vec::from_iter(printable(text).split('\n').map(wrap)).join("\n")
}

fn borderless(table: &Table) -> comfy_table::Table {
    let mut text = comfy_table::Table::new();
    text.load_style(comfy_table::presets::NOTHING).set_header(&table.header).add_rows(&table.rows);
    text
}

/// Lays a table out in columns that are as wide as their cells.
pub(crate) fn text_table(table: &Table) -> String {
    borderless(table).trim_fmt()
}

/// Lays a table out in columns, and wraps its cells if it would be too wide for a terminal.
pub(crate) fn fitted_table(table: &Table) -> String {
    let mut text = borderless(table);
    text.set_content_arrangement(comfy_table::ContentArrangement::Dynamic).set_width(MAX_LINE_CHARS as u16);
    text.trim_fmt()
}

pub(crate) fn markdown(report: &Report) -> String {
    let bullets = |statements: Vec<Statement>| markdown_bullets(statements.iter().map(Statement::paragraph).collect());
    let mut blocks = vec![format!("# {}", report.title()), markdown_bullets(report.caveats())];
    for scene in &report.scenes {
        blocks.push(format!("## {}", escape(scene.name)));
        blocks.push(markdown_bullets(scene.panels.iter().map(verdict).collect()));
        blocks.extend(Answer::of(scene).iter().flat_map(|answer| &answer.statements).map(|it| escape(&it.paragraph())));
        blocks.extend(trades::sentences(scene).iter().map(|sentence| escape(sentence)));
        blocks.extend([markdown_table(&comparison(scene)), key(scene).into()]);
        if !scene.repeats {
            blocks.extend(["### Frame rates".into(), markdown_table(&details::frame_rates(scene))]);
            blocks.extend(["### Runs".into(), markdown_table(&details::captured_runs(scene))]);
            continue;
        }
        blocks.extend([format!("### {}", worst_frame::TITLE), bullets(worst_frame::statements(scene))]);
        if let Some(table) = ratios::table(scene) {
            blocks.extend([format!("### {}", ratios::TITLE), bullets(ratios::statements(scene))]);
            blocks.extend([markdown_table(&table), ratios::KEY.into()]);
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

/// Returns the blocks of the section on routine repairs, or no blocks if there were no repairs.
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

/// Escapes text so that it is not read as Markdown or HTML.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_before_the_word_that_would_pass_a_hundred_characters() {
        let long = "é".repeat(94);
        assert_eq!(wrapped(&format!("{long} one\ntwo\u{1b}"), "# ", "#   "), format!("# {long} one\n#   two"));
    }

    #[test]
    fn a_short_line_keeps_its_spaces_and_a_word_longer_than_a_line_is_broken() {
        let x = |count| "x".repeat(count);
        assert_eq!(wrap_long_lines(&format!("a   b\n  {}", x(120))), format!("a   b\n  {}\n    {}", x(96), x(24)));
    }
}
