//! A series of result folders as a terminal table and as trend.html.

mod changes;

use std::path::{Path, PathBuf};

use maud::html;
use shatterbench_results::{Trend, TrendCase, TrendFigure, TrendStep, replace_file};

use crate::ReportError;
use crate::html::parts::{Room, caveats, document, figures, section, table};
use crate::model::distinct;
use crate::plain::{NO_RESULTS, for_terminal, text_caveats, text_table};
use crate::plots::{self, FileNames};
use crate::table::Table;
use crate::words::{ABSENT, estimate};

/// Each folder brings warnings of its own, and a long series would push its plots off the screen.
const MAX_OPEN_CAVEATS: usize = 8;
const KEY: &str = "Each figure is the median of the runs, with a 95% interval, or with fewer than 6 runs their range. \
    The typical frame is a run's median frame.";

/// A series of result folders, ready to be shown.
pub struct TrendReport<'a> {
    pub(crate) steps: &'a [TrendStep],
    /// Every method's name, so that each keeps one look throughout.
    pub(crate) methods: Vec<&'a str>,
    groups: Vec<Group<'a>>,
    /// For each folder, what other than the code has changed.
    changes: Vec<Vec<String>>,
}

/// The cases of one scene and profile, each with its folder's index.
pub(crate) struct Group<'a> {
    pub scene: &'a str,
    pub profile: &'a str,
    pub cases: Vec<(usize, &'a TrendCase)>,
}

impl Group<'_> {
    fn title(&self) -> String {
        format!("{} / {}", self.scene, self.profile)
    }

    /// A capture has no impact frame.
    fn figures(&self) -> Vec<TrendFigure> {
        let is_measured = |figure: &TrendFigure| self.cases.iter().any(|(_, case)| case.ms(*figure).is_some());
        TrendFigure::ALL.into_iter().filter(is_measured).collect()
    }

    fn table(&self, steps: &[TrendStep]) -> Table {
        let (mut table, figures) = (Table::new(&["Folder", "Method", "Runs"]), self.figures());
        table.header.extend(figures.iter().map(|figure| format!("{} ms", figure_title(*figure))));
        for (index, case) in &self.cases {
            let names = [step_title(steps, *index), case.id.method.clone(), case.runs.to_string()];
            table.rows.push(names.into_iter().chain(figures.iter().map(|figure| estimate(case.ms(*figure)))).collect());
        }
        table
    }
}

pub(crate) fn figure_title(figure: TrendFigure) -> &'static str {
    match figure {
        TrendFigure::Impact => "Impact frame",
        TrendFigure::Worst => "Worst frame",
        TrendFigure::Typical => "Typical frame",
    }
}

fn step_title(steps: &[TrendStep], index: usize) -> String {
    format!("[{}] {}", index + 1, steps[index].name)
}

impl<'a> TrendReport<'a> {
    /// Groups the series by scene and profile.
    pub fn new(trend: &'a Trend) -> Self {
        let steps = &trend.steps[..];
        let cases =
            || steps.iter().enumerate().flat_map(|(index, step)| step.cases.iter().map(move |case| (index, case)));
        let names_of = |case: &'a TrendCase| (case.id.scene.as_str(), case.id.profile.as_str());
        let group = |(scene, profile)| Group {
            scene,
            profile,
            cases: cases().filter(|(_, case)| names_of(case) == (scene, profile)).collect(),
        };
        let groups = distinct(cases().map(|(_, case)| names_of(case))).into_iter().map(group).collect();
        let changes = (0..steps.len()).map(|index| changes::at(steps, index)).collect();
        Self { steps, methods: distinct(cases().map(|(_, case)| case.id.method.as_str())), groups, changes }
    }

    /// The figures and what changed beside them, for a terminal.
    pub fn text(&self) -> String {
        let block = |group: &Group| format!("{}\n{}", group.title(), text_table(&group.table(self.steps)));
        let mut blocks: Vec<String> = self.groups.iter().map(block).collect();
        blocks.push(if self.groups.is_empty() { NO_RESULTS } else { KEY }.into());
        blocks.push(text_caveats(&changes::caveats(self.steps, &self.changes)));
        for_terminal(&blocks)
    }

    /// Writes plots/*.svg and trend.html, and returns the last one's path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let mut files = FileNames::default();
        let room = Room::new();
        let mut sections = Vec::new();
        for group in &self.groups {
            let plot = |figure| plots::trend::plot(self, group, figure, &mut files);
            let plots = group.figures().into_iter().map(plot).collect::<Result<Vec<_>, _>>()?;
            for plot in &plots {
                replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
            }
            sections.push(section(
                &group.title(),
                KEY,
                html! { (figures(&room, &plots)) (table(&group.table(self.steps))) },
            ));
        }
        let lines = changes::caveats(self.steps, &self.changes);
        let (first, rest) = lines.split_at(lines.len().min(MAX_OPEN_CAVEATS));
        let body = html! {
            header { h1 { "Frame times along a series" } p.note { "shatterbench" } }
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

    /// Whether something other than the code changed between this folder and the one before.
    pub(crate) fn is_unlike_the_last(&self, index: usize) -> bool {
        !self.changes[index].is_empty()
    }

    fn folders(&self) -> Table {
        let mut table = Table::new(&["Folder", "Started", "Label", "Processor", "Renderer"]);
        for (index, TrendStep { manifest, .. }) in self.steps.iter().enumerate() {
            let started = if manifest.started.is_empty() { ABSENT } else { &manifest.started };
            let renderer = if manifest.imported { "an imported capture".into() } else { manifest.renderer.to_string() };
            let (label, cpu) = (manifest.label.clone(), manifest.host.cpu.clone());
            table.rows.push(vec![step_title(self.steps, index), started.into(), label, cpu, renderer]);
        }
        table
    }
}
