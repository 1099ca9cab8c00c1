//! Checks whether two sets of results can be compared, and collects the warnings about them.

use super::{CaseComparison, MIN_RUNS};
use crate::{Case, CaseId, Difference, DifferenceKind, Manifest, Results, Role, Warning};

/// A reason why a comparison cannot pass, whatever its metrics say.
#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    /// One side lacks the runs that the warning names.
    CutShort(Role, Warning),
    /// A side has fewer than [`MIN_RUNS`] runs of a case.
    TooFewRuns,
    /// The baseline was measured in a separate job, on a busy machine.
    BusyBaseline,
    /// Something broke in some of a game's recordings, and nothing in others.
    RecordingsWithoutBreak,
}

/// Returns whether a difference affects the times more than any change of code would.
fn prevents_comparison(difference: &Difference) -> bool {
    use DifferenceKind::{Adapter, Build, Emulation, Machine, Pacing, Renderer, Source};
    matches!(difference.kind, Source | Machine | Renderer | Adapter | Build | Emulation | Pacing)
}

/// Describes each difference in the machine, the renderer or the build settings. Any of these outweighs a change of
/// code.
pub fn unlike_conditions(baseline: &Manifest, candidate: &Manifest) -> Vec<String> {
    baseline
        .differences(candidate)
        .into_iter()
        .filter(prevents_comparison)
        .map(|difference| difference.to_string())
        .collect()
}

pub(super) fn changed_inputs(baseline: &Manifest, candidate: &Manifest) -> Vec<Difference> {
    use DifferenceKind::{File, Profile, Scene};
    baseline.differences(candidate).into_iter().filter(|it| matches!(it.kind, File | Scene | Profile)).collect()
}

/// Returns a warning for each case that only one side has.
pub fn unmatched(baseline: &[CaseId], candidate: &[CaseId]) -> Vec<Warning> {
    let alone = sides(baseline, candidate).into_iter().flat_map(|(side, own, other)| {
        let alone = own.iter().filter(move |case| !other.contains(case));
        alone.map(move |case| Warning::Unmatched { side, case: case.clone() })
    });
    alone.collect()
}

/// Returns each side's role, its own value and the other side's value.
fn sides<T: Copy>(baseline: T, candidate: T) -> [(Role, T, T); 2] {
    [(Role::Baseline, baseline, candidate), (Role::Candidate, candidate, baseline)]
}

/// Returns the reasons why a comparison cannot pass.
pub(super) fn obstacles(
    baseline: &Results,
    candidate: &Results,
    cases: &[CaseComparison],
    is_one_job: bool,
) -> Vec<Obstacle> {
    let mut obstacles = unfinished_sides(&baseline.manifest, &candidate.manifest);
    if cases.iter().any(|case| case.baseline_runs.min(case.candidate_runs) < MIN_RUNS) {
        obstacles.push(Obstacle::TooFewRuns);
    }
    let is_compared = |case: &&Case| cases.iter().any(|compared| compared.id == case.id);
    if !is_one_job && baseline.cases.iter().filter(is_compared).any(Case::is_disturbed) {
        obstacles.push(Obstacle::BusyBaseline);
    }
    // The first break is compared only if every recording has one. Without this obstacle, the frame that matters most
    // could drop out unnoticed.
    let games = [baseline, candidate].into_iter().filter(|side| side.manifest.in_game);
    let runs = games.flat_map(|side| &side.cases).flat_map(|case| case.runs());
    let has_break: Vec<bool> = runs.map(|run| run.impact_frame().is_some()).collect();
    if has_break.contains(&true) && has_break.contains(&false) {
        obstacles.push(Obstacle::RecordingsWithoutBreak);
    }
    obstacles
}

pub(super) fn warnings(baseline: &Results, candidate: &Results, is_one_job: bool) -> Vec<Warning> {
    let mut warnings = Vec::from_iter((!is_one_job).then_some(Warning::MeasuredApart));
    warnings.extend(difference_warnings(baseline.manifest.differences(&candidate.manifest)));
    let ids = |side: &Results| side.cases.iter().map(|case| case.id.clone()).collect::<Vec<_>>();
    warnings.extend(unmatched(&ids(baseline), &ids(candidate)));
    warnings.extend(stored_warnings(&baseline.manifest, &candidate.manifest));
    warnings
}

/// Returns one warning for each scene and profile that changed, and one for each other difference.
pub(super) fn difference_warnings(differences: Vec<Difference>) -> Vec<Warning> {
    let warning = |difference: Difference| match difference.kind {
        DifferenceKind::File | DifferenceKind::Scene => Warning::SceneChanged { scene: difference.of },
        DifferenceKind::Profile => Warning::ProfileChanged { profile: difference.of },
        _ => Warning::SidesDiffer(difference),
    };
    let mut warnings: Vec<Warning> = differences.into_iter().map(warning).collect();
    warnings.dedup();
    warnings
}

/// Returns the warnings that both sides stored, and then those of one side alone.
pub(super) fn stored_warnings(baseline: &Manifest, candidate: &Manifest) -> Vec<Warning> {
    let (before, after) = (baseline.warnings_and_damage(), candidate.warnings_and_damage());
    let mut warnings: Vec<Warning> = after.iter().filter(|warning| before.contains(warning)).cloned().collect();
    for (side, own, other) in sides(&before, &after) {
        let unshared = own.iter().filter(|warning| !other.contains(warning));
        warnings.extend(unshared.map(|warning| Warning::OfSide(side, warning.clone().into())));
    }
    warnings
}

/// Returns an obstacle for the runs that each side planned and did not finish.
pub(super) fn unfinished_sides(baseline: &Manifest, candidate: &Manifest) -> Vec<Obstacle> {
    let of_side = |(side, own, _): (Role, &Manifest, _)| {
        own.missing_runs().into_iter().map(move |missing| Obstacle::CutShort(side, missing))
    };
    sides(baseline, candidate).into_iter().flat_map(of_side).collect()
}
