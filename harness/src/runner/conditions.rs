//! Says what disturbed a job.

use std::collections::HashMap;

use shatterbench_results::stats::MIN_RUNS_FOR_CONFIDENCE;
use shatterbench_results::{BusyLimit, CaseId, Manifest, RunFacts};

pub(crate) fn too_few_runs(manifest: &Manifest) -> Option<String> {
    let count_of = |case: &CaseId| manifest.runs.iter().filter(|run| run.id.case == *case).count();
    manifest.runs.iter().any(|run| count_of(&run.id.case) < MIN_RUNS_FOR_CONFIDENCE).then(|| {
        format!("With fewer than {MIN_RUNS_FOR_CONFIDENCE} runs an interval is only their range, and is less sure than 95%; one run has none. Raise --runs.")
    })
}

/// What holds for any runs of one machine, whatever work they do.
pub(crate) fn machine_disturbances(manifest: &Manifest) -> Vec<String> {
    let (runs, limit) = (&manifest.runs, BusyLimit::of(&manifest.host));
    let mut by_case = HashMap::<&CaseId, Vec<&RunFacts>>::new();
    runs.iter().for_each(|run| by_case.entry(&run.id.case).or_default().push(&run.facts));
    let warning = by_case.into_values().any(|facts| limit.spoils(facts)).then(|| {
        format!(
            "The machine was busy: other processes used over {:.1} cores in {} of {} runs. Close them and measure again.",
            limit.cores,
            runs.iter().filter(|run| limit.disturbs(&run.facts)).count(),
            runs.len()
        )
    });
    Vec::from_iter(warning)
}

pub(crate) fn disturbances(manifest: &Manifest) -> Vec<String> {
    let (mut warnings, runs) = (machine_disturbances(manifest), &manifest.runs);
    for run in runs {
        let CaseId { scene, method, .. } = &run.id.case;
        let first = runs.iter().find(|other| other.id.case.scene == *scene && other.id.case.method == *method);
        if first.is_some_and(|first| first.facts.state_hash != run.facts.state_hash) {
            warnings.push(format!("{scene} / {method} did not repeat: its runs ended in different states, so a frame is not the same work in each."));
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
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
        disturbances(&manifest).into_iter().chain(too_few_runs(&manifest)).collect()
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
