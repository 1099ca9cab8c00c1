//! The terminal's picture: each worst frame as a bar against its budget.

use crate::model::SceneView;
use crate::table::Table;
use crate::words::number;

/// The characters that stand for the budget, and for the longest bar.
const BUDGET_WIDTH: usize = 24;
const MAX_WIDTH: usize = 32;

pub(crate) fn table(scene: &SceneView) -> Table {
    let mut table = Table::by_case(scene, ["Worst frame against | the budget", "ms"], |panel, summary| {
        let (worst_ms, budget_ms) = (summary.worst.frame_ms.value, panel.profile.budget_ms());
        let bar = if summary.case.is_unmeasured() { "not measured".into() } else { bar(worst_ms / budget_ms) };
        [[bar, format!("{} of {}", number(worst_ms), number(budget_ms))]]
    });
    // Each profile is named once, on its first row.
    for row in (1..table.rows.len()).rev() {
        if table.rows[row][0] == table.rows[row - 1][0] {
            table.rows[row][0].clear();
        }
    }
    table
}

fn bar(share_of_budget: f64) -> String {
    let length = (share_of_budget * BUDGET_WIDTH as f64).ceil() as usize;
    let (within, over) = (length.min(BUDGET_WIDTH), length.min(MAX_WIDTH).saturating_sub(BUDGET_WIDTH));
    let cut_short = if length > MAX_WIDTH { "»" } else { "" };
    format!("{}{}|{}{cut_short}", "█".repeat(within), "·".repeat(BUDGET_WIDTH - within), "█".repeat(over))
}
