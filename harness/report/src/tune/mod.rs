//! The searches of `tune` as terminal text and Markdown.

mod answer;
mod changes;
mod progress;

use std::path::{Path, PathBuf};

use shatterbench_results::tune::{LeverChange, Tuning, TuningTrial};
use shatterbench_results::{Manifest, replace_file};

pub use progress::tune_progress;

use crate::ReportError;
use crate::plain::{escape, markdown_bullets, markdown_repairs, markdown_table, printable, wrapped};
use crate::table::Table;
use crate::verdicts::label;
use crate::words::{ABSENT, estimate};

/// The report of a `tune` job.
pub struct TuneReport<'a> {
    /// The searches, one for each method and profile.
    pub tunings: &'a [Tuning],
    /// The command that runs each tuning's scene.
    pub commands: &'a [String],
    /// The machine, the renderer and the warnings.
    pub manifest: &'a Manifest,
}

/// Returns the comment for the top of a tuned scene, which lists the changes that were made.
pub fn tuned_heading(tuning: &Tuning) -> String {
    let changes = tuning.best().map(|best| best.settings.changes()).unwrap_or_default();
    let ending = if changes.is_empty() { "no change." } else { "these changes:" };
    let (scene, goal) = (&tuning.subject.scene, answer::goal(tuning));
    let first =
        wrapped(&format!("`shatterbench tune` wrote this from {scene}, aiming at {goal}, with {ending}"), "# ", "# ");
    let lines = changes.iter().map(|change| wrapped(&changes::title(tuning, change), "#   ", "#     "));
    [first].into_iter().chain(lines).map(|line| line + "\n").collect()
}

impl TuneReport<'_> {
    /// Returns the message that is printed as a search starts.
    pub fn opening(tuning: &Tuning, limit_s: f64) -> String {
        let (subject, goal) = (&tuning.subject, answer::goal(tuning));
        let first = format!("Tuning {} with {} for {goal}, for at most {limit_s:.0} s.", subject.scene, subject.method);
        let second = "Keep the machine idle. Ctrl-C keeps the best settings so far.\n\
            Each trial shows its worst frame, and the share of the destruction that it gives up:";
        format!("{}\n{second}", wrapped(&first, "", ""))
    }

    /// Returns the answers and the changes, for a terminal.
    pub fn text(&self) -> String {
        let mut blocks = Vec::new();
        for (tuning, command) in self.tunings.iter().zip(self.commands) {
            let sentences = answer::answer(tuning, self.manifest);
            blocks.push(Vec::from_iter(sentences.iter().map(|sentence| wrapped(sentence, "", "  "))).join("\n"));
            let Some(best) = tuning.best() else { continue };
            let lines = changes_of(tuning, best).into_iter().flat_map(|cells| {
                let indented = cells.into_iter().zip(["  ", "    ", "    "]).filter(|(text, _)| !text.is_empty());
                indented.map(|(text, indent)| wrapped(&text, indent, "      "))
            });
            blocks.push(lines.collect::<Vec<_>>().join("\n"));
            blocks.extend(total(tuning, best).map(|total| wrapped(&total, "", "  ")));
            blocks.push(printable(&format!("To run the scene: {command}")));
        }
        blocks.retain(|block| !block.is_empty());
        format!("\n{}", blocks.join("\n\n"))
    }

    /// Writes tune.md, and returns its path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let scene = self.manifest.scenes.first().map_or("", |scene| &scene.name);
        let mut blocks = vec![format!("# {}", escape(&format!("Tuning of {scene}")))];
        blocks.push(escape(&format!("Measured on {}. tune.csv lists every trial.", self.manifest.label)));
        blocks.push(markdown_bullets(self.manifest.warnings.clone()));
        for (tuning, command) in self.tunings.iter().zip(self.commands) {
            blocks.push(format!("## {}", escape(&format!("{}: {}", tuning.subject.method, answer::goal(tuning)))));
            blocks.push(markdown_bullets(answer::answer(tuning, self.manifest)));
            let Some(best) = tuning.best() else { continue };
            let mut changes = Table::new(&["Change", "Saving", "Cost to a player"]);
            changes.rows.extend(changes_of(tuning, best).into_iter().map(Vec::from));
            blocks.extend((!changes.rows.is_empty()).then(|| markdown_table(&changes)));
            blocks.extend(total(tuning, best).map(|total| escape(&total)));
            blocks.extend((!tuning.checks.is_empty()).then(|| markdown_table(&checks_of(tuning, best))));
            blocks.push(escape(&format!("To run the scene: {command}")));
        }
        blocks.extend(markdown_repairs(self.manifest.meshes.iter()));
        blocks.retain(|block| !block.is_empty());
        let page = folder.join("tune.md");
        replace_file(&page, (blocks.join("\n\n") + "\n").as_bytes())?;
        Ok(page)
    }
}

/// Returns the title, the saving and the cost of each change, with the greatest saving first.
fn changes_of(tuning: &Tuning, best: &TuningTrial) -> Vec<[String; 3]> {
    let mut all = best.settings.changes();
    let without_ms = |change: &LeverChange| tuning.best_without(change).map_or(0.0, TuningTrial::worst_ms);
    all.sort_by(|a, b| without_ms(b).total_cmp(&without_ms(a)));
    let row = |change| {
        let [saving, cost] = changes::effect(tuning, best, change);
        [changes::title(tuning, change), saving, cost]
    };
    all.iter().map(row).collect()
}

fn total(tuning: &Tuning, best: &TuningTrial) -> Option<String> {
    let original = tuning.original_of(best).filter(|original| original.settings != best.settings)?;
    Some(changes::total(tuning, best, original))
}

fn checks_of(tuning: &Tuning, best: &TuningTrial) -> Table {
    let mut table = Table::new(&["Fresh seed", "Settings", "Verdict", "Runs", "Worst frame ms"]);
    for check in &tuning.checks {
        let settings = if check.settings == best.settings { "the final ones" } else { "earlier ones" };
        let figures = match &check.result {
            Ok(it) => [label(it.outcome()).into(), it.runs.to_string(), estimate(Some(it.worst.frame_ms))],
            Err(reason) => [format!("failed: {}", changes::first_line(reason)), ABSENT.into(), ABSENT.into()],
        };
        table.rows.push([check.seed.to_string(), settings.into()].into_iter().chain(figures).collect());
    }
    table
}
