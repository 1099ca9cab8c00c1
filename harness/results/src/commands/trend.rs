//! The main figures of a series of result folders, and trend.csv.

use std::path::{Path, PathBuf};

use crate::analysis::compare::Quantity;
use crate::analysis::difference::bearing_on_counts;
use crate::analysis::stats::{Estimate, median};
use crate::format::folder::{replace_file, short_names};
use crate::format::rows::{MS_DECIMALS, case_cells};
use crate::format::sheet::{number_cell, text_cell, to_csv};
use crate::{BreakFrame, CaseId, CountedRun, Counts, Difference, Manifest, Results, ResultsError, Summary};

/// A figure that a trend plots for each folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrendFigure {
    /// The frame that first spawns pieces.
    Impact,
    /// The slowest frame.
    Worst,
    /// The median frame.
    Typical,
}

impl TrendFigure {
    /// Every figure, in the order of the columns.
    pub const ALL: [Self; 3] = [Self::Impact, Self::Worst, Self::Typical];

    /// Returns the figure's name in columns and plots.
    pub fn name(self) -> &'static str {
        ["impact", "worst", "typical"][self as usize]
    }
}

/// One case in one folder.
#[derive(Debug, Clone, PartialEq)]
pub struct TrendCase {
    /// The names of the scene, method and profile.
    pub id: CaseId,
    /// The number of finished runs.
    pub runs: usize,
    /// The state in which a counted run ended. A new hash means that the pieces fell another way.
    pub state_hash: Option<String>,
    figures: [Option<Estimate>; 3],
}

impl TrendCase {
    /// Returns a figure in the trend's unit, if the case has it.
    pub fn figure(&self, figure: TrendFigure) -> Option<Estimate> {
        self.figures[figure as usize]
    }
}

/// One folder of a series.
#[derive(Debug, Clone, PartialEq)]
pub struct TrendStep {
    /// The shortest end of the folder's path that tells it from the others.
    pub name: String,
    /// The folder's run.json.
    pub manifest: Manifest,
    /// The folder's cases.
    pub cases: Vec<TrendCase>,
    /// The processor's features, if instructions were counted.
    pub processor_features: Option<Vec<String>>,
}

impl TrendStep {
    fn of_times(folder: &Path, name: String) -> Result<Self, ResultsError> {
        let Results { manifest, cases, .. } = Results::read(folder)?;
        let cases = cases.iter().map(Summary::of).map(|summary| TrendCase {
            id: summary.case.id.clone(),
            runs: summary.case.runs().len(),
            state_hash: None,
            figures: [
                summary.impact().map(|impact| impact.frame_ms),
                Some(summary.worst.frame_ms),
                summary.typical_ms(),
            ],
        });
        Ok(Self { name, cases: cases.collect(), manifest, processor_features: None })
    }

    /// Reads the first seed of each case, so that folders with more seeds stay comparable.
    fn of_counts(folder: &Path, name: String) -> Result<Self, ResultsError> {
        let counts = Counts::read(folder)?;
        let case = |run: &CountedRun| {
            let frames: Vec<f64> = run.frames.iter().map(|frame| Quantity::Frame.among(frame) / 1e6).collect();
            let impact = BreakFrame::all(&run.events).first().map(|first| frames[first.frame]);
            let figures = [impact, frames.iter().copied().reduce(f64::max), median(frames)];
            TrendCase {
                id: run.case.clone(),
                runs: 1,
                state_hash: Some(run.work.state_hash.clone()),
                figures: figures.map(|figure| figure.map(|value| Estimate { value, interval: None })),
            }
        };
        let cases = counts.first_runs().map(case).collect();
        Ok(Self { name, cases, manifest: counts.manifest, processor_features: Some(counts.processor_features) })
    }

    /// Returns the differences between this folder and a later one that can affect the figures.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let found = self.manifest.differences(&after.manifest);
        match (&self.processor_features, &after.processor_features) {
            (Some(before), Some(after)) => bearing_on_counts(found, [before, after]),
            _ => found,
        }
    }
}

/// A series of result folders, without their frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Trend {
    /// The folders, in the order given.
    pub steps: Vec<TrendStep>,
    /// Whether the figures are millions of instructions, and not milliseconds.
    pub is_counted: bool,
}

impl Trend {
    /// Reads the folders one at a time, so that a long series needs no more memory than its largest. If the first holds
    /// counts of instructions, all must.
    pub fn read(folders: &[PathBuf]) -> Result<Self, ResultsError> {
        let is_counted = folders.first().is_some_and(|folder| Counts::are_in(folder));
        let read = if is_counted { TrendStep::of_counts } else { TrendStep::of_times };
        let steps = folders.iter().zip(short_names(folders)).map(|(folder, name)| read(folder, name));
        Ok(Self { steps: steps.collect::<Result<_, _>>()?, is_counted })
    }

    /// Writes trend.csv.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let mut header: Vec<String> =
            ["step", "folder", "label", "started", "scene", "method", "profile", "runs"].map(String::from).into();
        let unit = if self.is_counted { "million_instructions" } else { "ms" };
        header.extend(
            TrendFigure::ALL
                .iter()
                .flat_map(|figure| ["", "_low", "_high"].map(|end| format!("{}{end}_{unit}", figure.name()))),
        );
        let mut rows = vec![header];
        for (number, step) in (1_usize..).zip(&self.steps) {
            for case in &step.cases {
                let mut cells = vec![number.to_string()];
                cells.extend([&step.name, &step.manifest.label, &step.manifest.started].map(|text| text_cell(text)));
                cells.extend(case_cells(&case.id));
                cells.push(case.runs.to_string());
                for figure in case.figures {
                    let (low, high) = figure.and_then(|figure| figure.interval).unzip();
                    cells.extend([figure.map(|figure| figure.value), low, high].map(|ms| number_cell(ms, MS_DECIMALS)));
                }
                rows.push(cells);
            }
        }
        let path = folder.join("trend.csv");
        replace_file(&path, &to_csv(rows).map_err(ResultsError::io("write", &path))?)
    }
}
