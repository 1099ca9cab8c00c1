//! The rule for counts of instructions, on made-up runs.

use rand::distr::Open01;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::compare::{
    Comparison, Judgement, MetricSpan, Owner, Quantity, Rule, SeedSamples, unlike_counts,
};
use shatterbench_results::{
    CountedRun, Counts, FunctionCounts, Instructions, MissingRun, Results, Trend, TrendFigure, Work,
};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{broke, manifest, run_id};

const QUIET: Instructions = [100_000, 1_000_000, 3_000_000, 200_000];
const IMPACT: usize = 40;

/// Returns a run of 100 frames with one break, whose physics is multiplied by `physics`.
fn run(seed: u64, state_hash: &str, physics: f64) -> CountedRun {
    let mut frames = vec![QUIET; 100];
    frames[IMPACT][0] = 2_000_000;
    frames.iter_mut().for_each(|frame| frame[1] = (frame[1] as f64 * physics) as u64);
    let work = Work { frames: 100, state_hash: state_hash.into(), ..Work::default() };
    let events = vec![broke(IMPACT as u32, "shot.0", "pane", 0, 15)];
    let mut run = CountedRun { case: run_id(0).case, seed, work, events, frames, functions: Default::default() };
    spend_at_impact(&mut run, "shatterbench_fracture::clip", 0);
    run
}

fn spend_at_impact(run: &mut CountedRun, function: &str, script: u64) {
    run.frames[IMPACT][0] += script;
    let (krate, counts) = (function.split("::").next().map(String::from), [script, 0, 0, 0]);
    run.functions
        .insert(function.into(), FunctionCounts { krate, run: counts, frames: [(IMPACT.to_string(), counts)].into() });
}

fn counts(runs: impl IntoIterator<Item = CountedRun>) -> Counts {
    let (valgrind, processor_features) = ("valgrind-3.19.0".into(), vec!["avx2".into()]);
    Counts { manifest: manifest(None), valgrind, processor_features, runs: Vec::from_iter(runs) }
}

fn judge(baseline: &Counts, candidate: &Counts) -> Comparison {
    Comparison::of_counts(baseline, candidate, Rule::OF_COUNTS).unwrap()
}

fn regressed(comparison: &Comparison) -> Vec<(Quantity, MetricSpan)> {
    let metrics = comparison.cases[0].metrics.iter().filter(|metric| metric.judgement == Judgement::Regressed);
    metrics.map(|metric| (metric.quantity, metric.span)).collect()
}

#[test]
fn with_the_same_end_state_one_run_decides_on_either_side_of_one_percent() {
    let baseline = counts([run(1, "a", 1.0)]);
    assert_eq!(judge(&baseline, &counts([run(1, "a", 1.009)])).verdict, Judgement::Passed);
    assert_eq!(judge(&baseline, &counts([run(1, "a", 0.5)])).verdict, Judgement::Passed);
    let spans = [MetricSpan::Run, MetricSpan::Break { number: 1 }, MetricSpan::WorstFrame];
    assert_eq!(
        regressed(&judge(&baseline, &counts([run(1, "a", 1.011)]))),
        spans.map(|span| (Quantity::Physics, span))
    );
}

#[test]
fn a_slower_break_that_the_mean_hides_names_its_functions_and_their_owners() {
    let mut slower = run(1, "a", 1.0);
    for (function, script) in [
        ("bevy_ecs::spawn", 4_000),
        ("shatterbench_fracture::clip", 30_000),
        ("bevy_rapier3d::insert", 3_000),
        ("my_game::crack", 2_000),
        ("shatterbench_fracture::trifle", 100),
    ] {
        spend_at_impact(&mut slower, function, script);
    }
    let comparison = judge(&counts([run(1, "a", 1.0)]), &counts([slower]));
    let spans = [MetricSpan::Break { number: 1 }, MetricSpan::WorstFrame];
    assert_eq!(regressed(&comparison), spans.map(|span| (Quantity::Script, span)));
    let metric = comparison.cases[0].metrics.iter().find(|metric| metric.judgement == Judgement::Regressed).unwrap();
    let named: Vec<_> = metric.functions.iter().map(|it| (it.owner, it.candidate - it.baseline)).collect();
    let expected = [(Owner::Shatterbench, 30e3), (Owner::Bevy, 4e3), (Owner::Rapier, 3e3), (Owner::Other, 2e3)];
    assert_eq!(named, expected);
}

