//! The verdicts on runs that other processes disturbed.

use serde_json::json;
use shatterbench_results::compare::{Comparison, Judgement, Rule, check_budgets};
use shatterbench_results::{Manifest, Outcome, Results, Summary, Verdict};

use crate::{manifest, run_id, run_of};

/// Makes ten runs whose break takes `break_ms`, against a budget of 20 ms. Another process disturbs the first
/// `busy_runs`.
fn job(break_ms: f64, busy_runs: u32, started: &str) -> Results {
    let run = |number| {
        let mut run = run_of(&[2.0, break_ms], Some(1));
        run.facts.background_cores = Some(if number < busy_runs { 1.0 } else { 0.1 });
        (run_id(number), run)
    };
    let mut manifest = Manifest { started: started.into(), ..manifest(None) };
    manifest.scenes[0].keys.insert("budget".into(), json!({ "max_ms": 20, "peak_bodies": 0.5 }));
    Results::from_runs(manifest, &Vec::from_iter((0..10).map(run))).unwrap()
}

#[test]
fn a_busy_machine_can_show_that_a_case_holds_but_not_that_it_misses() {
    let outcome = |break_ms, busy_runs| Verdict::of(&Summary::of(&job(break_ms, busy_runs, "").cases[0])).outcome();
    assert_eq!(
        [outcome(10.0, 10), outcome(30.0, 2), outcome(30.0, 3)],
        [Outcome::Holds, Outcome::Misses, Outcome::Disturbed]
    );
}

#[test]
fn a_busy_machine_misses_no_budget_of_time() {
    let judgements =
        |busy_runs| Vec::from_iter(check_budgets(&job(30.0, busy_runs, "")).iter().map(|check| check.judgement));
    assert_eq!(judgements(0), [Judgement::Regressed; 2]);
    assert_eq!(judgements(10), [Judgement::Inconclusive, Judgement::Regressed]);
}

#[test]
fn between_two_jobs_a_busy_candidate_cannot_fail_and_a_busy_baseline_cannot_pass() {
    let verdict = |baseline, candidate| Comparison::of(&baseline, &candidate, Rule::default()).unwrap().verdict;
    assert_eq!(verdict(job(10.0, 0, "noon"), job(30.0, 10, "night")), Judgement::Inconclusive);
    assert_eq!(verdict(job(10.0, 10, "noon"), job(10.0, 0, "night")), Judgement::Inconclusive);
    assert_eq!(verdict(job(10.0, 0, "noon"), job(10.0, 10, "night")), Judgement::Passed);
    assert_eq!(verdict(job(10.0, 10, "noon"), job(30.0, 0, "night")), Judgement::Regressed);
    // The two sides of a gate run at the same time, so a busy machine slows both alike.
    assert_eq!(verdict(job(10.0, 10, "noon"), job(30.0, 10, "noon")), Judgement::Regressed);
}
