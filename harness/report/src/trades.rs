//! The compromises that a scene makes to save time, which a reader needs beside the verdicts.

use shatterbench_results::Case;

use crate::model::{Panel, SceneView, distinct};
use crate::words::short_list;

/// The most objects that are named as having a method of their own. The rest are counted.
const MAX_NAMES: usize = 8;

/// Returns each compromise once, since all profiles make the same ones.
pub(crate) fn sentences(scene: &SceneView) -> Vec<String> {
    let summaries = scene.panels.iter().flat_map(|panel| &panel.summaries);
    distinct(
        scene
            .panels
            .iter()
            .filter_map(objects_with_own_method)
            .chain(summaries.filter_map(|summary| debris(summary.case))),
    )
}

fn objects_with_own_method(panel: &Panel) -> Option<String> {
    let clause = |method: &str| {
        let kept = panel.breakables().filter(|object| object.method() == Some(method));
        let names: Vec<&str> = kept.map(|object| object.name()).collect();
        format!("{method} breaks {}", short_list(&names, MAX_NAMES))
    };
    let methods = distinct(panel.breakables().filter_map(|object| object.method()));
    let clauses: Vec<String> = methods.into_iter().map(clause).collect();
    (!clauses.is_empty()).then(|| format!("Whichever method is compared, {}.", clauses.join("; ")))
}

fn debris(case: &Case) -> Option<String> {
    let facts = &case.runs()[0].facts;
    let compromises = [
        (facts.frozen_pieces, "ended frozen, unable to move until struck (limits.freeze_s)"),
        (facts.simplified_pieces, "collided with the world but passed through each other (limits.simple_size)"),
    ];
    let clause = |(count, what): (Option<u32>, &str)| Some(format!("{} {what}", count.filter(|count| *count > 0)?));
    let clauses: Vec<String> = compromises.into_iter().filter_map(clause).collect();
    (!clauses.is_empty()).then(|| {
        let (method, made) = (&case.id.method, case.pieces_made());
        format!("To save time, {method} gave up some realism: of its {made} pieces, {}.", clauses.join(", and "))
    })
}
