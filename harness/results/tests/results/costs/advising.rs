//! The advice never contradicts the rows of costs.csv.

use std::collections::{BTreeSet, HashMap};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::Outcome;
use shatterbench_results::costs::{Advice, Price, PropTrial};

use super::{fill, fill_alone, fill_under_load, frames, manifest_of, plan_of, read, rows};

const BUSY_CORES: f64 = 50.0;

#[test]
fn on_random_libraries_the_advice_follows_from_the_figures() {
    let (mut random, mut seen) = (Pcg64Mcg::seed_from_u64(20), BTreeSet::new());
    let mut slower_swaps = 0;
    for (headroom_ms, most_added_ms) in [(None, [18.0, 26.0]), (Some(3.0), [4.0, 8.0])] {
        let names = Vec::from_iter((0..100).map(|index| format!("{index:03}")));
        let plan = plan_of(&Vec::from_iter(names.iter().map(String::as_str)), None, &[8, 50], &[1], 2);
        let folder = tempfile::tempdir().unwrap();
        plan.write(folder.path()).unwrap();
        for asset in &plan.assets {
            let has_swap = random.random_bool(0.9);
            for trial in plan.trials(asset, folder.path()) {
                // Each method has its own quiet time, as on a machine that drifts, and its worst frame may come late.
                let mut runs_of = |most_ms: f64| {
                    let quiet_ms = random.random_range(1.0..12.0);
                    let added_ms = [(); 2].map(|()| random.random_range(0.0..most_ms));
                    let run = |_| {
                        let noise = random.random_range(0.85..1.15);
                        Vec::from_iter([0.0; 4].iter().chain(&added_ms).map(|added| quiet_ms + added * noise))
                    };
                    Vec::from_iter((0..2).map(run))
                };
                let [swap, cut] = most_added_ms.map(&mut runs_of);
                let runs = [if has_swap { swap } else { Vec::new() }, cut];
                let busy = random.random_bool(0.1).then_some(BUSY_CORES);
                fill_under_load(&trial.alone, manifest_of(&trial, 1, headroom_ms), runs, busy);
            }
        }
        let rows = rows(folder.path());
        for asset in &read(folder.path()).assets {
            let decision = asset.decision("deck").unwrap();
            let own = Vec::from_iter(rows.iter().filter(|row| row["asset"] == asset.name));
            let row_of = |price: &Price| {
                let (method, pieces) = (&price.seed_summary.id.method, price.pieces_asked.unwrap().to_string());
                *own.iter().find(|row| row["method"] == *method && row["pieces_asked"] == pieces).unwrap()
            };
            check(decision.advice, row_of(decision.runtime), decision.swap.map(row_of), &own);
            seen.insert(decision.advice);
            let verdicts = [Some(decision.runtime), decision.swap].map(|price| Some(price?.seed_summary.outcome()));
            let looks_decided = verdicts == [Outcome::Misses, Outcome::Holds].map(Some);
            slower_swaps += u32::from(looks_decided && decision.advice == Advice::Borderline);
        }
    }
    assert!(seen.len() == 6 && slower_swaps > 0, "{seen:?}, {slower_swaps}");
}

type Row = HashMap<String, String>;

/// Asserts that the advice follows from the rows. `cut` and `swap` are the rows shown beside the advice, and `all` are
/// all of the prop's rows.
fn check(advice: Advice, cut: &Row, swap: Option<&Row>, all: &[&Row]) {
    let figure = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let of = |method: &'static str| all.iter().filter(move |row| row["method"] == method);
    let all_miss = |method| of(method).all(|row| row["verdict"] == "misses");
    let is_best_that_holds = |row: &Row, method| {
        let holding = of(method).filter(|row| row["verdict"] == "holds").map(|row| figure(row, "pieces_asked"));
        row["verdict"] == "holds" && holding.reduce(f64::max) == Some(figure(row, "pieces_asked"))
    };
    let is_faster = |swap: &Row| figure(swap, "worst_ms") < figure(cut, "worst_ms") && figure(cut, "worst_ratio") > 1.0;
    let is_shown = |verdict: &str| cut["verdict"] == verdict || swap.is_some_and(|swap| swap["verdict"] == verdict);
    let follows = match advice {
        Advice::Runtime => is_best_that_holds(cut, "cut"),
        Advice::PreFracture => {
            all_miss("cut") && swap.is_some_and(|swap| is_best_that_holds(swap, "swap") && is_faster(swap))
        }
        Advice::TooHeavy => all_miss("cut") && swap.is_some() && all_miss("swap"),
        Advice::NotAtRuntime => all_miss("cut") && of("swap").count() == 0,
        Advice::Borderline => {
            is_shown("borderline") || swap.is_some_and(|it| it["verdict"] == "holds" && !is_faster(it))
        }
        Advice::Disturbed => is_shown("disturbed"),
    };
    assert!(follows, "{advice:?}: {all:#?}");
    assert_eq!(advice == Advice::Runtime, of("cut").any(|row| row["verdict"] == "holds"), "{all:#?}");
    assert!(swap.is_none_or(|swap| swap["pieces_asked"] == cut["pieces_asked"]));
}

