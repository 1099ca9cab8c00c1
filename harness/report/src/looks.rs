//! The measured looks of each method, beside its cost.

use shatterbench_results::stats::Estimate;
use shatterbench_results::{MeasuredLooks, Summary};

use crate::model::{Panel, Report, SceneView};
use crate::table::Table;
use crate::words::{ABSENT, estimate};

pub(crate) const TITLE: &str = "Looks beside cost";
pub(crate) const KEY: &str = "These figures come from trial breaks that are not timed. Variety is 0 if every break \
    makes the same pieces, and nears 1 if no piece recurs. Gathering is 0 if a piece's size does not depend on its \
    distance from the hit, and nears 1 if the small pieces are all at the hit. Breaks again is how often the largest \
    piece broke when it was struck.";

/// Returns a case's measured looks, or `None` if its folder has none.
pub(crate) fn of_case<'a>(report: &Report<'a>, panel: &Panel, summary: &Summary) -> Option<&'a MeasuredLooks> {
    let machine = report.machines.iter().find(|machine| std::ptr::eq(&machine.results.manifest, panel.manifest))?;
    let id = &summary.case.id;
    let mut pictures = machine.results.pictures.iter();
    pictures.find(|pictures| pictures.scene == id.scene && pictures.method == id.method)?.looks.as_ref()
}

pub(crate) fn are_in(report: &Report, panel: &Panel) -> bool {
    panel.summaries.iter().any(|summary| of_case(report, panel, summary).is_some())
}

/// Returns the time that the looks (the figures of a break's appearance) are plotted against: the worst frame, which
/// decides the verdict. Returns `None` for a method whose cost lies on a GPU that was not measured.
pub(crate) fn cost_ms(summary: &Summary) -> Option<Estimate> {
    (!summary.case.is_unmeasured()).then_some(summary.worst.frame_ms)
}

pub(crate) fn table(report: &Report, scene: &SceneView) -> Option<Table> {
    let columns = ["Worst frame ms", "Variety", "Gathering", "Breaks again", "Pieces broken in the scene"];
    let row = |panel: &Panel, summary: &Summary| {
        let looks = of_case(report, panel, summary);
        let cell = |text: fn(&MeasuredLooks) -> String| looks.map_or(ABSENT.into(), text);
        [[
            cost_ms(summary).map_or("not measured".into(), |cost| estimate(Some(cost))),
            cell(|looks| hundredths(looks.variety)),
            cell(|looks| hundredths(looks.gathering)),
            cell(|looks| format!("{:.0}%", 100.0 * looks.breaks_again)),
            cell(|looks| looks.pieces_broken.to_string()),
        ]]
    };
    scene.panels.iter().any(|panel| are_in(report, panel)).then(|| Table::by_case(scene, columns, row))
}

fn hundredths(value: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0)
}
