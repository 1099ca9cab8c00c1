//! The keys that a node's custom properties give its object.

use serde_json::{Value, json};
use shatterbench_scene::{InputError, Scene};

use crate::{assert_refused, entry, named, node, read};

/// Loads a level of `Crate`, which has these properties, and `Plain`, which has none.
fn load_with_extras(extras: Value, keys: &str, changes: &[&str]) -> Result<Scene, InputError> {
    read(&json!([{ "name": "Crate", "mesh": 0, "extras": extras }, node("Plain")]), &entry("'*'", keys), changes)
}

#[test]
fn properties_are_read_as_any_tool_writes_them() {
    for extras in [
        json!({ "material": "wood", "breakable": true, "fracture.pieces": 20, "support.gap": 0.5 }),
        json!({ "material": "wood", "breakable": 1, "fracture": { "pieces": 20.0 }, "support": { "gap": 0.5 } }),
        json!({ "material ": " wood", "breakable": "True", "fracture.pieces": "20", "support.gap": "0.5" }),
        json!({ "material": "wood", "breakable": 1.0, "fracture.pieces": 20, "support.gap": 0.5, "method": "", "hollow": null }),
    ] {
        let scene = load_with_extras(extras.clone(), "material = 'glass'", &[]).unwrap();
        let (own, plain) = (named(&scene, "Crate"), named(&scene, "Plain"));
        let keys =
            (own.material.as_str(), own.breakable, scene.fracture_of(own).pieces, own.support.as_ref().unwrap().gap);
        assert_eq!((keys, scene.warnings.len()), (("wood", true, 20, 0.5), 0), "{extras}");
        assert_eq!((plain.material.as_str(), plain.breakable), ("glass", false));
    }
}

#[test]
fn a_property_changes_one_key_of_its_entrys_table_and_set_changes_both() {
    let keys = "breakable = true\nfracture = { pieces = 9, max_depth = 3 }\nsupport.reach = 2";
    let extras = json!({ "fracture.pieces": 20, "support": 1 });
    let settings = |keys: &str, changes| {
        let scene = load_with_extras(extras.clone(), keys, changes).unwrap();
        let fracture = scene.fracture_of(&scene.objects[0]);
        (fracture.pieces, fracture.max_depth, scene.objects[0].support.as_ref().unwrap().reach)
    };
    assert_eq!(settings(keys, &[]), (20, 3, 2.0));
    assert_eq!(settings(keys, &["object.Crate.fracture.pieces=30"]), (30, 3, 2.0));
    assert_eq!(settings(&format!("{keys}\nextras = false"), &[]), (9, 3, 2.0));
}

#[test]
fn a_groups_properties_reach_its_members_and_the_nearest_wins() {
    let nodes = json!([
        { "name": "Kitchen", "children": [1], "extras": { "material": "wood", "dynamic": true } },
        { "name": "Shelf", "children": [2, 3] },
        { "name": "Cup", "mesh": 0, "extras": { "material": "ceramic" } },
        node("Board"),
    ]);
    let scene = read(&nodes, &entry("'*'", ""), &[]).unwrap();
    let made: Vec<_> = scene.objects.iter().map(|object| (object.material.as_str(), object.dynamic)).collect();
    assert_eq!(made, [("ceramic", true), ("wood", true)]);
    let as_one = read(&nodes, &entry("'Shelf'", ""), &[]).unwrap();
    assert!(as_one.warnings[0].contains("their properties are not read: `Cup`"), "{:?}", as_one.warnings);
}

#[test]
fn an_entrys_key_goes_only_to_the_nodes_that_it_suits() {
    let supported = |extras, keys| {
        Vec::from_iter(
            load_with_extras(extras, keys, &[]).unwrap().objects.iter().map(|object| object.support.is_some()),
        )
    };
    let keys = "breakable = true\nsupport = true\nmethod = 'prefab'\nfracture.pieces = 9";
    assert_eq!(supported(json!({ "breakable": 0 }), keys), [false, true]);
    assert_eq!(supported(json!({ "dynamic": 1 }), keys), [false, true]);
    assert_eq!(supported(json!({ "support": false, "support.gap": 0.1 }), keys), [false, true]);
    assert_eq!(supported(json!({ "breakable": 1 }), "support = true\nfracture.pieces = 9"), [true, false]);
    assert_refused(load_with_extras(json!({}), "fracture.pieces = 9", &[]), "house.toml:7:", "but cannot break");
}

#[test]
fn a_bad_value_is_refused_with_its_file_node_and_key() {
    for (key, value, expected) in [
        ("material", json!("M_Stone"), "unknown material `M_Stone`"),
        ("material", json!(3), "expected a string"),
        ("dynamic", json!(2), "expected a boolean"),
        ("dynamic", json!("maybe"), "expected a boolean"),
        ("method", json!("prefap"), "did you mean `prefab`?"),
        ("fracture.pieces", json!(1), "`fracture.pieces` is 1"),
        ("fracture.pieces", json!(2.5), "expected a whole number"),
        ("fracture.pattern", json!("radail"), "did you mean `radial`?"),
        ("support.gap", json!("0,5"), "expected a number"),
        ("support.anchors", json!("Flor"), "no fixed object is named `Flor`"),
        ("velocity", json!([1, 0, 0]), "is fixed, so it cannot move"),
        ("velocity", json!([1, null, 0]), "invalid type"),
    ] {
        let outcome = load_with_extras(json!({ key: value }), "breakable = true", &[]);
        assert_refused(outcome.clone(), "house.toml:6:", &format!("house.gltf: node `Crate`, property `{key}`: "));
        assert_refused(outcome, "house.toml:6:", expected);
    }
}

#[test]
fn a_near_miss_is_warned_of_and_another_tools_property_is_not() {
    let plain = load_with_extras(json!({}), "", &[]).unwrap();
    for (extras, expected) in [
        (json!({ "brekable": 1 }), "`brekable` of `Crate` is not read: did you mean `breakable`?"),
        (json!({ "Material": "wood" }), "`Material` of `Crate` is not read: did you mean `material`?"),
        (json!({ "fracture_pieces": 9 }), "`fracture_pieces` of `Crate` is not read: did you mean `fracture.pieces`?"),
        (
            json!({ "fracture": "{'pieces': 9}" }),
            "`fracture` of `Crate` is not read: give each key a property of its own, such as `fracture.pieces`",
        ),
        (json!({ "pieces": 9 }), "`pieces` of `Crate` is not read: did you mean `fracture.pieces`?"),
        (
            json!({ "fracture": { "peices": 9 } }),
            "`fracture.peices` of `Crate` is not read: did you mean `fracture.pieces`?",
        ),
        (
            json!({ "prefab_mesh": "other.glb" }),
            "`prefab_mesh` of `Crate` is not read: only the scene can give this key",
        ),
    ] {
        let scene = load_with_extras(extras, "", &[]).unwrap();
        assert_eq!(
            (&scene.objects, scene.warnings),
            (&plain.objects, vec![format!("house.gltf: the property {expected}")])
        );
    }
    let unrelated =
        json!({ "mesh": "other.glb", "name": "x", "scale": 3, "radius": 1, "cycles": { "material": 2 }, "hp": 5 });
    for extras in [unrelated, json!("text"), json!([1])] {
        let scene = load_with_extras(extras, "", &[]).unwrap();
        assert_eq!((&scene.objects, scene.warnings.len()), (&plain.objects, 0));
    }
}
