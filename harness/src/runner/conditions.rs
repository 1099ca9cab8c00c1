//! The warnings about a finished job: too few runs, a busy machine, or runs that did not repeat.

use std::collections::HashMap;

use shatterbench_results::stats::MIN_RUNS_FOR_CONFIDENCE;
use shatterbench_results::{BusyLimit, CaseId, Manifest, RunFacts, Warning};

pub(crate) fn too_few_runs(manifest: &Manifest) -> Option<Warning> {
    let count_of = |case: &CaseId| manifest.runs.iter().filter(|run| run.id.case == *case).count();
    let are_too_few = manifest.runs.iter().any(|run| count_of(&run.id.case) < MIN_RUNS_FOR_CONFIDENCE);
    are_too_few.then_some(Warning::TooFewRuns)
}

/// Returns a warning if the machine was busy. Unlike [`disturbances`], it also suits runs that did different work.
pub(crate) fn machine_disturbances(manifest: &Manifest) -> Vec<Warning> {
    let (runs, limit) = (&manifest.runs, BusyLimit::of(&manifest.host));
    let mut by_case = HashMap::<&CaseId, Vec<&RunFacts>>::new();
    runs.iter().for_each(|run| by_case.entry(&run.id.case).or_default().push(&run.facts));
    let warning = by_case.into_values().any(|facts| limit.spoils(facts)).then(|| Warning::MachineBusy {
        limit_cores: limit.cores,
        disturbed_runs: runs.iter().filter(|run| limit.disturbs(&run.facts)).count(),
        runs: runs.len(),
    });
    Vec::from_iter(warning)
}

pub(crate) fn disturbances(manifest: &Manifest) -> Vec<Warning> {
    let (mut warnings, runs) = (machine_disturbances(manifest), &manifest.runs);
    for run in runs {
        let CaseId { scene, method, .. } = &run.id.case;
        let first = runs.iter().find(|other| other.id.case.scene == *scene && other.id.case.method == *method);
        if first.is_some_and(|first| first.facts.state_hash != run.facts.state_hash) {
            warnings.push(Warning::DidNotRepeat { scene: scene.clone(), method: method.clone() });
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use shatterbench_report::warning_text;
    use shatterbench_results::{FinishedRun, RunId};

    use super::*;

    fn warnings_for(runs: &[(&str, f64)]) -> Vec<String> {
        let finished = |(hash, cores): &(&str, f64)| FinishedRun {
            id: RunId::default(),
            frames: 1,
            events: 0,
            facts: RunFacts { state_hash: (*hash).into(), background_cores: Some(*cores), ..RunFacts::default() },
        };
        let manifest = Manifest { runs: runs.iter().map(finished).collect(), ..Manifest::default() };
        disturbances(&manifest).into_iter().chain(too_few_runs(&manifest)).map(|it| warning_text(&it)).collect()
    }

    #[test]
    fn each_disturbance_is_named_and_a_clean_job_has_none() {
        let clean = [("a", 0.1); 6];
        assert_eq!(warnings_for(&clean), [""; 0]);
        assert_eq!(warnings_for(&[&clean[..], &[("a", 1.0)]].concat()), [""; 0]);
        assert!(warnings_for(&[&clean[..], &[("a", 1.0); 2]].concat())[0].contains("busy"));
        assert!(warnings_for(&[&clean[..], &[("b", 0.0)]].concat())[0].contains("did not repeat"));
        assert!(warnings_for(&clean[..5])[0].contains("fewer than 6 runs"));
    }
}
