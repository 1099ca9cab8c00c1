use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::stats::Estimate;
use shatterbench_results::{Figure, Frame, MethodRecord, Phase, Ratios, Results, RunId, write_ratios_csv};

use crate::{SCENE, manifest, run_id, run_of};

const IMPACT: usize = 20;

/// Simulates a job of the methods `live`, which is listed first, and `swap`. The machine's speed differs from run to
/// run by up to `drift`, and each phase jitters by 10%. `cost` multiplies a phase of `live`.
fn job(seed: u64, runs: u32, drift: f64, cost: impl Fn(usize, Phase) -> f64) -> Results {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut all = Vec::new();
    for (number, method) in (0..runs).flat_map(|number| [(number, "swap"), (number, "live")]) {
        let (mut id, mut run) = (run_id(number), run_of(&[2.0; 24], Some(IMPACT as u32)));
        id.case.method = method.into();
        let speed = random.random_range(1.0..=drift);
        for (index, frame) in run.frames.iter_mut().enumerate() {
            let phases_ms = Phase::ALL.map(|phase| {
                let cost = if method == "live" { cost(index, phase) } else { 1.0 };
                Some(frame.phase_ms(phase)? * speed * cost * random.random_range(0.9..1.1))
            });
            *frame = Frame { phases_ms, frame_ms: phases_ms.iter().flatten().sum(), ..*frame };
        }
        all.push((id, run));
    }
    let mut manifest = manifest(None);
    manifest.methods.insert(0, MethodRecord { name: "live".into(), fractures_at_hit: true, ..MethodRecord::default() });
    Results::from_runs(manifest, &all).unwrap()
}

fn ratio(results: &Results, figure: Figure) -> Estimate {
    Ratios::among(&results.cases)[0].get(figure).unwrap()
}

/// Script is a quarter of the frame, so this adds a quarter to the impact frame.
fn double_script_at_impact(frame: usize, phase: Phase) -> f64 {
    if (frame, phase) == (IMPACT, Phase::Script) { 2.0 } else { 1.0 }
}

#[test]
fn drift_is_divided_out_and_the_interval_holds_the_truth_nineteen_times_in_twenty() {
    const JOBS: u64 = 300;
    let (mut covered, mut width, mut unadjusted_width) = (0, 0.0, 0.0);
    for seed in 0..JOBS {
        let results = job(seed, 15, 2.0, double_script_at_impact);
        let [adjusted, unadjusted] = [Figure::ImpactFrame, Figure::ImpactFrameUnadjusted].map(|it| ratio(&results, it));
        covered += u32::from(!adjusted.excludes(1.25));
        width += adjusted.high() - adjusted.low();
        unadjusted_width += unadjusted.high() - unadjusted.low();
    }
    assert!((0.92..0.98).contains(&(f64::from(covered) / JOBS as f64)), "{covered} of {JOBS}");
    assert!(width < unadjusted_width / 3.0, "{width} against {unadjusted_width}");
}

#[test]
fn a_stray_time_among_fast_and_slow_runs_does_not_choose_the_frame_of_the_ratio() {
    let mut all = Vec::new();
    for (number, method) in (0..15).flat_map(|number| [(number, "swap"), (number, "live")]) {
        let mut times_ms = [2.0; 24];
        times_ms[IMPACT] = 2.5;
        // Seven runs meet a slower machine throughout, and an eighth meets it for one frame.
        if number < 7 {
            times_ms = times_ms.map(|ms| ms * 1.6);
        } else if (number, method) == (7, "swap") {
            times_ms[IMPACT + 2] *= 1.6;
        }
        let mut id = run_id(number);
        id.case.method = method.into();
        all.push((id, run_of(&times_ms, Some(IMPACT as u32))));
    }
    let mut manifest = manifest(None);
    manifest.methods.insert(0, MethodRecord { name: "live".into(), fractures_at_hit: true, ..MethodRecord::default() });
    let results = Results::from_runs(manifest, &all).unwrap();
    let ratios = &Ratios::among(&results.cases)[0];
    assert_eq!((ratios.baseline.worst_frame(), ratios.worst_frames), (IMPACT + 2, [IMPACT; 2]));
    assert!((ratio(&results, Figure::WorstFrame).value - 1.0).abs() < 1e-9);
}

#[test]
fn the_worst_frames_ratio_is_of_each_methods_own_worst_frame() {
    let later_spike = |frame, phase| if frame == IMPACT + 2 { 4.0 } else { double_script_at_impact(frame, phase) };
    let results = job(1, 15, 1.0, later_spike);
    assert!(!ratio(&results, Figure::WorstFrame).excludes(4.0) && !ratio(&results, Figure::ImpactFrame).excludes(1.25));
    assert!(!Ratios::among(&results.cases)[0].is_impact_the_worst());
}

