//! Whether two sets of results can be compared at all, and what else a reader has to know.

use super::{CaseComparison, MIN_RUNS};
use crate::{Case, CaseId, Difference, DifferenceKind, Manifest, Results};

/// Whether a difference outweighs any change of code.
fn is_grave(difference: &Difference) -> bool {
    use DifferenceKind::{Adapter, Build, Emulation, Machine, Renderer, Source};
    matches!(difference.kind, Source | Machine | Renderer | Adapter | Build | Emulation)
}

/// How the machine, the renderer or the build settings differ. Any of these outweighs a change of code.
pub fn unlike_conditions(baseline: &Manifest, candidate: &Manifest) -> Vec<String> {
    baseline.differences(candidate).into_iter().filter(is_grave).map(|difference| difference.to_string()).collect()
}

pub(super) fn changed_inputs(baseline: &Manifest, candidate: &Manifest) -> Vec<Difference> {
    use DifferenceKind::{File, Profile, Scene};
    baseline.differences(candidate).into_iter().filter(|it| matches!(it.kind, File | Scene | Profile)).collect()
}

/// A warning for each case that only one side has.
pub fn unmatched(baseline: &[CaseId], candidate: &[CaseId]) -> Vec<String> {
    let sides = [("baseline", baseline, candidate), ("candidate", candidate, baseline)];
    let alone = sides.into_iter().flat_map(|(side, own, other)| {
        let alone = own.iter().filter(move |case| !other.contains(case));
        alone.map(move |case| format!("Only the {side} has {case}, so it was not compared."))
    });
    alone.collect()
}

fn sides<'a>(baseline: &'a Results, candidate: &'a Results) -> [(&'static str, &'a Results, &'a Results); 2] {
    [("baseline", baseline, candidate), ("candidate", candidate, baseline)]
}

/// What keeps a comparison from passing.
pub(super) fn obstacles(
    baseline: &Results,
    candidate: &Results,
    cases: &[CaseComparison],
    is_one_job: bool,
) -> Vec<String> {
    let mut obstacles = Vec::new();
    for (side, own, _) in sides(baseline, candidate) {
        obstacles.extend(own.manifest.missing_lines().iter().map(|line| format!("The {side} is cut short. {line}")));
    }
    if cases.iter().any(|case| case.baseline_runs.min(case.candidate_runs) < MIN_RUNS) {
        obstacles.push(format!("There are fewer than {MIN_RUNS} runs a side, which is too few to judge."));
    }
    let is_compared = |case: &&Case| cases.iter().any(|compared| compared.id == case.id);
    if !is_one_job && baseline.cases.iter().filter(is_compared).any(Case::is_disturbed) {
        obstacles.push(
            "The baseline was measured on a busy machine, which could hide a regression. Measure it again.".into(),
        );
    }
    // Left out in silence, the frame that matters most could not fail.
    let games = [baseline, candidate].into_iter().filter(|side| side.manifest.in_game);
    let runs = games.flat_map(|side| &side.cases).flat_map(|case| case.runs());
    let has_break: Vec<bool> = runs.map(|run| run.impact_frame().is_some()).collect();
    if has_break.contains(&true) && has_break.contains(&false) {
        obstacles.push("Nothing broke in some of the recordings, so no break was judged.".into());
    }
    obstacles
}

pub(super) fn warnings(baseline: &Results, candidate: &Results, is_one_job: bool) -> Vec<String> {
    let (before, after) = (&baseline.manifest, &candidate.manifest);
    let mut warnings = Vec::new();
    if !is_one_job {
        warnings.push(
            "The two sides were measured at different times, and the machine's drift between them is unmeasured."
                .into(),
        );
    }
    warnings.extend(before.differences(after).iter().map(|difference| match difference.kind {
        DifferenceKind::File | DifferenceKind::Scene => format!("The scene {} has changed.", difference.of),
        DifferenceKind::Profile => format!("The profile {} has changed.", difference.of),
        _ => format!("The sides differ in {difference}."),
    }));
    warnings.dedup();
    let ids = |side: &Results| side.cases.iter().map(|case| case.id.clone()).collect::<Vec<_>>();
    warnings.extend(unmatched(&ids(baseline), &ids(candidate)));

    warnings.extend(after.warnings.iter().filter(|warning| before.warnings.contains(warning)).cloned());
    for (side, own, other) in sides(baseline, candidate) {
        let unshared = own.manifest.warnings.iter().filter(|warning| !other.manifest.warnings.contains(warning));
        warnings.extend(unshared.map(|warning| format!("({side}) {warning}")));
    }
    warnings
}
