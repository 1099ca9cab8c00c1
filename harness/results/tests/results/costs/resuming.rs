use std::fs;
use std::path::Path;

use serde_json::json;
use shatterbench_results::costs::{Costs, Plan, PropTrial, holds_costs, write_merge};
use shatterbench_results::{Renderer, Warning, claim_folder};

use super::{fill, fill_alone, frames, manifest_of, plan_of, read};

#[test]
fn a_job_goes_on_only_with_its_own_options_props_and_files() {
    let (scratch, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a", "b"], None, &[8], &[1], 6));
    let folder = &scratch.path().join("out");
    let refusal = |plan: Plan| plan.claim(folder).err().map(|error| error.cause()).unwrap_or_default();
    let lock = plan.claim(folder).unwrap();
    assert_eq!(refusal(plan.clone()), "another job is at work here");
    drop(lock);
    // Until something is measured, a different job may take over the folder.
    assert_eq!(refusal(plan_of(&["c"], None, &[], &[1], 9)), "");

    let trial = &plan.trials(&plan.assets[0], folder)[0];
    fill_alone(trial, [1.0, 2.0]);
    assert_eq!(refusal(plan_of(&["0", "a"], None, &[8], &[1], 6)), "");
    for (other, cause) in [
        (plan_of(&["a", "b"], None, &[8], &[1], 9), "`--runs 6`, and here there is `--runs 9`"),
        (plan_of(&["a", "b"], None, &[], &[1], 6), "`--pieces 8`, and here there is no --pieces"),
        (plan_of(&["a", "b"], None, &[8], &[2], 6), "`--seed 1`"),
        (plan_of(&["a", "b"], Some("1/2"), &[8], &[1], 6), "no --shard"),
        (plan_of(&["b"], None, &[8], &[1], 6), "prices of a, which is not among these props"),
    ] {
        let refusal = refusal(other);
        assert!(refusal.contains(cause), "{refusal}");
    }

    let mut planned = manifest_of(trial, 1, None);
    assert!(PropTrial::read_if_sound(&trial.alone).is_some() && trial.check_unchanged(&planned).is_ok());
    planned.scenes[0].keys["files"] = json!({ "prop.glb": "bbbb" });
    planned.meshes[0].triangles = 900;
    let cause = trial.check_unchanged(&planned).unwrap_err().cause();
    assert!(cause.contains("prop.glb was 188 triangles") && cause.contains("now 900 triangles"), "{cause}");

    fs::write(scratch.path().join("notes.txt"), "").unwrap();
    assert!(plan.claim(scratch.path()).unwrap_err().cause().contains("already holds files"));
}

#[test]
fn shards_merge_by_name_and_say_what_is_missing_or_unlike() {
    let (scratch, names) = (tempfile::tempdir().unwrap(), ["a", "b", "c", "d"]);
    let job = |name: &str, plan: Plan, cpu: &str, renderer| {
        let folder = scratch.path().join(name);
        plan.claim(&folder).unwrap();
        for trial in plan.assets.iter().flat_map(|asset| plan.trials(asset, &folder)) {
            let mut manifest = manifest_of(&trial, 1, None);
            (manifest.host.cpu, manifest.renderer) = (cpu.into(), renderer);
            fill(&trial.alone, manifest, [vec![frames(&[1.0])], Vec::new()]);
        }
    };
    let shard = |shard, runs| plan_of(&names, Some(shard), &[], &[1], runs);
    job("1", shard("1/3", 1), "one", Renderer::None);
    job("2", shard("2/3", 1), "one", Renderer::None);
    job("3", shard("3/3", 1), "another", Renderer::None);
    job("runs", shard("3/3", 2), "one", Renderer::None);
    job("gpu", shard("3/3", 1), "one", Renderer::Gpu);
    job("props", plan_of(&["x", "y", "z"], Some("3/3"), &[], &[1], 1), "one", Renderer::None);
    let merge = |names: &[&str]| Costs::read(&Vec::from_iter(names.iter().map(|name| scratch.path().join(name))));

    let all = merge(&["3", "1", "2"]).unwrap();
    assert_eq!(
        Vec::from_iter(all.assets.iter().map(|asset| (asset.name.as_str(), asset.prices.len()))),
        names.map(|it| (it, 1))
    );
    assert_eq!(all.warnings, [Warning::UnlikeMachines { topic: "machine".into() }]);
    assert_eq!(all.absent_shards, []);
    assert_eq!(merge(&["1", "2"]).unwrap().absent_shards, ["3/3".parse().unwrap()]);
    for (other, cause) in [
        ("1", "a is in"),
        ("runs", "`--runs 2`"),
        ("gpu", "in renderer"),
        ("props", "shards of other props"),
        ("absent", "is not a folder with a costs.json"),
    ] {
        let refusal = merge(&["1", other]).unwrap_err().cause();
        assert!(refusal.contains(cause), "{refusal}");
    }

    let path = scratch.path().join("1/costs.json");
    let text = fs::read_to_string(&path).unwrap();
    for (damaged, cause) in [(text.replace("1/3", "0/0"), "as in 2/8"), (text[..40].into(), "EOF")] {
        fs::write(&path, damaged).unwrap();
        assert!(merge(&["1"]).unwrap_err().cause().contains(cause));
    }
}

/// Prices every prop of a plan in full: one break is too slow for a crowd to be needed.
fn price_all(plan: &Plan, folder: &Path) {
    plan.claim(folder).unwrap();
    plan.assets.iter().flat_map(|asset| plan.trials(asset, folder)).for_each(|trial| fill_alone(&trial, [30.0, 40.0]));
}

#[test]
fn a_damaged_run_is_named_and_is_all_that_has_to_be_priced_again() {
    let cut_in_half: fn(&Path) = |path| {
        let bytes = fs::read(path).unwrap();
        fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
    };
    let damages = [cut_in_half, |path| fs::write(path, [0xff; 300]).unwrap(), |path| fs::remove_file(path).unwrap()];
    for (file, damage) in ["run.json", "frames.csv", "events.csv"].into_iter().flat_map(|it| damages.map(|to| (it, to)))
    {
        let (folder, plan) = (tempfile::tempdir().unwrap(), plan_of(&["a", "b"], None, &[], &[1], 1));
        price_all(&plan, folder.path());
        let [spoilt, whole] = [0, 1].map(|index| plan.trials(&plan.assets[index], folder.path()).remove(0));
        damage(&spoilt.alone.join(file));

        let [a, b] = &read(folder.path()).assets[..] else { panic!() };
        assert!(a.prices.is_empty() && !spoilt.is_done(), "{file}");
        // A folder with no run.json is one that was never started.
        assert_eq!([a.is_damaged, !a.is_unfinished], [spoilt.alone.join("run.json").exists(); 2], "{file}");
        assert!(!a.is_damaged || matches!(a.faults[0], Warning::TrialDamaged { .. }), "{a:?}");
        assert!(b.prices.len() == 2 && b.faults.is_empty() && whole.is_done(), "{file}");
    }
}

#[test]
fn a_merge_opens_without_its_shards_and_takes_a_late_one() {
    let scratch = tempfile::tempdir().unwrap();
    let [one, two, late, merge, whole] = ["1", "2", "3", "merge", "whole"].map(|name| scratch.path().join(name));
    for (folder, shard) in [(&one, "1/3"), (&two, "2/3"), (&late, "3/3")] {
        price_all(&plan_of(&["a", "b", "c", "d"], Some(shard), &[], &[1], 1), folder);
    }
    let all = Costs::read(&[one.clone(), two.clone(), late.clone()]).unwrap();
    for (folders, out) in [([one, two], &merge), ([merge.clone(), late], &whole)] {
        let before = Costs::read(&folders).unwrap();
        claim_folder(out).unwrap();
        write_merge(&folders, out).unwrap();
        folders.iter().for_each(|folder| fs::remove_dir_all(folder).unwrap());
        assert!(holds_costs(out));
        assert_eq!(read(out), before);
    }
    assert_eq!(read(&whole), all);
}
