//! Whether two sets of results can be compared at all, and what else a reader has to know.

use super::{CaseComparison, MIN_RUNS};
use crate::{CaseId, Manifest, Results};

/// How the machine, the renderer or the build settings differ. Any of these outweighs a change of code.
pub fn unlike_conditions(baseline: &Manifest, candidate: &Manifest) -> Vec<String> {
    let conditions = |Manifest { host, renderer, adapter, build, imported, in_game, lockstep, .. }: &Manifest| {
        [
            (
                "source",
                if *imported {
                    "a capture"
                } else if *in_game {
                    "a game"
                } else if *lockstep {
                    "a gate's lockstep"
                } else {
                    "a replay"
                }
                .to_owned(),
            ),
            ("processor", host.cpu.clone()),
            ("number of cores", host.cores.to_string()),
            ("operating system", host.os.clone()),
            ("power", if host.on_battery == Some(true) { "battery" } else { "mains" }.into()),
            ("renderer", renderer.to_string()),
            ("adapter", adapter.as_ref().map(|adapter| adapter.name.clone()).unwrap_or_default()),
            ("work on the device", adapter.as_ref().map(|it| it.gpu_preprocessing.clone()).unwrap_or_default()),
            (
                "timing of the device",
                if adapter.as_ref().is_some_and(|it| it.timestamps) { "stamps" } else { "waits" }.into(),
            ),
            ("compiler", build.compiler.clone()),
            ("build target", build.target.clone()),
            ("optimisation", build.optimisation.clone()),
            ("debug assertions", build.debug_assertions.to_string()),
        ]
    };
    let both = conditions(baseline).into_iter().zip(conditions(candidate));
    let unlike = both.filter(|(before, after)| before != after);
    let emulation = |manifest: &Manifest, profile| if manifest.has_pauses(profile) { "pauses" } else { "scaled times" };
    let emulations = baseline.unlike_emulations(candidate).map(|profile| {
        format!(
            "emulation of {profile}: {:?} against {:?}",
            emulation(baseline, profile),
            emulation(candidate, profile)
        )
    });
    unlike
        .map(|((name, before), (_, after))| format!("{name}: {before:?} against {after:?}"))
        .chain(emulations)
        .collect()
}

/// The warning for a case that only this side has.
pub fn unmatched(side: &str, case: &CaseId) -> String {
    format!("Only the {side} has {case}, so it was not compared.")
}

fn sides<'a>(baseline: &'a Results, candidate: &'a Results) -> [(&'static str, &'a Results, &'a Results); 2] {
    [("baseline", baseline, candidate), ("candidate", candidate, baseline)]
}

/// What keeps a comparison from passing.
pub(super) fn obstacles(baseline: &Results, candidate: &Results, cases: &[CaseComparison]) -> Vec<String> {
    let mut obstacles = Vec::new();
    for (side, own, _) in sides(baseline, candidate) {
        obstacles.extend(own.manifest.missing_lines().iter().map(|line| format!("The {side} is cut short. {line}")));
    }
    if cases.iter().any(|case| case.baseline_runs.min(case.candidate_runs) < MIN_RUNS) {
        obstacles.push(format!("There are fewer than {MIN_RUNS} runs a side, which is too few to judge."));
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
    warnings
        .extend(unlike_conditions(before, after).iter().map(|difference| format!("The sides differ in {difference}.")));
    if before.seed != after.seed {
        warnings.push(format!("The seeds differ: {} against {}.", before.seed, after.seed));
    }
    let scenes =
        after.scenes.iter().filter(|scene| before.scenes.iter().any(|old| old.name == scene.name && old != *scene));
    warnings.extend(scenes.map(|scene| format!("The scene {} has changed.", scene.name)));
    let profiles = after
        .profiles
        .iter()
        .filter(|profile| before.profiles.iter().any(|old| old.name == profile.name && old != *profile));
    warnings.extend(profiles.map(|profile| format!("The profile {} has changed.", profile.name)));

    for (side, own, other) in sides(baseline, candidate) {
        let alone = own.cases.iter().filter(|case| other.cases.iter().all(|twin| twin.id != case.id));
        warnings.extend(alone.map(|case| unmatched(side, &case.id)));
        let unshared = own.manifest.warnings.iter().filter(|warning| !other.manifest.warnings.contains(warning));
        warnings.extend(unshared.map(|warning| format!("The {side}: {warning}")));
    }
    warnings.extend(after.warnings.iter().filter(|warning| before.warnings.contains(warning)).cloned());
    warnings
}
