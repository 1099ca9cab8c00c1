//! A method's worst frame as a bar against the budget.

use shatterbench_results::Summary;

use crate::model::Panel;
use crate::words::number;

/// The length of the longest bar, as a multiple of the budget.
pub(crate) const MAX_SHARE: f64 = 4.0 / 3.0;
/// The length of the budget in a terminal, in characters.
const BUDGET_CHARS: usize = 24;
/// The length of the longest bar in a terminal, in characters.
const MAX_CHARS: usize = (BUDGET_CHARS as f64 * MAX_SHARE).round() as usize;

/// Returns the worst frame as a multiple of the budget, or `None` if the method's cost was not measured.
pub(crate) fn share_of_budget(panel: &Panel, summary: &Summary) -> Option<f64> {
    (!summary.case.is_unmeasured()).then(|| summary.worst.frame_ms.value / panel.profile.budget_ms())
}

/// Returns the text beside a bar.
pub(crate) fn caption(panel: &Panel, summary: &Summary) -> String {
    if summary.case.is_unmeasured() {
        return "not measured".into();
    }
    format!("worst frame {} ms, budget {}", number(summary.worst.frame_ms.value), number(panel.profile.budget_ms()))
}

/// Draws one line for each method of a panel, for a terminal.
pub(crate) fn lines(panel: &Panel) -> Vec<String> {
    let name_chars = panel.summaries.iter().map(|it| it.case.id.method.chars().count()).max().unwrap_or_default();
    let bars = Vec::from_iter(panel.summaries.iter().map(|it| share_of_budget(panel, it).map(bar).unwrap_or_default()));
    let bar_chars = bars.iter().map(|bar| bar.chars().count()).max().unwrap_or_default();
    let line = |(summary, bar): (&Summary, &String)| {
        format!("  {:name_chars$}  {bar:bar_chars$}  {}", summary.case.id.method, caption(panel, summary))
    };
    panel.summaries.iter().zip(&bars).map(line).collect()
}

fn bar(share_of_budget: f64) -> String {
    let length = (share_of_budget * BUDGET_CHARS as f64).ceil() as usize;
    let (within, over) = (length.min(BUDGET_CHARS), length.min(MAX_CHARS).saturating_sub(BUDGET_CHARS));
    let cut_short = if length > MAX_CHARS { "»" } else { "" };
    format!("{}{}|{}{cut_short}", "█".repeat(within), "·".repeat(BUDGET_CHARS - within), "█".repeat(over))
}
