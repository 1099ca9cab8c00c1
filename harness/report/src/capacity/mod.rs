//! A search for capacity as terminal text, Markdown and plots.

mod answer;

use std::path::{Path, PathBuf};

use shatterbench_results::capacity::{Capacity, Curve, PRECISION_PERCENT, Point};
use shatterbench_results::{SeedSummary, replace_file};

use crate::ReportError;
use crate::model::profile_title;
use crate::plain::{
    escape, for_terminal, markdown_bullets, markdown_repairs, markdown_table, text_caveats, text_paragraphs,
    wrap_long_lines,
};
use crate::plots::{self, FileNames};
use crate::table::Table;
use crate::verdicts::label;
use crate::words::{ABSENT, estimate, number};

/// The report of a capacity search.
pub struct CapacityReport<'a>(pub &'a Capacity);

impl CapacityReport<'_> {
    /// Returns the answers and the warnings, for a terminal.
    pub fn text(&self) -> String {
        for_terminal(&[text_paragraphs(self.answers()), text_caveats(&self.0.manifest.warnings)])
    }

    /// Returns the progress message for a value that has just been measured.
    pub fn progress(&self, point: &Point) -> String {
        let SeedSummary { id, worst, runs, .. } = &point.worst;
        let by_seed = if point.seeds.len() > 1 { format!("; {}", by_seed(point)) } else { String::new() };
        wrap_long_lines(&format!(
            "{id}, {} = {}: {}, worst frame {} ms, runs: {runs}{by_seed}",
            self.0.key,
            point.value,
            point.worst.outcome().name(),
            estimate(Some(worst.frame_ms))
        ))
    }

    /// Writes plots/*.svg and capacity.md, and returns the path of capacity.md.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let Capacity { key, range, manifest, curves, .. } = self.0;
        let scene = manifest.scenes.first().map_or("", |scene| &scene.name);
        let method = format!(
            "Measured on {}. The search covers {} to {}, to within {PRECISION_PERCENT}%. Brackets hold a 95% interval, \
             or the range if there are fewer than 6 runs.",
            manifest.label,
            range.start(),
            range.end()
        );
        let mut blocks = vec![format!("# {}", escape(&format!("Capacity of {scene}: {key}")))];
        blocks.extend([markdown_bullets(manifest.warnings.clone()), "## Answers".into()]);
        blocks.extend([markdown_bullets(self.answers()), escape(&method)]);

        let mut files = FileNames::default();
        for profile in &manifest.profiles {
            let is_shown =
                |curve: &&Curve| curve.id.profile == profile.name && !curve.points.is_empty() && !curve.is_unmeasured();
            let curves: Vec<&Curve> = curves.iter().filter(is_shown).collect();
            if curves.is_empty() {
                continue;
            }
            let plot = plots::capacity::plot(self.0, &curves, &mut files)?;
            replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
            blocks.push(format!("## {}", escape(&profile_title(profile))));
            blocks.push(format!("![{}](plots/{})", escape(&plot.description), plot.file));
            blocks.push(markdown_table(&self.table(&curves)));
        }
        blocks.extend(markdown_repairs(manifest.meshes.iter()));
        blocks.retain(|block| !block.is_empty());
        let page = folder.join("capacity.md");
        replace_file(&page, (blocks.join("\n\n") + "\n").as_bytes())?;
        Ok(page)
    }

    fn answers(&self) -> Vec<String> {
        self.0.curves.iter().map(|curve| answer::answer(self.0, curve).replace('\n', " ")).collect()
    }

    fn table(&self, curves: &[&Curve]) -> Table {
        let columns = ["Method", "Value", "Verdict", "Runs", "Worst frame ms", "Heaviest phase", "Bodies", "Memory MB"];
        let (mut table, has_seeds) = (Table::new(&columns), self.0.seeds.len() > 1);
        table.header.extend(has_seeds.then(|| "Each seed's worst frame".into()));
        for point in curves.iter().flat_map(|curve| &curve.points) {
            let seed_summary = &point.worst;
            let mut row =
                vec![seed_summary.id.method.clone(), point.value.to_string(), label(seed_summary.outcome()).into()];
            row.extend([seed_summary.runs.to_string(), estimate(Some(seed_summary.worst.frame_ms))]);
            row.push(seed_summary.heaviest_phase.name().into());
            let counts = [seed_summary.peak_bodies, seed_summary.peak_memory_mb];
            row.extend(counts.map(|count| count.map_or(ABSENT.into(), |count| format!("{count:.0}"))));
            row.extend(has_seeds.then(|| by_seed(point)));
            table.rows.push(row);
        }
        table
    }
}

fn by_seed(point: &Point) -> String {
    let figure = |seed_summary: &SeedSummary| {
        let mark = if seed_summary.seed == point.worst.seed { " (the worst)" } else { "" };
        format!("seed {}: {} ms{mark}", seed_summary.seed, number(seed_summary.worst.frame_ms.value))
    };
    point.seeds.iter().map(figure).collect::<Vec<_>>().join(", ")
}