#[test]
fn a_binary_with_no_symbols_is_still_judged() {
    let stripped = CountedRun { functions: Default::default(), ..run(1, "a", 1.02) };
    let comparison = judge(&counts([run(1, "a", 1.0)]), &counts([stripped]));
    assert!(comparison.verdict == Judgement::Regressed && comparison.cases[0].lacks_symbols);
}

#[test]
fn over_seeds_chance_seldom_raises_an_alarm_and_a_real_rise_is_never_passed() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut verdicts = |rise: f64| -> Vec<Judgement> {
        // The way that the pieces fall changes the physics count by 3%, whatever the code.
        let mut side = |name: &str, factor: f64| {
            let mut chance = || (0.03 * Normal::standard().inverse_cdf(random.sample(Open01))).exp();
            counts((0..12).map(|seed| run(seed, &format!("{name}{seed}"), factor * chance())))
        };
        (0..200).map(|_| judge(&side("a", 1.0), &side("b", rise)).verdict).collect()
    };
    let share = |verdicts: &[Judgement], wanted| verdicts.iter().filter(|it| **it == wanted).count() as f64 / 200.0;
    assert!(share(&verdicts(1.0), Judgement::Regressed) <= 0.05);
    let slower = verdicts(1.1);
    assert_eq!(share(&slower, Judgement::Passed), 0.0);
    assert!(share(&slower, Judgement::Regressed) >= 0.95);
}

#[test]
fn another_end_state_is_not_judged_by_one_seed_or_by_seeds_that_repeat_it() {
    for seeds in [1, 8] {
        let side = |state_hash, physics| counts((0..seeds).map(|seed| run(seed, state_hash, physics)));
        let comparison = judge(&side("a", 1.0), &side("b", 1.05));
        assert_eq!(comparison.verdict, Judgement::Inconclusive);
        assert_eq!(comparison.cases[0].over_seeds, Some(SeedSamples { seeds: seeds as usize, distinct: 1 }));
    }
}

#[test]
fn neither_one_slow_seed_nor_a_huge_rise_nor_an_unfinished_side_passes() {
    let side = |name: &str, first: f64| {
        counts((0..5).map(|seed| run(seed, &format!("{name}{seed}"), if seed == 0 { first } else { 1.0 })))
    };
    assert_eq!(judge(&side("a", 1.0), &side("b", 1.0)).verdict, Judgement::Passed);
    assert_eq!(judge(&side("a", 1.0), &side("b", 3.0)).verdict, Judgement::Inconclusive);
    assert_eq!(judge(&counts([run(1, "a", 1.0)]), &counts([run(1, "b", 1.6)])).verdict, Judgement::Regressed);
    let mut unfinished = side("a", 1.0);
    unfinished.manifest.missing.push(MissingRun { id: run_id(5), reason: "interrupted".into() });
    assert_eq!(judge(&side("a", 1.0), &unfinished).verdict, Judgement::Inconclusive);
}

#[test]
fn counts_compare_across_processors_but_not_across_compilers_or_features() {
    let baseline = counts([run(1, "a", 1.0)]);
    let unlike = |change: fn(&mut Counts)| {
        let mut candidate = baseline.clone();
        change(&mut candidate);
        unlike_counts(&baseline, &candidate).join("; ")
    };
    assert_eq!(unlike(|it| (it.manifest.host.cpu, it.manifest.host.cores) = ("another".into(), 64)), "");
    assert_eq!(unlike(|it| it.manifest.build.compiler = "rustc 2".into()), r#"compiler: "" against "rustc 2""#);
    assert_eq!(unlike(|it| it.processor_features.clear()), r#"processor's features: "avx2" against """#);
}

#[test]
fn a_counts_folder_reads_back_whole_and_a_damaged_one_is_refused() {
    let (folder, mut stored) = (tempfile::tempdir().unwrap(), counts([run(1, "a", 1.0), run(2, "b", 9.0)]));
    stored.write(folder.path()).unwrap();
    assert_eq!(Counts::read(folder.path()).unwrap(), stored);
    assert!(Results::read(folder.path()).unwrap_err().to_string().contains("holds counts of instructions"));
    let trend = Trend::read(&[folder.path().into()]).unwrap();
    let figures = TrendFigure::ALL.map(|figure| trend.steps[0].cases[0].figure(figure).unwrap().value);
    assert_eq!(figures, [6.2, 6.2, 4.3]);

    stored.runs[1].frames.truncate(IMPACT);
    stored.write(folder.path()).unwrap();
    assert!(Counts::read(folder.path()).unwrap_err().to_string().contains("counts.json: frames of "));
}
