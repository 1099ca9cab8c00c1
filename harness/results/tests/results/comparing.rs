use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::json;
use shatterbench_results::compare::{
    Comparison, INTERIM_CHECKS, Judgement, MetricSpan, Quantity, Rule, check_budgets, unlike_conditions,
};
use shatterbench_results::{Frame, Manifest, MissingRun, Phase, Renderer, Results, Run, Warning};

use crate::{manifest, run_id, run_of};

const FRAMES: usize = 60;
const BREAK_FRAME: usize = 20;

/// Makes a run with frames of 2 ms and a break of 4 ms, with each phase multiplied by `factor`.
fn run_with(mut factor: impl FnMut(usize, Phase) -> f64) -> Run {
    let times: Vec<f64> = (0..FRAMES).map(|frame| if frame == BREAK_FRAME { 4.0 } else { 2.0 }).collect();
    let mut run = run_of(&times, Some(BREAK_FRAME as u32));
    for (index, frame) in run.frames.iter_mut().enumerate() {
        let phases_ms = Phase::ALL.map(|phase| Some(frame.phase_ms(phase)? * factor(index, phase)));
        *frame = Frame { phases_ms, frame_ms: phases_ms.iter().flatten().sum(), ..*frame };
    }
    run.facts.peak_memory_mb = Some(100.0);
    run
}

/// Makes one side's results. The runs of two sides are paired if they have the same `started`.
fn side(runs: &[Run], started: &str) -> Results {
    let runs: Vec<_> = (0..).map(run_id).zip(runs.iter().cloned()).collect();
    Results::from_runs(Manifest { started: started.into(), ..manifest(None) }, &runs).unwrap()
}

fn regressed(comparison: &Comparison) -> Vec<(Quantity, MetricSpan)> {
    let metrics = comparison.cases[0].metrics.iter().filter(|metric| metric.judgement == Judgement::Regressed);
    metrics.map(|metric| (metric.quantity, metric.span)).collect()
}

fn against_plain(candidate: &[Run]) -> Comparison {
    Comparison::of(&side(&vec![run_with(|_, _| 1.0); candidate.len()], ""), &side(candidate, ""), Rule::default())
        .unwrap()
}

/// Simulates a whole gate on a noisy machine. Its speed drifts twofold between pairs, each phase of each frame jitters
/// by 15%, and one frame in fifty takes ten times as long.
fn noisy_gate(seed: u64, slowdown: impl Fn(usize, Phase) -> f64) -> Comparison {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let (mut baseline, mut candidate) = (Vec::new(), Vec::new());
    loop {
        let drift = random.random_range(1.0..2.0);
        let mut noise = || drift * random.random_range(0.85..1.15) * if random.random_bool(0.02) { 10.0 } else { 1.0 };
        baseline.push(run_with(|_, _| noise()));
        candidate.push(run_with(|frame, phase| noise() * slowdown(frame, phase)));
        if INTERIM_CHECKS.contains(&baseline.len()) {
            let comparison =
                Comparison::of(&side(&baseline, ""), &side(&candidate, ""), Rule::default().sequential()).unwrap();
            if comparison.is_clear() || INTERIM_CHECKS.last() == Some(&baseline.len()) {
                return comparison;
            }
        }
    }
}

#[test]
fn the_interval_is_the_trimmed_t_worked_out_by_hand() {
    let log_ratios = [-0.5, -0.02, -0.01, 0.0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.9];
    let comparison = against_plain(&log_ratios.map(|log: f64| run_with(|_, _| log.exp())));
    let change = comparison.cases[0]
        .metrics
        .iter()
        .find(|metric| metric.span == MetricSpan::Break { number: 1 })
        .unwrap()
        .change;
    // Six values are kept, with a mean of 0.015. The winsorised squares sum to 0.00425, and the
    // table gives 2.132 for a one-sided 5% at 4 degrees of freedom, which are four fifths of 5.
    let high = 0.015 + 2.1318 * (0.00425_f64 / 30.0).sqrt();
    assert!((change.percent - 100.0 * 0.015_f64.exp_m1()).abs() < 1e-6);
    assert!((change.interval_percent.unwrap().1 - 100.0 * high.exp_m1()).abs() < 1e-3);
    // The low end bears the risk of all 13 metrics: 0.05 / 13 lies between the table's 4.604 and 5.598.
    let t_low = (0.015 - (change.interval_percent.unwrap().0 / 100.0).ln_1p()) / (0.00425_f64 / 30.0).sqrt();
    assert!((4.604..5.598).contains(&t_low), "{t_low}");
}

