//! Each method over its baseline, as a sentence and as a table.

use shatterbench_results::{Figure, Ratios};

use crate::model::SceneView;
use crate::table::Table;
use crate::words::estimate;

pub(crate) const TITLE: &str = "Method against method";
pub(crate) const KEY: &str = "Brackets hold a 95% interval. Where it is adjusted, each run is first divided by the \
    machine's pace in its own quiet frames just before the impact. That takes 6 runs, and quiet frames that are alike.";

/// A smaller difference between quiet frames is left to the table.
const NOTABLE_SHARE: f64 = 0.05;

pub(crate) fn quotient(ratios: &Ratios) -> String {
    format!("{} ÷ {}", ratios.case.id.method, ratios.baseline.id.method)
}

/// The ratio of the impact frames, and what qualifies it.
pub(crate) fn sentence(ratios: &Ratios) -> Option<(String, String)> {
    let frame = ratios.get(Figure::ImpactFrame)?;
    let doubt = match frame.interval {
        None => ", from too few runs for an interval",
        Some(_) if !frame.excludes(1.0) => ", no clear difference",
        Some(_) => "",
    };
    let claim = format!("Impact frame, {}: {}{doubt}.", quotient(ratios), estimate(Some(frame)));
    let script = ratios.get(Figure::ImpactScript).map(|ratio| format!("Its script: {}.", estimate(Some(ratio))));
    let unadjusted = ratios.get(Figure::ImpactFrameUnadjusted).filter(|_| ratios.is_adjusted());
    let unadjusted =
        unadjusted.map(|ratio| format!("Without taking the quiet frames as equal: {}.", estimate(Some(ratio))));
    let quiet = [Figure::QuietFrame, Figure::QuietFrameUnadjusted].into_iter().filter_map(|figure| ratios.get(figure));
    let quiet = quiet.into_iter().find(|ratio| ratio.excludes(1.0) && (ratio.value - 1.0).abs() > NOTABLE_SHARE);
    let quiet = quiet.map(|ratio| format!("Its quiet frames: {}.", estimate(Some(ratio))));
    Some((claim, unadjusted.into_iter().chain(script).chain(quiet).collect::<Vec<_>>().join(" ")))
}

pub(crate) fn table(scene: &SceneView) -> Option<Table> {
    let columns = [
        ("Impact frame", Figure::ImpactFrame),
        ("Its script", Figure::ImpactScript),
        ("Its physics", Figure::ImpactPhysics),
        ("Its render", Figure::ImpactRender),
        ("Quiet frame", Figure::QuietFrame),
        ("Quiet, unadjusted", Figure::QuietFrameUnadjusted),
    ];
    let mut table = Table::new(&[&["Profile", "Ratio"], &columns.map(|(name, _)| name)[..], &["Adjusted"]].concat());
    for panel in &scene.panels {
        table.rows.extend(panel.ratios.iter().map(|ratios| {
            let figures = columns.map(|(_, figure)| estimate(ratios.get(figure)));
            let adjusted = if ratios.is_adjusted() { "yes" } else { "no" }.into();
            [panel.title(), quotient(ratios)].into_iter().chain(figures).chain([adjusted]).collect()
        }));
    }
    (!table.rows.is_empty()).then_some(table)
}
