use serde_json::{Value, json};
use shatterbench_results::compare::unlike_conditions;
use shatterbench_results::{Difference, DifferenceKind, Manifest};

use crate::manifest;

fn with_scene(keys: Value) -> Manifest {
    let mut manifest = manifest(None);
    manifest.scenes[0].keys = keys.as_object().unwrap().clone();
    manifest
}

fn lines(before: &Manifest, after: &Manifest) -> Vec<String> {
    let line = |Difference { name, before, after, .. }| {
        format!("{name}: {} > {}", before.unwrap_or("-".into()), after.unwrap_or("-".into()))
    };
    before.differences(after).into_iter().map(line).collect()
}

#[test]
fn a_changed_key_has_the_name_that_set_takes_and_both_values() {
    let before = with_scene(json!({
        "description": "old", "budget": { "max_ms": 9 }, "fracture": { "pieces": 15, "max_depth": 1 },
        "object": [{ "name": "gone" }, { "name": "pane", "box": [1, 2], "fracture": null, "node": null }],
        "shot": [{ "speed": 50 }, { "speed": 50 }],
    }));
    let after = with_scene(json!({
        "description": "new", "cut": [], "fracture": { "pieces": 500, "max_depth": 1 }, "limits": {},
        "object": [{ "name": "pane", "box": [1, 3], "fracture": { "pieces": 4 } }, { "name": "new" }],
        "shot": [{ "speed": 50 }, { "speed": 60 }, { "speed": 70 }],
    }));
    let expected = [
        "fracture.pieces: 15 > 500",
        "limits: - > {}",
        r#"object.gone: {"name":"gone"} > -"#,
        "object.pane.box: [1,2] > [1,3]",
        "object.pane.fracture.pieces: - > 4",
        r#"object.new: - > {"name":"new"}"#,
        "shot.1.speed: 50 > 60",
        r#"shot.2: - > {"speed":70}"#,
    ];
    assert_eq!(lines(&before, &after), expected);
    assert_eq!((after.differences(&before).len(), after.differences(&after).len()), (expected.len(), 0));
}

#[test]
fn the_order_of_objects_and_the_keys_of_a_profile_count() {
    let before = with_scene(json!({ "object": [{ "name": "a" }, { "name": "b" }] }));
    let mut after = with_scene(json!({ "object": [{ "name": "b" }, { "name": "a" }] }));
    after.profiles[0].slowdown.physics = 2.0;
    assert_eq!(lines(&before, &after), [r#"object: ["a","b"] > ["b","a"]"#, "slowdown.physics: 1.0 > 2.0"]);
}

#[test]
fn files_differ_by_their_whole_hash() {
    let [before, after] = ["0123456789a", "0123456789b"].map(|hash| with_scene(json!({ "files": { "a.obj": hash } })));
    let [difference] = &before.differences(&after)[..] else { panic!() };
    assert_eq!((difference.kind, difference.name.as_str()), (DifferenceKind::File, "a.obj"));
}

#[test]
fn what_a_folder_does_not_know_is_no_difference() {
    let other = Manifest { version: "9".into(), seed: 9, ..manifest(None) };
    assert_eq!(lines(&manifest(None), &other), ["version:  > 9", "seed: 0 > 9"]);
    let capture = |manifest: &Manifest| Manifest { imported: true, ..manifest.clone() };
    assert_eq!(lines(&capture(&manifest(None)), &capture(&other)), [""; 0]);
    assert_eq!(lines(&manifest(None), &capture(&other)), ["source: a replay > a capture"]);
}

#[test]
fn another_runner_of_one_type_is_a_difference_but_can_be_compared() {
    let [before, same, larger] = [16_010, 15_990, 32_000].map(|memory_mb| {
        let mut manifest = manifest(None);
        manifest.host.memory_mb = Some(memory_mb);
        manifest
    });
    assert_eq!((lines(&before, &same).len(), lines(&before, &larger)), (0, vec!["memory: 16 GB > 32 GB".to_owned()]));
    assert_eq!(unlike_conditions(&before, &larger), [""; 0]);
}

#[test]
fn other_code_is_what_a_comparison_is_for_and_so_no_difference() {
    let [before, after] = ["a", "b"].map(|code| {
        let mut manifest = manifest(None);
        manifest.build.code = Some(code.into());
        manifest
    });
    assert_eq!(lines(&before, &after), [""; 0]);
}