#[test]
fn no_change_passes_on_a_noisy_machine() {
    assert!((0..100).all(|seed| noisy_gate(seed, |_, _| 1.0).verdict == Judgement::Passed));
}

#[test]
fn a_slowdown_is_caught_in_its_own_phase_on_a_noisy_machine() {
    for seed in 0..20 {
        let physics = regressed(&noisy_gate(seed, |_, phase| if phase == Phase::Physics { 1.1 } else { 1.0 }));
        assert!(physics.contains(&(Quantity::Physics, MetricSpan::Run)), "{physics:?}");
        let script =
            regressed(&noisy_gate(
                seed,
                |frame, phase| if (frame, phase) == (BREAK_FRAME, Phase::Script) { 2.0 } else { 1.0 },
            ));
        assert!(script.contains(&(Quantity::Script, MetricSpan::Break { number: 1 })), "{script:?}");
        assert!(physics.iter().chain(&script).all(|(quantity, _)| *quantity != Quantity::Render));
    }
}

#[test]
fn a_new_spike_cannot_hide_in_the_mean() {
    let comparison =
        against_plain(&vec![
            run_with(|frame, phase| if (frame, phase) == (47, Phase::Physics) { 3.0 } else { 1.0 });
            5
        ]);
    assert_eq!(regressed(&comparison), [(Quantity::Physics, MetricSpan::WorstFrame)]);
    assert!(
        comparison.cases[0]
            .metrics
            .iter()
            .any(|metric| metric.judgement == Judgement::Regressed && metric.frames == (47, 47))
    );
}

#[test]
fn a_change_has_to_exceed_the_threshold_and_the_floor() {
    let verdict = |scale: f64, factor: f64| {
        let [baseline, candidate] = [scale, scale * factor].map(|scale| side(&vec![run_with(|_, _| scale); 5], ""));
        Comparison::of(&baseline, &candidate, Rule::default()).unwrap().verdict
    };
    assert_eq!([verdict(1.0, 0.5), verdict(1.0, 1.04), verdict(0.001, 2.0)], [Judgement::Passed; 3]);
    assert_eq!(verdict(1.0, 1.06), Judgement::Regressed);

    let mut hungry = run_with(|_, _| 1.0);
    hungry.facts.peak_memory_mb = Some(110.0);
    assert_eq!(regressed(&against_plain(&vec![hungry; 5])), [(Quantity::Memory, MetricSpan::Run)]);
}

#[test]
fn separate_jobs_are_not_pairs_and_their_drift_is_named() {
    let runs = |factor: f64| [1.0, 1.5, 0.7, 1.2, 0.8, 1.3, 0.9].map(|speed| run_with(|_, _| speed * factor));
    let compare = |factor, started| {
        Comparison::of(&side(&runs(1.0), "noon"), &side(&runs(factor), started), Rule::default()).unwrap()
    };
    let verdicts =
        [compare(1.2, "noon"), compare(1.2, "night"), compare(4.0, "night")].map(|comparison| comparison.verdict);
    assert_eq!(verdicts, [Judgement::Regressed, Judgement::Inconclusive, Judgement::Regressed]);
    assert!(compare(1.0, "night").warnings[0] == Warning::MeasuredApart && compare(1.0, "noon").warnings.is_empty());
}

