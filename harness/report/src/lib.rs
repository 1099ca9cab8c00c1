//! Turns result folders into terminal text, Markdown, SVG plots and one HTML file, and rendered frames into a clip.
//!
//! An internal crate of shatterbench: these items are not stable.

mod advice;
mod answer;
mod capacity;
pub mod clip;
mod comparison;
mod costs;
mod details;
mod gauge;
mod guesses;
mod html;
mod load;
mod looks;
mod model;
mod paper;
mod plain;
mod plots;
mod ratios;
mod repairs;
mod seeds;
mod series;
mod study;
mod table;
mod trace;
mod trades;
mod trend;
mod tune;
mod verdicts;
mod warnings;
mod words;
mod worst_frame;

use std::path::{Path, PathBuf};

use shatterbench_results::{Manifest, ProfileRecord, ResultsError, replace_file};

pub use capacity::CapacityReport;
pub use comparison::{ComparisonFormat, counts_text};
pub use costs::{CostsReport, cut_contact_sheet};
pub use model::Report;
pub use plain::{CAVEAT_MARK, printable, wrap_long_lines};
pub use plots::pixel_cost::{PixelCost, PixelCostPoint};
pub use seeds::SeedsReport;
pub use study::{BlindClip, TallyReport, study_page};
pub use trend::TrendReport;
pub use tune::{TuneReport, tune_progress, tuned_heading};
pub use warnings::{warning_text, warning_texts};

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] ResultsError),
    /// The plotting library failed. The fields are the plot's file name and the cause.
    #[error("cannot draw the plot `{0}`: {1}")]
    Plot(String, String),
}

/// Returns the label that a report gives to a folder's frame times under one profile, as in "native, CPU only".
pub fn timing_source(manifest: &Manifest, profile: &ProfileRecord) -> String {
    format!("{}, {}", model::profile_title(profile), model::scope(manifest))
}

impl Report<'_> {
    /// Returns the verdicts, the worst frame, its ratio and the caveats, in lines that fit a terminal.
    pub fn text(&self) -> String {
        plain::text(self)
    }

    /// Writes summary.md, plots/*.svg and report.html, and returns the path of report.html.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let mut files = plots::FileNames::default();
        let plots = self
            .scenes
            .iter()
            .map(|scene| plots::ScenePlots::of(self, scene, &mut files))
            .collect::<Result<Vec<_>, _>>()?;
        replace_file(&folder.join("summary.md"), plain::markdown(self).as_bytes())?;
        for plot in plots.iter().flat_map(plots::ScenePlots::all) {
            replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
        }
        let page = folder.join("report.html");
        replace_file(&page, html::page(self, &plots).as_bytes())?;
        Ok(page)
    }
}
