//! Checks the measurements against the limits in a scene's or a profile's `[budget]`.

use serde::Serialize;

use super::{Judgement, MIN_RUNS};
use crate::analysis::stats::{Estimate, median_estimate};
use crate::{CaseId, Manifest, Outcome, Phase, Results, SceneRecord, Summary};

/// The result of checking one case against one budget.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BudgetCheck {
    /// The case that was checked.
    #[serde(flatten)]
    pub id: CaseId,
    /// The key in `[budget]`, which is also a column of summary.csv.
    pub key: String,
    /// The largest value that the budget allows.
    pub limit: f64,
    /// The measured value, or `None` if the runs have no such figure.
    pub measured: Option<f64>,
    /// The 95% interval of the measured value.
    pub interval: Option<(f64, f64)>,
    /// The result: regressed if the whole interval is over the limit, and passed if none of it is. A time from a busy
    /// machine is never judged as regressed.
    pub judgement: Judgement,
}

/// Returns whether any scene or profile states a budget.
pub fn has_budgets(manifest: &Manifest) -> bool {
    manifest.scenes.iter().any(|scene| scene.budgets().next().is_some())
        || manifest.profiles.iter().any(|profile| profile.budgets().next().is_some())
}

/// Checks each case against its scene's budgets and its profile's. The times must not come from lockstep, which
/// inflates them.
pub fn check_budgets(results: &Results) -> Vec<BudgetCheck> {
    let mut checks = Vec::new();
    for case in &results.cases {
        let scene = results.manifest.scenes.iter().filter(|scene| scene.name == case.id.scene);
        let mut summary = None;
        for (key, limit) in scene.flat_map(SceneRecord::budgets).chain(case.profile.budgets()) {
            let estimate = figure(summary.get_or_insert_with(|| Summary::of(case)), key);
            let trusted = estimate.filter(|_| case.runs().len() >= MIN_RUNS);
            let judgement = match trusted.map(|estimate| Outcome::of(estimate, limit)) {
                Some(Outcome::Misses) if !(case.is_disturbed() && key.ends_with("_ms")) => Judgement::Regressed,
                Some(Outcome::Holds) if !(case.is_unmeasured() && is_of_whole_frames(key)) => Judgement::Passed,
                _ => Judgement::Inconclusive,
            };
            let (measured, interval) = (estimate.map(|found| found.value), estimate.and_then(|found| found.interval));
            checks.push(BudgetCheck { id: case.id.clone(), key: key.into(), limit, measured, interval, judgement });
        }
    }
    checks
}

/// Returns whether a budget is for whole frames, which include the wait for the GPU.
fn is_of_whole_frames(key: &str) -> bool {
    ["max_ms", "added_ms", "p50_ms", "p99_ms", "impact_frame_ms"].contains(&key)
}

fn figure(summary: &Summary, key: &str) -> Option<Estimate> {
    match key {
        "max_ms" => Some(summary.worst.frame_ms),
        "added_ms" => summary.worst.added_ms,
        "p50_ms" => summary.percentile_estimate(50.0),
        "p99_ms" => summary.percentile_estimate(99.0),
        "impact_script_ms" => summary.impact()?.phase_ms(Phase::Script),
        "impact_physics_ms" => summary.impact()?.phase_ms(Phase::Physics),
        "impact_render_ms" => summary.impact()?.phase_ms(Phase::Render),
        "impact_frame_ms" => Some(summary.impact()?.frame_ms),
        "peak_bodies" => summary.peak_bodies().map(|value| Estimate { value, interval: None }),
        "peak_memory_mb" => {
            median_estimate(summary.case.runs().iter().filter_map(|run| run.facts.peak_memory_mb).collect())
        }
        _ => None,
    }
}
