//! The folders of `costs`, filled with made-up runs whose prices are known.

mod advising;
mod library;
mod pricing;
mod resuming;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::json;
use shatterbench_results::costs::{Costs, Plan, Prop, PropTrial};
use shatterbench_results::{CaseId, Manifest, MeshRecord, MethodRecord, RunId, Writer, claim_folder};

use crate::{manifest, run_of};

const QUIET_MS: f64 = 2.0;

fn plan_of(names: &[&str], shard: Option<&str>, pieces: &[u32], seeds: &[u64], runs: u32) -> Plan {
    let library = names.iter().map(|name| Prop { name: (*name).into(), path: PathBuf::new(), fault: None }).collect();
    let options = BTreeMap::from([("--runs".into(), runs.to_string())]);
    Plan::new(library, shard.map(|shard| shard.parse().unwrap()), pieces.into(), seeds.into(), options).unwrap().0
}

/// Makes a manifest with the methods `swap` and `cut`, and a budget of 20 ms.
fn manifest_of(trial: &PropTrial, copies: u32, headroom_ms: Option<f64>) -> Manifest {
    let object = json!({ "name": "asset", "breakable": true, "material": "glass", "scale": 0.001, "repeat": { "count": copies } });
    let fracture = json!({ "pieces": trial.pieces.unwrap_or(15) });
    let scene = json!({ "name": "prop", "object": [object], "fracture": fracture, "files": { "prop.glb": "aaaa" } });
    let method = |(name, fractures_at_hit): (&str, bool)| MethodRecord {
        name: name.into(),
        fractures_at_hit,
        ..MethodRecord::default()
    };
    Manifest {
        seed: trial.seed,
        scenes: vec![serde_json::from_value(scene).unwrap()],
        meshes: vec![MeshRecord {
            scene: "prop".into(),
            file: "prop.glb".into(),
            triangles: 188,
            longest_side: Some(21.0),
            ..Default::default()
        }],
        methods: [("swap", false), ("cut", true)].map(method).into(),
        ..manifest(headroom_ms)
    }
}

/// Writes a result folder. `frames_ms` holds the frame times of each method's runs, which start with four quiet frames.
/// An empty run is left missing.
fn fill(folder: &Path, manifest: Manifest, frames_ms: [Vec<Vec<f64>>; 2]) {
    fill_under_load(folder, manifest, frames_ms, None);
}

/// Writes a result folder as `fill` does, with other processes using `background_cores`.
fn fill_under_load(folder: &Path, manifest: Manifest, frames_ms: [Vec<Vec<f64>>; 2], background_cores: Option<f64>) {
    let by_method = ["swap", "cut"].into_iter().zip(frames_ms).flat_map(|(method, runs)| {
        let case = CaseId { scene: "prop".into(), method: method.into(), profile: "deck".into() };
        (0..).zip(runs).map(move |(run, frames_ms)| (RunId { case: case.clone(), run }, frames_ms))
    });
    let (ids, runs): (Vec<RunId>, Vec<Vec<f64>>) = by_method.unzip();
    claim_folder(folder).unwrap();
    let mut writer = Writer::create(folder, manifest, &ids).unwrap();
    for (id, frames_ms) in ids.iter().zip(runs).filter(|(_, frames_ms)| !frames_ms.is_empty()) {
        let mut run = run_of(&frames_ms, Some(4));
        run.facts.background_cores = background_cores;
        writer.add_run(id, &run).unwrap();
    }
}

fn frames(added_ms: &[f64]) -> Vec<f64> {
    [0.0; 4].iter().chain(added_ms).map(|added| QUIET_MS + added).collect()
}

/// Writes one run of each method, whose impact frame adds `added_ms`.
fn fill_alone(trial: &PropTrial, added_ms: [f64; 2]) {
    fill(&trial.alone, manifest_of(trial, 1, None), added_ms.map(|added| vec![frames(&[added, 0.0])]));
}

fn read(folder: &Path) -> Costs {
    Costs::read(&[folder.into()]).unwrap()
}

fn rows(folder: &Path) -> Vec<HashMap<String, String>> {
    read(folder).write_csv(folder).unwrap();
    csv::Reader::from_path(folder.join("costs.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}
