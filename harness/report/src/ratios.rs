//! Each method over its baseline, as a sentence and as a table.

use shatterbench_results::{Case, Figure, Ratios};

use crate::model::SceneView;
use crate::table::Table;
use crate::words::{counted, estimate, number};

pub(crate) const TITLE: &str = "Method against method";
pub(crate) const KEY: &str = "The impact frame is the first break. Brackets hold a 95% interval. Where it is adjusted, each run is first \
    divided by the machine's pace in its own quiet frames just before the impact. That \
    takes 6 runs, and quiet frames that are alike. \
    A worst frame is adjusted only if it comes soon after the impact.";

/// A smaller difference between two figures is left to the table.
const NOTABLE_SHARE: f64 = 0.05;
/// Islands and empty cells make counts of pieces differ by this much, where the destruction is the same.
const NOTABLE_PIECES_SHARE: f64 = 0.1;

pub(crate) fn quotient(ratios: &Ratios) -> String {
    format!("{} ÷ {}", ratios.case.id.method, ratios.baseline.id.method)
}

fn claim(subject: &str, ratios: &Ratios, figure: Figure) -> Option<String> {
    let ratio = ratios.get(figure)?;
    let doubt = match ratio.interval {
        None => ", from too few runs for an interval",
        Some(_) if !ratio.excludes(1.0) => ", no clear difference",
        Some(_) => "",
    };
    Some(format!("{subject}, {}: {}{doubt}.", quotient(ratios), estimate(Some(ratio))))
}

/// The headline, and what qualifies it.
pub(crate) fn of_worst_frames(ratios: &Ratios) -> Option<(String, Vec<String>)> {
    let claim = claim("Worst frame", ratios, Figure::WorstFrame)?;
    let is_disturbed = ratios.case.is_disturbed() || ratios.baseline.is_disturbed();
    let notes = [
        is_disturbed.then(|| "The machine was busy, so this ratio is rough.".into()),
        different_destruction(ratios),
        drift_correction(ratios),
        other_frames(ratios),
        script(ratios).filter(|_| ratios.is_impact_the_worst()),
        quiet_frames(ratios),
    ];
    Some((claim, notes.into_iter().flatten().collect()))
}

/// Absent if the headline is about that very frame.
pub(crate) fn of_first_break(ratios: &Ratios) -> Option<(String, Vec<String>)> {
    let claim = claim("First break", ratios, Figure::ImpactFrame).filter(|_| !ratios.is_impact_the_worst())?;
    Some((claim, Vec::from_iter(script(ratios))))
}

fn different_destruction(Ratios { case, baseline, .. }: &Ratios) -> Option<String> {
    let [own, other] = [case, baseline].map(|case| case.pieces_made());
    (own.abs_diff(other) as f64 > NOTABLE_PIECES_SHARE * own.min(other) as f64).then(|| {
        let (method, baseline) = (&case.id.method, &baseline.id.method);
        format!("The destruction differs: {method} made {} in the run, and {baseline} {other}.", counted(own, "piece"))
    })
}

/// A corrected ratio is not the quotient of the times below it, and a reader who divides them has to be told why.
fn drift_correction(ratios: &Ratios) -> Option<String> {
    let [own, other] = [ratios.case, ratios.baseline].map(Case::worst_frame_ms);
    let (ratio, quotient) = (ratios.get(Figure::WorstFrame)?.value, own / other);
    let reason = match ratios.is_worst_frame_adjusted() {
        true => "This ratio is corrected for the machine's changing speed",
        false => "This ratio compares every pair of runs, whose times vary",
    };
    ((quotient / ratio - 1.0).abs() > NOTABLE_SHARE)
        .then(|| format!("{reason}; the plain medians below give {}.", number(quotient)))
}

/// The lines below the ratio name the slowest frames of the plain medians, which noise can choose otherwise.
fn other_frames(ratios: &Ratios) -> Option<String> {
    let sides = [ratios.case, ratios.baseline].into_iter().zip(ratios.worst_frames);
    let others = sides.filter(|(case, frame)| case.worst_frame() != *frame);
    let others = Vec::from_iter(others.map(|(case, frame)| format!("frame {frame} of {}", case.id.method)));
    (!others.is_empty())
        .then(|| format!("The ratio takes {}: the worst, once each run's speed is allowed for.", others.join(" and ")))
}

fn script(ratios: &Ratios) -> Option<String> {
    ratios.get(Figure::ImpactScript).map(|ratio| format!("Script time alone: {}.", estimate(Some(ratio))))
}

fn quiet_frames(ratios: &Ratios) -> Option<String> {
    let quiet = [Figure::QuietFrame, Figure::QuietFrameUnadjusted].into_iter().filter_map(|figure| ratios.get(figure));
    let unlike = quiet.into_iter().find(|ratio| ratio.excludes(1.0) && (ratio.value - 1.0).abs() > NOTABLE_SHARE);
    unlike.map(|ratio| format!("Frames before any break differ too: {}.", estimate(Some(ratio))))
}

pub(crate) fn table(scene: &SceneView) -> Option<Table> {
    let columns = [
        ("Worst frame", Figure::WorstFrame),
        ("Worst, unadjusted", Figure::WorstFrameUnadjusted),
        ("Impact frame", Figure::ImpactFrame),
        ("Impact script", Figure::ImpactScript),
        ("Impact physics", Figure::ImpactPhysics),
        ("Impact render", Figure::ImpactRender),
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
