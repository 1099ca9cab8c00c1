//! The main figures of a series of result folders, and trend.csv.

use std::path::{Path, PathBuf};

use crate::analysis::stats::Estimate;
use crate::format::folder::{replace_file, short_names};
use crate::format::rows::{MS_DECIMALS, case_cells};
use crate::format::sheet::{number_cell, text_cell, to_csv};
use crate::{CaseId, Manifest, Results, ResultsError, Summary};

/// A figure that is followed along a series.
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

    /// Its name in columns and plots.
    pub fn name(self) -> &'static str {
        ["impact", "worst", "typical"][self as usize]
    }
}

/// One case in one folder.
#[derive(Debug, Clone, PartialEq)]
pub struct TrendCase {
    /// Its names.
    pub id: CaseId,
    /// Its finished runs.
    pub runs: usize,
    figures_ms: [Option<Estimate>; 3],
}

impl TrendCase {
    /// A figure, if the case has it.
    pub fn ms(&self, figure: TrendFigure) -> Option<Estimate> {
        self.figures_ms[figure as usize]
    }
}

/// One folder of a series.
#[derive(Debug, Clone, PartialEq)]
pub struct TrendStep {
    /// The end of its path: as much as tells it from the others.
    pub name: String,
    /// Its run.json.
    pub manifest: Manifest,
    /// Its cases.
    pub cases: Vec<TrendCase>,
}

/// A series of result folders, without their frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Trend {
    /// The folders, in the order given.
    pub steps: Vec<TrendStep>,
}

impl Trend {
    /// Reads the folders one at a time, so that a long series needs no more memory than its largest.
    pub fn read(folders: &[PathBuf]) -> Result<Self, ResultsError> {
        let step = |(folder, name): (&PathBuf, String)| {
            let Results { manifest, cases, .. } = Results::read(folder)?;
            let cases = cases.iter().map(Summary::of).map(|summary| TrendCase {
                id: summary.case.id.clone(),
                runs: summary.case.runs().len(),
                figures_ms: [
                    summary.impact().map(|impact| impact.frame_ms),
                    Some(summary.worst.frame_ms),
                    summary.typical_ms(),
                ],
            });
            Ok(TrendStep { name, manifest, cases: cases.collect() })
        };
        Ok(Self { steps: folders.iter().zip(short_names(folders)).map(step).collect::<Result<_, ResultsError>>()? })
    }

    /// Writes trend.csv.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let mut header: Vec<String> =
            ["step", "folder", "label", "started", "scene", "method", "profile", "runs"].map(String::from).into();
        header.extend(
            TrendFigure::ALL
                .iter()
                .flat_map(|figure| ["", "_low", "_high"].map(|end| format!("{}{end}_ms", figure.name()))),
        );
        let mut rows = vec![header];
        for (number, step) in (1_usize..).zip(&self.steps) {
            for case in &step.cases {
                let mut cells = vec![number.to_string()];
                cells.extend([&step.name, &step.manifest.label, &step.manifest.started].map(|text| text_cell(text)));
                cells.extend(case_cells(&case.id));
                cells.push(case.runs.to_string());
                for figure in case.figures_ms {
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
