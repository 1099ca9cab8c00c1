//! The prices of a library of props as terminal text, plots and one HTML file.

mod contact_sheet;
mod page;
mod view;
mod wording;

use std::path::{Path, PathBuf};

use shatterbench_results::costs::{Costs, Decision};
use shatterbench_results::replace_file;

pub use contact_sheet::cut_contact_sheet;

use crate::ReportError;
use crate::model::{profile_title, scope};
use crate::plain::{for_terminal, text_caveats, text_table};
use crate::plots::{self, FileNames};
use crate::table::Table;
use crate::words::estimate;
use view::{NOTHING_PRICED, ProfileView, caveats, count};

/// For each profile, in a terminal. The costliest come first.
const MAX_ROWS: usize = 40;

/// A library's prices, ready to be shown.
pub struct CostsReport<'a>(pub &'a Costs);

impl CostsReport<'_> {
    /// The decisions, the ratios and what has no price, for a terminal.
    pub fn text(&self) -> String {
        let mut blocks = Vec::new();
        for view in ProfileView::all_of(self.0) {
            let verdict = wording::verdict(view.profile, &view.decisions);
            blocks.push(format!("{}, {}: {verdict}", profile_title(view.profile), scope(view.manifest)));
            blocks.extend((!view.decisions.is_empty()).then(|| text_table(&decision_table(&view.decisions))));
            let left_out = view.decisions.len().saturating_sub(MAX_ROWS);
            blocks.extend((left_out > 0).then(|| format!("The report has {left_out} more.")));
            blocks.extend(Some(view.ratios().join("\n")).filter(|lines| !lines.is_empty()));
        }
        if blocks.is_empty() {
            blocks.push(NOTHING_PRICED.into());
        }
        blocks.push(text_caveats(&caveats(self.0)));
        for_terminal(&blocks)
    }

    /// Writes plots/*.svg and report.html, and returns the last one's path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let (views, mut files) = (ProfileView::all_of(self.0), FileNames::default());
        let plots_of = |view: &ProfileView| {
            let plots = view.by_count.iter().map(|it| plots::costs::plot(view.manifest, view.profile, it, &mut files));
            plots.collect::<Result<Vec<_>, _>>()
        };
        let plots = views.iter().map(plots_of).collect::<Result<Vec<_>, _>>()?;
        for plot in plots.iter().flatten() {
            replace_file(&folder.join("plots").join(&plot.file), plot.svg.as_bytes())?;
        }
        let page = folder.join("report.html");
        replace_file(&page, page::page(self.0, &views, &plots).as_bytes())?;
        Ok(page)
    }
}

fn decision_table(decisions: &[Decision]) -> Table {
    let mut table = Table::new(&["Prop", "Advice", "Best at runtime", "Pieces", "Adds ms", "In one frame"]);
    table.rows.extend(decisions.iter().take(MAX_ROWS).map(|Decision { asset, advice, runtime, .. }| {
        vec![
            asset.name.clone(),
            wording::heading(*advice).into(),
            runtime.standing.id.method.clone(),
            count(runtime.pieces_asked),
            estimate(runtime.standing.worst.added_ms),
            count(runtime.in_one_frame),
        ]
    }));
    table
}