/// All of the baseline's frames tie, so its slowest is slow only by luck.
#[test]
fn the_worst_frames_interval_holds_the_truth_where_luck_chooses_the_frame() {
    const JOBS: u64 = 200;
    for (truth, drift) in [(1.0, 1.0), (1.0, 2.0), (3.0, 1.0), (3.0, 2.0)] {
        let spike = |frame, _| if frame == IMPACT + 2 { truth } else { 1.0 };
        let holds = |seed: &u64| !ratio(&job(*seed, 15, drift, spike), Figure::WorstFrame).excludes(truth);
        let covered = (0..JOBS).filter(holds).count();
        assert!(covered as f64 >= 0.92 * JOBS as f64, "{covered} of {JOBS}, for {truth} with a drift of {drift}");
    }
}

#[test]
fn a_worst_frame_long_after_the_impact_is_not_corrected_for_drift() {
    let is_adjusted = |spike_at: usize| {
        let mut results = job(1, 15, 2.0, |_, _| 1.0);
        let runs = results
            .cases
            .iter()
            .flat_map(|case| (0..).zip(case.runs()).map(|(run, frames)| (case.id.clone(), run, frames.clone())));
        let lengthened = runs.map(|(case, number, mut run)| {
            run.frames.resize(400, run.frames[0]);
            run.frames[spike_at].frame_ms = 50.0;
            (RunId { case, run: number }, run)
        });
        results = Results::from_runs(results.manifest.clone(), &Vec::from_iter(lengthened)).unwrap();
        Ratios::among(&results.cases)[0].is_worst_frame_adjusted()
    };
    assert!(is_adjusted(IMPACT + 30) && !is_adjusted(IMPACT + 300));
}

#[test]
fn a_method_that_slows_one_phase_of_every_frame_cannot_hide_in_the_drift_correction() {
    for seed in 0..20 {
        // Every frame takes a fifth longer, which the drift hides in the uncorrected times.
        let results = job(seed, 15, 2.0, |_, phase| if phase == Phase::Render { 1.4 } else { 1.0 });
        for figure in [Figure::ImpactFrame, Figure::QuietFrame] {
            let found = ratio(&results, figure);
            assert!(found.excludes(1.0) && (1.1..1.6).contains(&found.value), "{seed}: {found:?}");
        }
    }
}

#[test]
fn a_method_that_slows_every_phase_is_compared_without_the_drift_correction() {
    for runs in [2, 15] {
        let results = job(1, runs, 1.1, |_, _| 1.5);
        assert!(!Ratios::among(&results.cases)[0].is_adjusted());
        for figure in [Figure::ImpactFrame, Figure::QuietFrame] {
            assert!((1.35..1.65).contains(&ratio(&results, figure).value));
        }
    }
}

#[test]
fn an_interval_is_narrow_only_with_enough_runs_and_no_uncorrected_drift() {
    let has_narrow_interval = |results: Results| Ratios::among(&results.cases)[0].has_narrow_interval();
    assert!(has_narrow_interval(job(1, 15, 1.0, |_, _| 1.0)));
    assert!(!has_narrow_interval(job(1, 5, 1.0, |_, _| 1.0)) && !has_narrow_interval(job(1, 15, 2.0, |_, _| 9.0)));
}

#[test]
fn ratios_csv_names_the_baseline_and_leaves_an_unknown_interval_empty() {
    for runs in [1, 15] {
        let folder = tempfile::tempdir().unwrap();
        write_ratios_csv(folder.path(), &job(1, runs, 1.0, double_script_at_impact).cases).unwrap();
        let mut csv = csv::Reader::from_path(folder.path().join("ratios.csv")).unwrap();
        assert_eq!(
            csv.headers().unwrap(),
            "scene,profile,method,baseline,figure,ratio,low,high".split(',').collect::<Vec<_>>()
        );
        let row = csv.records().map(Result::unwrap).find(|row| &row[4] == "impact_script").unwrap();
        assert_eq!([&row[0], &row[1], &row[2], &row[3]], [&format!("'{SCENE}"), "deck", "live", "swap"]);
        assert!((1.6..2.5).contains(&row[5].parse::<f64>().unwrap()));
        assert_eq!([row[6].is_empty(), row[7].is_empty()], [runs == 1; 2]);
    }
}