#[test]
fn too_few_runs_a_short_folder_or_no_common_case_never_passes() {
    for factor in [1.0, 9.0] {
        assert_eq!(against_plain(&vec![run_with(|_, _| factor); 4]).verdict, Judgement::Inconclusive);
    }
    let whole = side(&vec![run_with(|_, _| 1.0); 6], "");
    let mut changed = whole.clone();
    changed.manifest.missing.push(MissingRun { id: run_id(6), reason: "interrupted".into() });
    assert_eq!(Comparison::of(&whole, &changed, Rule::default()).unwrap().verdict, Judgement::Inconclusive);
    changed.cases[0].id.method = "another".into();
    assert_eq!(Comparison::of(&whole, &changed, Rule::default()), None);
}

#[test]
fn captures_of_unequal_length_are_judged_by_their_own_figures() {
    let captures = |typical_ms: f64, hitch_ms: fn(u32) -> f64| {
        let capture = |run: u32| {
            (run_id(run), run_of(&[vec![typical_ms; 400 + run as usize], vec![hitch_ms(run)]].concat(), None))
        };
        Results::from_runs(Manifest { imported: true, ..manifest(None) }, &(0..6).map(capture).collect::<Vec<_>>())
            .unwrap()
    };
    let baseline = captures(10.0, |_| 20.0);
    let compare = |candidate| Comparison::of(&baseline, &candidate, Rule::default()).unwrap();
    assert_eq!(compare(captures(10.0, |run| [11.0, 60.0][run as usize % 2])).verdict, Judgement::Passed);
    assert!(regressed(&compare(captures(11.0, |_| 20.0))).contains(&(Quantity::Frame, MetricSpan::Run)));
    assert!(regressed(&compare(captures(10.0, |_| 90.0))).contains(&(Quantity::Frame, MetricSpan::SlowestFrame)));
}

#[test]
fn each_unlike_condition_is_named() {
    let mut other = manifest(None);
    assert_eq!(unlike_conditions(&manifest(None), &other), [""; 0]);
    (other.host.cpu, other.renderer, other.build.optimisation) = ("M1".into(), Renderer::Gpu, "0".into());
    let names: Vec<_> = unlike_conditions(&manifest(None), &other)
        .iter()
        .map(|line| line.split(':').next().unwrap().to_owned())
        .collect();
    assert_eq!(names, ["processor", "renderer", "optimisation"]);
}

#[test]
fn results_made_with_pauses_are_unlike_scaled_ones() {
    let scaled = run_with(|_, _| 1.0);
    let mut paused = scaled.clone();
    paused.facts.pause_inflation = Some(1.0);
    let [paused, scaled] = [paused, scaled].map(|run| side(&[run], "").manifest);
    assert_eq!(unlike_conditions(&paused, &scaled), [r#"emulation of deck: "pauses" against "scaled times""#]);
    assert_eq!(unlike_conditions(&paused, &paused), [""; 0]);
    assert_eq!(paused.caveats(), [Warning::EmulatedWithPauses { profile: "deck".into() }]);
    assert_eq!(scaled.caveats(), []);
}

#[test]
fn a_budget_is_missed_only_by_its_whole_interval() {
    let mut results = side(&[0.9, 1.0, 1.0, 1.0, 1.0, 1.1].map(|speed| run_with(|_, _| speed)), "");
    let budget = json!({ "impact_frame_ms": 4.5, "impact_render_ms": 2.0, "impact_script_ms": 0.8, "peak_bodies": 58 });
    results.manifest.scenes[0].keys.insert("budget".into(), budget);
    let checks = check_budgets(&results);
    let judgements: Vec<_> = checks.iter().map(|check| check.judgement).collect();
    assert_eq!(judgements, [Judgement::Passed, Judgement::Inconclusive, Judgement::Regressed, Judgement::Regressed]);

    let mut comparison = Comparison::of(&results, &results, Rule::default()).unwrap();
    assert_eq!(comparison.verdict, Judgement::Passed);
    comparison.add_budgets(checks);
    assert_eq!(comparison.verdict, Judgement::Regressed);
}
