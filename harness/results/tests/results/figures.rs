use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::{Bottleneck, Outcome, Results, Summary, Verdict, write_summary_csv};

use crate::{folder_of, manifest, run_id, run_of};

#[test]
fn summary_csv_holds_the_figures_worked_out_by_hand() {
    // The spike in frame 2 is in every run. The 100 ms frame is an outlier.
    let runs =
        [[2.0, 4.0, 24.0, 10.0], [2.0, 100.0, 28.0, 10.0], [4.0, 4.0, 32.0, 10.0]].map(|ms| run_of(&ms, Some(2)));
    let folder = folder_of(&runs, 3, None);
    let results = Results::read(folder.path()).unwrap();
    write_summary_csv(folder.path(), &results.cases).unwrap();

    let mut csv = csv::Reader::from_path(folder.path().join("summary.csv")).unwrap();
    let row: std::collections::HashMap<String, String> = csv.deserialize().next().unwrap().unwrap();
    let p99_ms = 10.0 + 0.97 * 22.0;
    for (column, expected) in [
        ("runs", 3.0),
        ("frames", 4.0),
        ("avg_fps", 4000.0 / 50.0),
        ("low_1_fps", 1000.0 / p99_ms),
        ("min_fps", 1000.0 / 28.0),
        ("p50_ms", 7.0),
        ("p99_ms", p99_ms),
        ("max_ms", 28.0),
        ("added_ms", 28.0 - 3.0),
        ("over_budget_frames", 1.0),
        ("impact_script_ms", 7.0),
        ("impact_render_ms", 14.0),
        ("impact_frame_ms", 28.0),
        ("peak_bodies", 3.0),
    ] {
        assert!((row[column].parse::<f64>().unwrap() - expected).abs() < 1e-5, "{column} is {}", row[column]);
    }
    assert_eq!(row["peak_memory_mb"], "");
    assert_eq!(Summary::of(&results.cases[0]).worst_raw_ms(), Some(100.0));
}

#[test]
fn noise_adds_no_time_and_a_real_spike_adds_its_own() {
    const JOBS: u32 = 40;
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for spike_ms in [0.0, 5.0] {
        let (mut added_ms, mut over_quiet_ms, mut covered) = (0.0, 0.0, 0);
        for _ in 0..JOBS {
            let mut run = |number| {
                let mut times: Vec<f64> = (0..180).map(|_| random.random_range(8.0..12.0)).collect();
                times[70] += spike_ms;
                (run_id(number), run_of(&times, Some(33)))
            };
            let results = Results::from_runs(manifest(None), &(0..15).map(&mut run).collect::<Vec<_>>()).unwrap();
            let summary = Summary::of(&results.cases[0]);
            let added = summary.worst.added_ms.unwrap();
            added_ms += added.value / f64::from(JOBS);
            over_quiet_ms += (summary.worst.frame_ms.value - summary.quiet_ms.unwrap()) / f64::from(JOBS);
            covered += u32::from(!added.excludes(spike_ms));
        }
        assert!((added_ms - spike_ms).abs() < 0.3 && covered >= 36, "{added_ms} ms, {covered} covered");
        // Without cross-validation, the slowest frame shows a millisecond of added time in noise alone.
        assert!(over_quiet_ms > 1.0);
    }
}

fn verdict_of(spikes_ms: [f64; 6], break_frame: u32, headroom_ms: Option<f64>) -> Verdict {
    let runs = spikes_ms.map(|spike| run_of(&[4.0, spike, 5.0], Some(break_frame)));
    Verdict::of(&Summary::of(&Results::read(folder_of(&runs, 6, headroom_ms).path()).unwrap().cases[0]))
}

#[test]
fn the_verdict_follows_the_interval() {
    let spread = |least: f64| [0.0, 1.0, 1.0, 2.0, 2.0, 3.0].map(|more| least + more);
    assert_eq!(verdict_of(spread(17.0), 1, None).outcome(), Outcome::Holds);
    assert_eq!(verdict_of(spread(18.0), 1, None).outcome(), Outcome::Borderline);
    assert_eq!(verdict_of(spread(20.5), 1, None).outcome(), Outcome::Misses);
    // These spikes add 6 to 9 ms to the quiet frame's 4 ms.
    assert_eq!(verdict_of(spread(10.0), 1, Some(9.0)).outcome(), Outcome::Holds);
    assert_eq!(verdict_of(spread(10.0), 1, Some(8.0)).outcome(), Outcome::Borderline);
    assert_eq!(verdict_of(spread(10.0), 1, Some(5.0)).outcome(), Outcome::Misses);
    assert_eq!(verdict_of(spread(10.0), 0, Some(50.0)).outcome(), Outcome::Borderline);
}

#[test]
fn the_limit_is_named_only_where_the_device_was_measured() {
    for (gpu_ms, limit) in [(None, None), (Some(3.0), Some(Bottleneck::Cpu)), (Some(5.0), Some(Bottleneck::Gpu))] {
        let mut run = run_of(&[4.0], None);
        run.frames[0].phases_ms[3] = gpu_ms;
        run.frames[0].frame_ms += gpu_ms.unwrap_or_default();
        let results = Results::read(folder_of(&[run], 1, None).path()).unwrap();
        assert_eq!(Verdict::of(&Summary::of(&results.cases[0])).limit, limit);
    }
}
