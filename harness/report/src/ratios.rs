//! The ratios of each method's times to its baseline's, as sentences and as a table.

use shatterbench_results::{Case, Figure, Ratios};

use crate::model::{Panel, SceneView};
use crate::table::Table;
use crate::words::{Statement, counted, estimate, number};

pub(crate) const TITLE: &str = "Method against method";
pub(crate) const KEY: &str = "Each ratio is one method's time divided by the other's, with its 95% interval in \
    brackets. The impact frame is the first break, and a quiet frame is a typical one before it. A machine's speed \
    drifts, so where there are at least 6 runs whose quiet frames are alike, each run is first corrected by its speed \
    just before the impact. A worst frame is corrected only if it comes soon after the impact.";

/// A sentence points out the difference between two figures if they differ by more than this share.
const NOTABLE_SHARE: f64 = 0.05;
/// Two methods' destruction counts as different if their piece counts differ by more than this share. Islands and empty
/// Voronoi cells alone can cause a smaller difference.
const NOTABLE_PIECES_SHARE: f64 = 0.1;

pub(crate) fn quotient(ratios: &Ratios) -> String {
    format!("{} ÷ {}", ratios.case.id.method, ratios.baseline.id.method)
}

/// Returns the ratio of the worst frames, with only the notes that a reader needs in order to quote it.
pub(crate) fn headline(ratios: &Ratios) -> Option<Statement> {
    let ratio = ratios.get(Figure::WorstFrame)?;
    let (method, baseline) = (&ratios.case.id.method, &ratios.baseline.id.method);
    let certainty = match ratio.interval {
        None => "There are too few runs for a 95% interval.".into(),
        Some((low, high)) => {
            let doubt = if ratio.excludes(1.0) { "" } else { ", so there is no clear difference" };
            format!("The 95% interval is {} to {}{doubt}.", number(low), number(high))
        }
    };
    let basis = match ratios.is_worst_frame_adjusted() {
        true => Some("Ratios are corrected for drift in the machine's speed.".into()),
        false => differing_quotient(ratios).map(|_| "A ratio is the median over all pairs of runs.".into()),
    };
    Some(Statement {
        claim: format!(
            "The worst frame of {method} takes {} times as long as that of {baseline}.",
            number(ratio.value)
        ),
        notes: [Some(certainty), basis, different_destruction(ratios)].into_iter().flatten().collect(),
    })
}

/// Returns every ratio of a scene's worst frames, with all that qualifies it.
pub(crate) fn statements(scene: &SceneView) -> Vec<Statement> {
    let in_full = |panel: &Panel, ratios: &Ratios| {
        let Statement { claim, mut notes } = headline(ratios)?;
        let is_disturbed = ratios.case.is_disturbed() || ratios.baseline.is_disturbed();
        let first_break = other_ratio("The first break", ratios, Figure::ImpactFrame);
        let further = [
            is_disturbed.then(|| "The machine was busy, so this ratio is rough.".into()),
            differing_quotient(ratios).map(|it| format!("Simply dividing the two median times gives {}.", number(it))),
            other_frames(ratios),
            first_break.filter(|_| !ratios.is_impact_the_worst()),
            other_ratio("Script time in the first break", ratios, Figure::ImpactScript),
            quiet_frames(ratios),
        ];
        notes.extend(further.into_iter().flatten());
        Some(Statement { claim: format!("{}: {claim}", panel.title()), notes })
    };
    let pairs = scene.panels.iter().flat_map(|panel| panel.ratios.iter().map(move |ratios| (panel, ratios)));
    pairs.filter_map(|(panel, ratios)| in_full(panel, ratios)).collect()
}

fn other_ratio(subject: &str, ratios: &Ratios, figure: Figure) -> Option<String> {
    let (ratio, baseline) = (ratios.get(figure)?, &ratios.baseline.id.method);
    Some(format!("{subject}: {} times that of {baseline}.", estimate(Some(ratio))))
}

fn different_destruction(Ratios { case, baseline, .. }: &Ratios) -> Option<String> {
    let [own, other] = [case, baseline].map(|case| case.pieces_made());
    (own.abs_diff(other) as f64 > NOTABLE_PIECES_SHARE * own.min(other) as f64).then(|| {
        let (method, baseline) = (&case.id.method, &baseline.id.method);
        format!("Over a whole run, {method} makes {} and {baseline} makes {other}.", counted(own, "piece"))
    })
}

/// Returns the quotient of the two median worst frames if it is far from the ratio, since a reader who divides the two
/// times has to be told why.
fn differing_quotient(ratios: &Ratios) -> Option<f64> {
    let [own, other] = [ratios.case, ratios.baseline].map(Case::worst_frame_ms);
    let ratio = ratios.get(Figure::WorstFrame)?.value;
    Some(own / other).filter(|quotient| (quotient / ratio - 1.0).abs() > NOTABLE_SHARE)
}

/// Names the frames that the ratio divides, if they differ from the slowest frames of the median timeline, as noise can
/// make them.
fn other_frames(ratios: &Ratios) -> Option<String> {
    let sides = [ratios.case, ratios.baseline].into_iter().zip(ratios.worst_frames);
    let others = sides.filter(|(case, frame)| case.worst_frame() != *frame);
    let others = Vec::from_iter(others.map(|(case, frame)| format!("frame {frame} of {}", case.id.method)));
    (!others.is_empty()).then(|| {
        format!("The ratio uses {}, the slowest once all runs are scaled to the same speed.", others.join(" and "))
    })
}

fn quiet_frames(ratios: &Ratios) -> Option<String> {
    let differs = |figure: &Figure| {
        ratios.get(*figure).is_some_and(|ratio| ratio.excludes(1.0) && (ratio.value - 1.0).abs() > NOTABLE_SHARE)
    };
    let figure = [Figure::QuietFrame, Figure::QuietFrameUnadjusted].into_iter().find(differs)?;
    other_ratio("Frames before any break differ too", ratios, figure)
}

pub(crate) fn table(scene: &SceneView) -> Option<Table> {
    let columns = [
        ("Worst frame", Figure::WorstFrame),
        ("Worst, uncorrected", Figure::WorstFrameUnadjusted),
        ("Impact frame", Figure::ImpactFrame),
        ("Impact script", Figure::ImpactScript),
        ("Impact physics", Figure::ImpactPhysics),
        ("Impact render", Figure::ImpactRender),
        ("Quiet frame", Figure::QuietFrame),
        ("Quiet, uncorrected", Figure::QuietFrameUnadjusted),
    ];
    let mut table =
        Table::new(&[&["Profile", "Ratio"], &columns.map(|(name, _)| name)[..], &["Corrected for drift"]].concat());
    for panel in &scene.panels {
        table.rows.extend(panel.ratios.iter().map(|ratios| {
            let figures = columns.map(|(_, figure)| estimate(ratios.get(figure)));
            let adjusted = if ratios.is_adjusted() { "yes" } else { "no" }.into();
            [panel.title(), quotient(ratios)].into_iter().chain(figures).chain([adjusted]).collect()
        }));
    }
    (!table.rows.is_empty()).then_some(table)
}
