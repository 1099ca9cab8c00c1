//! Checks the view of stored scenes and profiles against the real `Scene` and `Profile`, so that a renamed key fails.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use shatterbench_results::compare::check_budgets;
use shatterbench_results::{LimitsRecord, Manifest, ProfileRecord, Results, SceneRecord};
use shatterbench_scene::{Scene, Source, load_profile, load_scene};

use crate::{manifest, run_id, run_of};

/// A scene that sets every key that the view reads, each to a value that is not its default.
const YARD: &str = r#"
format = 1
description = "Vases and a pane"
duration_s = 2.5
methods = ["prefab", "voronoi"]
camera = { position = [0, 1, 3], look_at = [0, 1, 0] }
fracture = { pieces = 20, max_depth = 1, variants = 3 }
limits = { live_pieces = 500, breaks_per_frame = 2, background_frames = 4, freeze_s = 0.5, simple_size = 0.25 }
budget = { max_ms = 12 }
expect = { min_breaks = 1 }

[[object]]
name = "floor"
box = [9, 1, 9]

[[object]]
name = "vase"
mesh = "vase.glb"
scale = 0.01
material = "ceramic"
breakable = true
method = "slice"
repeat = { count = 3, step = [1, 0, 0] }
fracture = { pieces = 8, radius = 0.3, collider_fit = "hull", prefab_depth = 2 }

[[object]]
name = "pane"
box = [2, 1, 0.01]
material = "glass"
breakable = true

[[object]]
name = "statue"
mesh = "statue.glb"
prefab_mesh = "statue-pieces.glb"
breakable = true

[[shot]]
time_s = 0.5
from = [0, 0, 3]
at = [0, 0, 0]
"#;

fn convert<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_value(json!(value)).unwrap()
}

fn stored_scene(text: &str) -> SceneRecord {
    convert(&load_scene(&Source::built_in("yard", text), &[], &["prefab", "voronoi", "slice"]).unwrap())
}

fn stored_profile(keys: &str) -> ProfileRecord {
    convert(&load_profile(&Source::built_in("deck", &format!("target_fps = 50\n{keys}")), &[]).unwrap())
}

#[test]
fn a_scenes_keys_read_as_its_file_set_them() {
    let scene = stored_scene(YARD);
    assert_eq!((scene.description(), scene.duration_s()), (Some("Vases and a pane"), Some(2.5)));
    assert_eq!(Vec::from_iter(scene.methods()), ["prefab", "voronoi"]);
    assert_eq!(Vec::from_iter(scene.budgets()), [("max_ms", 12.0)]);
    let limits = LimitsRecord {
        live_pieces: Some(500),
        breaks_per_frame: Some(2),
        background_frames: Some(4),
        freeze_s: Some(0.5),
        simple_size_m: Some(0.25),
    };
    assert_eq!(scene.limits(), limits);
}

#[test]
fn an_objects_keys_are_its_own_or_else_the_scenes() {
    let scene = stored_scene(YARD);
    let [vase, pane, statue] = Vec::from_iter(scene.breakables())[..] else { panic!("{scene:?}") };
    assert_eq!([vase, pane].map(|it| (it.name(), it.copies())), [("vase", 3), ("pane", 1)]);
    assert!(vase.has_name("vase-2") && !vase.has_name("vase") && pane.has_name("pane") && !pane.has_name("pane-2"));
    assert_eq!([vase, pane].map(|it| (it.is_mesh(), it.scale())), [(true, 0.01), (false, 1.0)]);
    assert_eq!([vase, pane].map(|it| it.material()), [Some("ceramic"), Some("glass")]);
    assert_eq!([vase, pane].map(|it| it.method()), [Some("slice"), None]);
    assert_eq!([vase, pane].map(|it| (it.pieces(), it.radius_m())), [(Some(8), Some(0.3)), (Some(20), None)]);
    assert_eq!([vase, pane].map(|it| it.has_hull_colliders()), [true, false]);
    // `max_depth` caps the vase's depth, and the statue's pieces come from a file.
    assert_eq!([vase, pane].map(|it| it.prefab_depth()), [Some(1), None]);
    assert_eq!([pane, statue].map(|it| it.variants()), [Some(3), None]);
}

