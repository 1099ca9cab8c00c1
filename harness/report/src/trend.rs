//! A series of result folders as a terminal table and as trend.html.

use std::path::{Path, PathBuf};

use maud::html;
use shatterbench_results::{Trend, TrendStep, replace_file};

use crate::ReportError;
use crate::html::parts::{Room, caveats, document, figures, section, table};
use crate::plain::{NO_RESULTS, for_terminal, text_caveats, text_table};
use crate::plots::{self, FileNames};
use crate::series::{CaseGroup, Series, figure_title, step_title};
use crate::table::Table;
use crate::words::{ABSENT, estimate};

/// The most caveats that are shown unfolded. Each folder brings its own, and a long series would push its plots off the
/// screen.
const MAX_OPEN_CAVEATS: usize = 8;
const COUNTED_LEGEND: &str = "Each figure is in millions of instructions, from one run with the folder's first seed. \
    The typical frame is that run's median frame.";
const TIMED_LEGEND: &str = "Each figure is the median of the runs, with a 95% interval, or with fewer than 6 runs \
    their range. The typical frame is a run's median frame.";

/// A series of result folders, ready to be shown.
pub struct TrendReport<'a>(Series<'a>);

impl<'a> TrendReport<'a> {
    /// Groups the series by scene and profile.
    pub fn new(trend: &'a Trend) -> Self {
        Self(Series::of(trend))
    }

    /// Returns the figures as text for a terminal, with what changed along the series.
    pub fn text(&self) -> String {
        let block = |group: &CaseGroup| format!("{}\n{}", group.title(), text_table(&self.table(group)));
        let mut blocks: Vec<String> = self.0.groups.iter().map(block).collect();
        blocks.push(if self.0.groups.is_empty() { NO_RESULTS } else { self.legend() }.into());
        blocks.push(text_caveats(&self.0.caveats()));
        for_terminal(&blocks)
    }

    /// Writes plots/*.svg and trend.html, and returns the last one's path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let mut files = FileNames::default();
        let room = Room::new();
        let mut sections = Vec::new();
        for group in &self.0.groups {
            let plot = |figure| plots::trend::plot(&self.0, group, figure, &mut files);
            let plots = group.figures().into_iter().map(plot).collect::<Result<Vec<_>, _>>()?;
            for plot in &plots {
                replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
            }
            sections.push(section(
                &group.title(),
                self.legend(),
                html! { (figures(&room, &plots)) (table(&self.table(group))) },
            ));
        }
        let lines = self.0.caveats();
        let (first, rest) = lines.split_at(lines.len().min(MAX_OPEN_CAVEATS));
        let body = html! {
            header { h1 { (if self.0.is_counted { "Instructions" } else { "Frame times" }) " along a series" } p.note { "shatterbench" } }
            (caveats(first))
            @if !rest.is_empty() { details { summary { (rest.len()) " more" } (caveats(rest)) } }
            @if sections.is_empty() { p { (NO_RESULTS) } }
            @for section in sections { (section) }
            (section("The folders", "In the order given.", table(&self.folders())))
        };
        let page = folder.join("trend.html");
        replace_file(&page, document("trend", body).as_bytes())?;
        Ok(page)
    }

    fn legend(&self) -> &'static str {
        if self.0.is_counted { COUNTED_LEGEND } else { TIMED_LEGEND }
    }

    fn table(&self, group: &CaseGroup) -> Table {
        let (mut table, figures) = (Table::new(&["Folder", "Method", "Runs"]), group.figures());
        let unit = if self.0.is_counted { "" } else { " ms" };
        table.header.extend(figures.iter().map(|figure| format!("{}{unit}", figure_title(*figure))));
        for (index, case) in &group.cases {
            let names = [step_title(self.0.steps, *index), case.id.method.clone(), case.runs.to_string()];
            table
                .rows
                .push(names.into_iter().chain(figures.iter().map(|figure| estimate(case.figure(*figure)))).collect());
        }
        table
    }

    fn folders(&self) -> Table {
        let mut table = Table::new(&["Folder", "Started", "Label", "Processor", "Renderer"]);
        for (index, TrendStep { manifest, .. }) in self.0.steps.iter().enumerate() {
            let started = if manifest.started.is_empty() { ABSENT } else { &manifest.started };
            let renderer = if manifest.imported { "an imported capture".into() } else { manifest.renderer.to_string() };
            let (label, cpu) = (manifest.label.clone(), manifest.host.cpu.clone());
            table.rows.push(vec![step_title(self.0.steps, index), started.into(), label, cpu, renderer]);
        }
        table
    }
}
