//! The measured looks of each method, beside its cost.

use shatterbench_results::stats::Estimate;
use shatterbench_results::{MeasuredLooks, Summary};

use crate::model::{Panel, Report, SceneView, distinct};
use crate::table::Table;
use crate::words::{ABSENT, estimate};

pub(crate) const TITLE: &str = "Looks beside cost";
pub(crate) const KEY: &str = "From trial breaks that are not timed. Variety is 0 if every break is the same, and nears 1 \
    as no piece recurs. Gathering is 0 if a piece's size has nothing to do with the hit, and nears 1 as small pieces \
    crowd there. Breaks again is how often the largest piece broke when it was struck.";

/// Absent in a folder from before looks were measured.
pub(crate) fn of_case<'a>(report: &Report<'a>, panel: &Panel, summary: &Summary) -> Option<&'a MeasuredLooks> {
    let machine = report.machines.iter().find(|machine| std::ptr::eq(&machine.results.manifest, panel.manifest))?;
    let id = &summary.case.id;
    let mut pictures = machine.results.pictures.iter();
    pictures.find(|pictures| pictures.scene == id.scene && pictures.method == id.method)?.looks.as_ref()
}

pub(crate) fn are_in(report: &Report, panel: &Panel) -> bool {
    panel.summaries.iter().any(|summary| of_case(report, panel, summary).is_some())
}

/// The cost that looks are set against: the frame that decides the verdict. Absent if it was not measured.
pub(crate) fn cost_ms(summary: &Summary) -> Option<Estimate> {
    Some(summary.worst.frame_ms)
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

/// [`table`] without the profile and the cost, which leaves one row for each method.
pub(crate) fn once_for_each_method(table: &Table) -> Table {
    let looks_only = |cells: &Vec<String>| [&cells[1..2], &cells[3..]].concat();
    Table { header: looks_only(&table.header), rows: distinct(table.rows.iter().map(looks_only)) }
}

fn hundredths(value: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0)
}
