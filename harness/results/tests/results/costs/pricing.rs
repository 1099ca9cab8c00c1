use shatterbench_results::costs::{Advice, methods_to_crowd};
use shatterbench_results::{Results, Warning};

use super::{fill, fill_alone, frames, manifest_of, plan_of, read, rows};

#[test]
fn a_row_has_the_figures_of_its_runs_and_an_empty_cell_for_the_rest() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=SUM(1;2), \"fenêtre\".glb");
    let plan = plan_of(&[name], None, &[], &[1], 6);
    plan.write(folder.path()).unwrap();
    let trial = &plan.trials(&plan.assets[0], folder.path())[0];
    let runs = |added_ms: [f64; 6]| added_ms.map(|added| frames(&[added, 0.0])).into();
    fill(&trial.alone, manifest_of(trial, 1, None), [runs([2.0; 6]), runs([9.0, 10.0, 10.0, 10.0, 10.0, 12.0])]);

    let [swap, cut] = &rows(folder.path())[..] else { panic!() };
    assert_eq!((&cut["asset"], &cut["baseline"]), (&format!("'{name}"), &"swap".into()));
    #[rustfmt::skip]
    let known = [
        ("added_ms", 10.0), ("added_low_ms", 9.0), ("added_high_ms", 12.0), ("worst_ms", 12.0), ("impact_script_ms", 3.0),
        ("impact_render_ms", 6.0), ("impact_ratio", 3.0), ("script_ratio", 3.0), ("triangles", 188.0), ("pieces", 15.0),
        ("budget_ms", 20.0), ("runs", 6.0), ("worst_ratio", 3.0), ("size_m", 0.021), ("scale", 0.001),
    ];
    for (column, expected) in known {
        assert_eq!(cut[column].parse(), Ok(expected), "{column}");
    }
    assert_eq!(cut["material"], "glass");
    assert!(
        !cut["worst_ratio_low"].is_empty() && !cut["worst_ratio_high"].is_empty() && swap["worst_ratio"].is_empty()
    );
    assert!(!cut["impact_ratio_low"].is_empty() && swap["impact_ratio"].is_empty());
    for column in ["in_one_frame", "impact_gpu_ms", "hulls", "peak_memory_mb", "headroom_ms"] {
        assert_eq!(cut[column], "", "{column}");
    }
    assert!(read(folder.path()).assets[0].is_unfinished);
}

#[test]
fn the_count_in_one_frame_is_the_one_that_a_search_finds() {
    // A first break has a fixed cost, and the frame after it climbs faster.
    let model = |each_ms: f64, copies: u32| [3.0 + each_ms * f64::from(copies), 1.5 * each_ms * f64::from(copies)];
    for (each_ms, headroom_ms) in [(0.13, None), (0.7, None), (4.1, None), (0.7, Some(6.0)), (16.0, None)] {
        let fits = |copies: &u32| model(each_ms, *copies).iter().all(|added| *added <= headroom_ms.unwrap_or(18.0));
        let expected = (1..).take_while(fits).last().unwrap_or(0);

        let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a"], None, &[], &[1], 1));
        plan.write(folder.path()).unwrap();
        let trial = &plan.trials(&plan.assets[0], folder.path())[0];
        let alone = vec![frames(&model(each_ms, 1))];
        fill(&trial.alone, manifest_of(trial, 1, headroom_ms), [alone.clone(), alone]);
        assert_eq!(methods_to_crowd(&Results::read(&trial.alone).unwrap()).is_empty(), expected == 0);
        // The machine has doubled its speed, and one run has a stray frame.
        let fast: Vec<f64> = frames(&model(each_ms, 8)).iter().map(|ms| ms / 2.0).collect();
        let crowd = vec![fast.clone(), [&fast[..5], &[500.0]].concat()];
        fill(&trial.crowd, manifest_of(trial, 8, headroom_ms), [crowd.clone(), crowd]);
        assert_eq!(read(folder.path()).assets[0].prices[1].in_one_frame, Some(expected), "{each_ms} ms each");
    }
}

#[test]
fn copies_that_weigh_on_the_quiet_frame_are_not_taken_for_a_slower_machine() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a"], None, &[], &[1], 1));
    plan.write(folder.path()).unwrap();
    let trial = &plan.trials(&plan.assets[0], folder.path())[0];
    let alone = vec![frames(&[0.8, 0.0])];
    fill(&trial.alone, manifest_of(trial, 1, None), [alone.clone(), alone]);
    // Each further copy adds 0.2 ms to every frame, so 18 copies add 17.8 ms of the 18 that there is room for.
    let crowd = vec![Vec::from_iter(frames(&[8.0 * 0.8, 0.0]).iter().map(|ms| ms + 7.0 * 0.2))];
    fill(&trial.crowd, manifest_of(trial, 8, None), [crowd.clone(), crowd]);
    assert_eq!(read(folder.path()).assets[0].prices[1].in_one_frame, Some(18));
}

#[test]
fn the_advice_takes_the_most_pieces_that_hold_under_the_worst_seed() {
    // Each prop lists the times that the swap and the cut add in 8 pieces and in 50, under the second seed. There is
    // room for 18 ms.
    let props = [
        ("a", [[1.0, 2.0], [2.0, 9.0]], Advice::Runtime, 50),
        ("b", [[1.0, 9.0], [2.0, 30.0]], Advice::Runtime, 8),
        ("c", [[1.0, 20.0], [19.0, 40.0]], Advice::PreFracture, 8),
        ("d", [[19.0, 20.0], [30.0, 40.0]], Advice::TooHeavy, 8),
    ];
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&props.map(|prop| prop.0), None, &[8, 50], &[1, 2], 1));
    plan.write(folder.path()).unwrap();
    for (asset, (_, added_ms, ..)) in plan.assets.iter().zip(props) {
        for (seeds, added_ms) in plan.trials(asset, folder.path()).chunks(2).zip(added_ms) {
            fill_alone(&seeds[0], [0.5, 1.0]);
            fill_alone(&seeds[1], added_ms);
        }
    }
    for (asset, (name, _, advice, pieces)) in read(folder.path()).assets.iter().zip(props) {
        let decision = asset.decision("deck").unwrap();
        assert_eq!((decision.advice, decision.runtime.pieces_asked), (advice, Some(pieces)), "{name}");
        assert_eq!((asset.prices.len(), decision.runtime.seed_summary.seed), (4, 2));
        assert_eq!(decision.swap.unwrap().pieces_asked, Some(pieces));
    }
}

#[test]
fn a_method_with_a_missing_run_gets_no_price_and_is_named() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a"], None, &[], &[1], 2));
    plan.write(folder.path()).unwrap();
    let (trial, run) = (&plan.trials(&plan.assets[0], folder.path())[0], frames(&[1.0]));
    fill(&trial.alone, manifest_of(trial, 1, None), [vec![run.clone(); 2], vec![run, Vec::new()]]);
    let asset = &read(folder.path()).assets[0];
    assert_eq!(Vec::from_iter(asset.prices.iter().map(|price| &price.seed_summary.id.method)), ["swap"]);
    let Warning::MissingRuns { case, runs, .. } = &asset.faults[0] else { panic!("{asset:?}") };
    assert_eq!((case.method.as_str(), case.profile.as_str(), &runs[..]), ("cut", "deck", &[1][..]));
    assert!(asset.decision("deck").is_none(), "{asset:?}");
}
