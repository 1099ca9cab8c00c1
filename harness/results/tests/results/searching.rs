//! The search for capacity against made-up cost curves, and the seed's summary that it judges a value by.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::Outcome::{self, Borderline, Holds, Misses};
use shatterbench_results::capacity::{bracket, next_value};
use shatterbench_results::{Phase, Results, Run, SeedSummary, Summary};

use crate::{folder_of, run_of};

fn search(range: RangeInclusive<u32>, mut judge: impl FnMut(u32) -> Outcome) -> Vec<(u32, Outcome)> {
    let mut tried: Vec<(u32, Outcome)> = Vec::new();
    while let Some(value) = next_value(&range, &tried) {
        assert!(range.contains(&value) && tried.iter().all(|(earlier, _)| *earlier != value), "{value}: {tried:?}");
        tried.push((value, judge(value)));
    }
    tried
}

fn holding_up_to(limit: u32) -> impl Fn(u32) -> Outcome {
    move |value| if value <= limit { Holds } else { Misses }
}

#[test]
fn every_limit_is_bracketed_to_a_tenth_without_trying_over_twice_it() {
    for limit in 2..10_000 {
        let tried = search(2..=10_000, holding_up_to(limit));
        let (Some(held), Some(above)) = bracket(&tried) else { panic!("{limit}: {tried:?}") };
        assert!(held <= limit && limit < above && above <= (held + 1).max(held * 11 / 10), "{limit}: {tried:?}");
        assert!(tried.len() <= limit.ilog2() as usize + 5 && tried.iter().all(|(value, _)| *value <= 2 * limit));
    }
}

#[test]
fn the_ends_of_the_range_are_answers_too() {
    assert_eq!(search(5..=100, |_| Misses), [(5, Misses)]);
    assert_eq!(search(7..=7, |_| Holds), [(7, Holds)]);
    assert_eq!(bracket(&search(0..=u32::MAX, |_| Holds)), (Some(u32::MAX), None));
    assert_eq!(bracket(&search(0..=8, holding_up_to(0))), (Some(0), Some(1)));
    assert_eq!(bracket(&search(2..=100, |_| Borderline)), (None, Some(2)));
}

#[test]
fn a_borderline_value_neither_holds_nor_ends_the_search() {
    let outlier = |value| if value == 8 { Borderline } else { holding_up_to(512)(value) };
    assert_eq!(bracket(&search(2..=10_000, outlier)).0, Some(512));
    let band = |value| if (65..300).contains(&value) { Borderline } else { holding_up_to(64)(value) };
    assert_eq!(bracket(&search(2..=10_000, band)), (Some(64), Some(70)));
}

#[test]
fn noise_never_puts_the_answer_above_a_miss() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..2000 {
        let tried = search(2..=10_000, |value| match f64::from(value) * random.random_range(0.4..2.5) {
            ..250.0 => Holds,
            250.0..350.0 => Borderline,
            _ => Misses,
        });
        let (Some(held), Some(above)) = bracket(&tried) else { panic!("{tried:?}") };
        assert!(tried.contains(&(held, Holds)) && above <= (held + 1).max(held * 11 / 10), "{tried:?}");
        assert!(tried.iter().all(|(value, outcome)| *outcome != Misses || *value > held), "{tried:?}");
    }
}

fn seed_summary(runs: &[Run], headroom_ms: Option<f64>, seed: u64) -> SeedSummary {
    let results = Results::read(folder_of(runs, runs.len() as u32, headroom_ms).path()).unwrap();
    SeedSummary::of(&Summary::of(&results.cases[0]), seed)
}

#[test]
fn the_worst_seed_has_the_worst_verdict_and_then_the_slowest_frame() {
    let with_peaks = |seed, peaks: [f64; 3]| seed_summary(&peaks.map(|ms| run_of(&[4.0, ms], Some(1))), None, seed);
    let seeds = [with_peaks(1, [19.0; 3]), with_peaks(2, [8.0, 9.0, 30.0]), with_peaks(3, [12.0; 3])];
    assert_eq!(SeedSummary::worst_of(&seeds).map(|worst| (worst.seed, worst.outcome())), Some((2, Borderline)));
    assert_eq!(SeedSummary::worst_of([&seeds[0], &seeds[2]]).map(|worst| worst.seed), Some(1));
}

#[test]
fn against_a_headroom_the_heaviest_phase_is_the_one_that_adds_most() {
    let mut run = run_of(&[12.0, 15.0], Some(1));
    run.frames[1].phases_ms = [Some(3.0), Some(5.5), Some(6.5), None, Some(0.0)];
    let runs = [run];
    assert_eq!(seed_summary(&runs, None, 1).heaviest_phase, Phase::Render);
    assert_eq!(seed_summary(&runs, Some(2.0), 1).heaviest_phase, Phase::Physics);
}
