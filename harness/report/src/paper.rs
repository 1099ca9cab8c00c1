//! Our ratios of runtime fracture to a prefab swap, beside those of Thomas and Zhang (2022).

use shatterbench_results::Phase;

use crate::model::{Panel, SceneView};
use crate::ratios::quotient;
use crate::table::Table;
use crate::words::{estimate, number};

pub(crate) const SOURCE: &str = "The paper is Thomas and Zhang (2022), \"Real-time fracturing in video games\" \
    (Multimedia Tools and Applications, DOI 10.1007/s11042-022-13049-x). It breaks a window into 15 shards, reads the \
    times from Unity's profiler in a development build, and reports no repeats. The engines differ, so only ratios \
    can be compared.";

const SCENE: &str = "window";
const SCENE_DESCRIPTION: &str = "A shop window, shot twice";
const SHARDS: u64 = 15;

const PHASES: [Phase; 3] = [Phase::Script, Phase::Physics, Phase::Render];

/// The paper's results: each machine's name, and the times in ms of [`PHASES`] in the first break, for the prefab swap
/// and then for runtime fracture.
const PUBLISHED: [(&str, [f64; 3], [f64; 3]); 2] = [
    ("Paper: basic laptop", [1.06, 6.54, 3.28], [18.59, 6.05, 3.08]),
    ("Paper: high-spec PC", [0.18, 0.49, 0.40], [5.00, 0.50, 0.37]),
];

/// Returns whether a panel's scene is the built-in window in the paper's number of shards, with no user's file and no
/// object that has its own method or extra pre-fracture.
fn matches_the_paper(scene: &SceneView, panel: &Panel) -> bool {
    panel.manifest.scenes.iter().filter(|record| record.name == scene.name).any(|record| {
        record.name == SCENE && record.description() == Some(SCENE_DESCRIPTION) && record.files().is_empty()
    }) && panel
        .breakables()
        .all(|object| object.method().is_none() && object.variants().or(object.prefab_depth()).is_none())
        && panel.summaries.iter().filter_map(|summary| summary.breaks.first()).all(|first| first.pieces == SHARDS)
}

/// Returns the table of ratios, or `None` unless the paper's scene was run with both a method that fractures at the hit
/// and one that does not.
pub(crate) fn ratios(scene: &SceneView) -> Option<Table> {
    let mut table = Table::new(&["Where", "Ratio", "Script", "Physics", "Render", "All three"]);
    for panel in scene.panels.iter().filter(|panel| matches_the_paper(scene, panel)) {
        for ratios in &panel.ratios {
            let (runtime, swap) = (&ratios.case.method, &ratios.baseline.method);
            // The paper compares the CPU time of two methods that both make rigid bodies.
            let is_comparable = [runtime, swap].iter().all(|method| !method.makes_no_bodies && !method.works_on_gpu);
            if is_comparable && runtime.fractures_at_hit && !swap.fractures_at_hit {
                let ratio = |phases: &[Phase]| estimate(ratios.of_impact(phases));
                let figures = PHASES.map(|phase| ratio(&[phase])).into_iter().chain([ratio(&PHASES)]);
                table.rows.push([panel.title(), quotient(ratios)].into_iter().chain(figures).collect());
            }
        }
    }
    if table.rows.is_empty() {
        return None;
    }
    for (machine, swap, runtime) in PUBLISHED {
        let by_phase = runtime.iter().zip(swap).map(|(runtime, swap)| runtime / swap);
        let all_three = runtime.iter().sum::<f64>() / swap.iter().sum::<f64>();
        let names = [machine.into(), "runtime ÷ prefab".into()];
        table.rows.push(names.into_iter().chain(by_phase.chain([all_three]).map(number)).collect());
    }
    Some(table)
}
