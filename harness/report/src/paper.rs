//! Our ratios of runtime fracture to the swap, beside the published ones.

use shatterbench_results::stats::ratio_of_medians;
use shatterbench_results::{Case, Frame, Phase};

use crate::model::SceneView;
use crate::table::Table;
use crate::words::{estimate, number};

pub(crate) const SOURCE: &str = "The paper is \"Real-time fracturing in video games\" (Multimedia Tools and Applications, \
    DOI 10.1007/s11042-022-13049-x): a window in 15 shards, read from Unity's profiler in a development build, with no \
    repeats reported. The engines differ, so only ratios can be compared.";

const PHASES: [Phase; 3] = [Phase::Script, Phase::Physics, Phase::Render];

/// Milliseconds of [`PHASES`] at the first impact: the machine, the swap, and runtime fracture.
const PUBLISHED: [(&str, [f64; 3], [f64; 3]); 2] = [
    ("Paper: basic laptop", [1.06, 6.54, 3.28], [18.59, 6.05, 3.08]),
    ("Paper: high-spec PC", [0.18, 0.49, 0.40], [5.00, 0.50, 0.37]),
];

/// Absent unless some panel has both a method that fractures at the hit and one that does not.
pub(crate) fn ratios(scene: &SceneView) -> Option<Table> {
    let mut table = Table::new(&["Where", "Ratio", "Script", "Physics", "Render", "All three"]);
    for panel in &scene.panels {
        // The paper sets bodies against bodies, and by their time on the CPU.
        let is_comparable = |case: &&Case| !case.method.makes_no_bodies && !case.method.works_on_gpu;
        let cases = || panel.summaries.iter().map(|summary| summary.case).filter(is_comparable);
        let Some(baseline) = cases().find(|case| !case.method.fractures_at_hit) else { continue };
        for case in cases().filter(|case| case.method.fractures_at_hit) {
            let ratio =
                |phases: &[Phase]| estimate(ratio_of_medians(&impact_ms(case, phases), &impact_ms(baseline, phases)));
            let names = [panel.title(), format!("{} ÷ {}", case.id.method, baseline.id.method)];
            table
                .rows
                .push(names.into_iter().chain(PHASES.map(|phase| ratio(&[phase]))).chain([ratio(&PHASES)]).collect());
        }
    }
    if table.rows.is_empty() {
        return None;
    }
    for (machine, swap, runtime) in PUBLISHED {
        let by_phase = runtime.iter().zip(swap).map(|(runtime, swap)| runtime / swap);
        let all_three = runtime.iter().sum::<f64>() / swap.iter().sum::<f64>();
        let names = [machine.into(), "runtime ÷ swap".into()];
        table.rows.push(names.into_iter().chain(by_phase.chain([all_three]).map(number)).collect());
    }
    Some(table)
}

/// Each run's time in these phases of the impact frame.
fn impact_ms(case: &Case, phases: &[Phase]) -> Vec<f64> {
    let sum = |frame: &Frame| phases.iter().map(|phase| frame.phase_ms(*phase)).sum();
    case.impact_frame().map(|frame| case.across_runs(frame, sum)).unwrap_or_default()
}