#[test]
fn a_profiles_keys_read_as_its_file_set_them() {
    let deck = stored_profile("threads = 2\nresolution = [640, 360]\nmsaa = 1\nshadows = false\nbudget.p99_ms = 9");
    assert_eq!((deck.stated_threads(), deck.takes_all_threads()), (Some(2), false));
    assert_eq!((deck.resolution(), deck.msaa(), deck.shadows()), (Some([640, 360]), Some(1), Some(false)));
    assert_eq!(Vec::from_iter(deck.budgets()), [("p99_ms", 9.0)]);
    assert_eq!(["paced = true", "paced = false", ""].map(|key| stored_profile(key).is_paced()), [true, false, false]);
    let plain = stored_profile("");
    assert_eq!((plain.stated_threads(), plain.takes_all_threads()), (None, true));
}

#[test]
fn what_the_view_sets_is_what_a_file_would_have_set() {
    let mut profile = stored_profile("");
    profile.set_description("A handheld".into());
    assert_eq!(profile, stored_profile("description = 'A handheld'"));

    let (mut scene, files) = (stored_scene(YARD), BTreeMap::from([("vase.glb".to_owned(), "ab12".to_owned())]));
    scene.set_methods(["slice"]);
    scene.set_files(files.clone());
    assert_eq!(scene.files(), files);
    scene.set_files(BTreeMap::new());
    assert_eq!(convert::<Scene>(&scene).methods, Some(vec!["slice".into()]));
}

#[test]
fn keys_that_change_no_frame_are_no_difference() {
    let folder = |scene: &str, profile| Manifest {
        scenes: vec![stored_scene(scene)],
        profiles: vec![stored_profile(profile)],
        ..Manifest::default()
    };
    let edits =
        [("Vases and", "Urns and"), ("\"prefab\", ", ""), ("max_ms = 12", "max_ms = 9"), ("min_breaks", "min_hits")];
    let edited = edits.iter().fold(YARD.to_owned(), |text, (old, new)| text.replace(old, new));
    let (before, after) = (folder(YARD, ""), folder(&edited, "description = 'A handheld'\nbudget.max_ms = 9"));
    assert_eq!(before.differences(&after), []);
    assert!(before.profiles[0].runs_alike(&after.profiles[0]));

    let other = folder(&YARD.replace("duration_s = 2.5", "duration_s = 3"), "msaa = 1");
    assert_eq!(Vec::from_iter(before.differences(&other).into_iter().map(|it| it.name)), ["duration_s", "msaa"]);
    assert!(!before.profiles[0].runs_alike(&other.profiles[0]));
}

#[test]
fn every_budget_that_a_file_can_state_has_a_figure() {
    let times = ["max", "added", "p50", "p99", "impact_script", "impact_physics", "impact_render", "impact_frame"];
    let budgets = times.map(|time| format!("budget.{time}_ms = 1\n")).concat();
    let profile = stored_profile(&format!("{budgets}budget.peak_bodies = 1\nbudget.peak_memory_mb = 1"));
    let mut run = run_of(&[4.0, 4.0, 4.0, 16.0], Some(3));
    run.facts.peak_memory_mb = Some(100.0);
    let results = Results::from_runs(Manifest { profiles: vec![profile], ..manifest(None) }, &[(run_id(0), run)]);
    let checks = check_budgets(&results.unwrap());
    assert!(checks.len() == 10 && checks.iter().all(|check| check.measured.is_some()), "{checks:?}");
}

#[test]
fn a_key_of_another_type_reads_as_not_set_and_spoils_no_other() {
    let scene: SceneRecord = convert(&json!({
        "name": "yard", "duration_s": "long", "methods": [1, "slice"], "limits": [2], "budget": 3, "files": "none",
        "object": [4, { "name": "vase", "breakable": true, "repeat": 5, "fracture": { "pieces": "many", "radius": 1 } }],
    }));
    assert_eq!((scene.duration_s(), scene.limits()), (None, LimitsRecord::default()));
    assert_eq!((Vec::from_iter(scene.methods()), scene.budgets().count(), scene.files().len()), (vec!["slice"], 0, 0));
    let objects = scene.breakables().map(|it| (it.copies(), it.pieces(), it.radius_m()));
    assert_eq!(Vec::from_iter(objects), [(1, None, Some(1.0))]);
}
