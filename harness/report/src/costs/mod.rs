//! The prices (measured costs of breaking) of a library of props as terminal text, Markdown, plots and one HTML file.

mod contact_sheet;
mod page;
mod plain;
mod tables;
mod view;
mod wording;

use std::path::{Path, PathBuf};

use shatterbench_results::costs::Costs;
use shatterbench_results::replace_file;

pub use contact_sheet::cut_contact_sheet;

use crate::ReportError;
use crate::plots::{self, FileNames};
use view::ProfileView;

/// The report of a `costs` job.
pub struct CostsReport<'a>(pub &'a Costs);

impl CostsReport<'_> {
    /// Returns the advice for each prop, the ratios and the caveats, for a terminal.
    pub fn text(&self) -> String {
        plain::text(self.0)
    }

    /// Writes summary.md, plots/*.svg and report.html, and returns the path of report.html.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let (views, mut files) = (ProfileView::all_of(self.0), FileNames::default());
        let plots_of = |view: &ProfileView| {
            let plots = view.by_count.iter().map(|it| plots::costs::plot(view.manifest, view.profile, it, &mut files));
            plots.collect::<Result<Vec<_>, _>>()
        };
        let plots = views.iter().map(plots_of).collect::<Result<Vec<_>, _>>()?;
        replace_file(&folder.join("summary.md"), plain::markdown(self.0).as_bytes())?;
        for plot in plots.iter().flatten() {
            replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
        }
        let page = folder.join("report.html");
        replace_file(&page, page::page(self.0, &views, &plots).as_bytes())?;
        Ok(page)
    }
}