#[test]
fn a_swap_that_is_the_slower_is_never_advised() {
    // Every run of the method `cut` is just over the 20 ms. All but one of `swap`'s are slower, so `swap` is only
    // borderline.
    let straddling = [[17.0, 22.0, 23.0], [19.0; 3]].map(|runs| Vec::from(runs.map(|added| frames(&[added]))));
    // `cut` adds more than the headroom. `swap` adds less, but to a far heavier quiet frame.
    let heavy_quiet = [vec![vec![15.0, 15.0, 15.0, 15.0, 16.0]], vec![frames(&[6.0])]];
    for (runs, headroom_ms) in [(straddling, None), (heavy_quiet, Some(3.0))] {
        let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a"], None, &[], &[1], 3));
        plan.write(folder.path()).unwrap();
        let trial = &plan.trials(&plan.assets[0], folder.path())[0];
        fill(&trial.alone, manifest_of(trial, 1, headroom_ms), runs);
        assert_eq!(rows(folder.path())[1]["verdict"], "misses");
        assert_eq!(read(folder.path()).assets[0].decision("deck").unwrap().advice, Advice::Borderline);
    }
}

#[test]
fn a_busy_machine_gives_no_firm_refusal_and_its_prop_is_priced_again() {
    for (added_ms, advice, verdict) in [(40.0, Advice::Disturbed, "disturbed"), (1.0, Advice::Runtime, "holds")] {
        let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a"], None, &[], &[1], 1));
        plan.write(folder.path()).unwrap();
        let trial = &plan.trials(&plan.assets[0], folder.path())[0];
        let runs = |added_ms: f64| [(); 2].map(|()| vec![frames(&[added_ms])]);
        fill_under_load(&trial.alone, manifest_of(trial, 1, None), runs(added_ms), Some(BUSY_CORES));
        fill_under_load(&trial.crowd, manifest_of(trial, 8, None), runs(90.0), Some(BUSY_CORES));

        let costs = read(folder.path());
        let decision = costs.assets[0].decision("deck").unwrap();
        assert_eq!((decision.advice, decision.ratio()), (advice, None));
        for row in rows(folder.path()) {
            assert_eq!([&row["verdict"], &row["in_one_frame"]], [verdict, ""]);
        }
        assert!(!trial.is_done());
        assert_eq!(PropTrial::read_if_sound(&trial.alone).is_some(), verdict == "holds");
    }
}

#[test]
fn fracture_ahead_of_the_hit_stands_beside_the_advice_and_does_not_decide_it() {
    let (plan, folder) = (plan_of(&["scan"], None, &[], &[1], 1), tempfile::tempdir().unwrap());
    plan.write(folder.path()).unwrap();
    fill_alone(&plan.trials(&plan.assets[0], folder.path())[0], [1.0, 90.0]);
    let mut asset = read(folder.path()).assets.remove(0);
    let mut ahead = asset.prices.iter().find(|price| !price.fractures_at_hit).unwrap().clone();
    (ahead.fractures_at_hit, ahead.facts.guesses) = (true, Some(Default::default()));
    asset.prices.push(ahead.clone());
    let decision = asset.decision("deck").unwrap();
    assert_eq!((decision.advice, decision.ahead), (Advice::PreFracture, Some(&ahead)));
    asset.prices.retain(|price| price.seed_summary.id.method != "cut");
    assert_eq!(asset.decision("deck").map(|it| (it.advice, it.ahead)), Some((Advice::Runtime, None)));
}
