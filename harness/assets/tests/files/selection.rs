use serde_json::{Value, json};
use shatterbench_assets::{AssetError, Model};

use crate::gltf_file::GltfFile;
use crate::support::*;

/// Reads a glTF file of these nodes, in which each `mesh` is a unit cube. It has no scene, so every node counts.
fn gltf(nodes: Value, node: Option<&str>) -> Result<Model, AssetError> {
    let mut file = GltfFile::cube();
    (file.json["nodes"], file.json["scenes"]) = (nodes, json!([]));
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    Model::read_node(Folder::new().write("a.glb", file.glb()), node)
}

fn hidden() -> Value {
    json!({ "KHR_node_visibility": { "visible": false } })
}

#[track_caller]
fn assert_keeps(all: &[&str], kept: &[&str]) {
    let obj: String = all.iter().map(|name| format!("o {name}\n{}", obj_box([0.0; 3], [1.0; 3]))).collect();
    let stl: String = all.iter().map(|name| ascii_stl(name, [0.0; 3], [1.0; 3])).collect();
    let nodes = all.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
    for model in [read("a.obj", obj), read("a.stl", stl), gltf(nodes, None)].map(Result::unwrap) {
        assert_eq!((names(&model), model.warnings.len()), (kept.to_vec(), usize::from(kept != all)));
        all.iter().filter(|name| !kept.contains(name)).for_each(|name| assert_warns(&model, &format!("`{name}`")));
    }
}

#[test]
fn collision_meshes_are_left_out_in_every_format() {
    assert_keeps(&["UCX_Rock_00", "Rock", "UBX_Rock", "UCP_Rock.001", "usp_rock", "MCDCX_Rock"], &["Rock"]);
    assert_keeps(&["Rock", "Rock-colonly", "Rock_ConvColOnly.002", "Rock$colonly_a", "Rock_collider_01"], &["Rock"]);
    assert_keeps(
        &["Rock", "Rock_collider_Cube.001", "Rock_Collision (1)", "Rock_collider_LOD0", "RockCollider"],
        &["Rock"],
    );
    assert_keeps(&["Rock", "Rock-noimp", "Rock-occonly", "Floor-navmesh", "Rock_Collision", "Collider"], &["Rock"]);
}

#[test]
fn names_that_only_look_like_a_convention_are_kept() {
    let visible = ["Rock-col", "Rock-convcol", "Rock-occ", "Rock-rigid", "Supercollider", "USPS_box", "collider_cover"];
    assert_keeps(&visible, &visible);
    let levelless = ["explod1", "explod2", "Lodge1", "Lodge2", "Rock_LOD.001", "Rock_LOD.002"];
    assert_keeps(&levelless, &levelless);
}

#[test]
fn only_the_first_level_of_detail_is_kept() {
    assert_keeps(
        &["Rock_LOD2", "Rock_LOD0", "Rock_LOD10", "Rock_LOD0.001", "Rock_LOD1.001"],
        &["Rock_LOD0", "Rock_LOD0.001"],
    );
    assert_keeps(&["Rock", "Rock.lod1", "RockLod_2", "LOD3_Rock"], &["Rock"]);
    assert_keeps(&["Body_LOD0", "Wheel_LOD0", "Car_LOD1"], &["Body_LOD0", "Wheel_LOD0"]);
    assert_keeps(&["Moss", "Rock_LOD1", "Rock_LOD2", "UCX_Rock_LOD0"], &["Moss", "Rock_LOD1"]);
}

#[test]
fn a_group_is_left_out_with_its_members_and_a_collision_mesh_without_its_children() {
    let nodes = json!([
        { "name": "Spares", "extensions": hidden(), "children": [1] },
        { "name": "spare", "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": true } } },
        { "name": "Colliders", "children": [3] },
        { "name": "hull", "mesh": 0 },
        { "name": "Door-colonly", "mesh": 0, "children": [5] },
        { "name": "handle", "mesh": 0 },
        { "name": "Rock", "children": [7, 8] },
        { "name": "Rock_LOD1", "children": [9] },
        { "name": "Rock_LOD2", "children": [10] },
        { "name": "near", "mesh": 0 },
        { "name": "far", "mesh": 0 },
    ]);
    let model = gltf(nodes, None).unwrap();
    assert_eq!((names(&model), model.warnings.len()), (vec!["handle", "near"], 1));
}

#[test]
fn the_levels_that_msft_lod_lists_are_left_out() {
    for scene in [json!([0]), json!([0, 1])] {
        let mut file = GltfFile::cube();
        file.json["nodes"][0]["extensions"]["MSFT_lod"]["ids"] = json!([1]);
        file.push("nodes", json!({ "name": "coarse", "mesh": 0 }));
        file.json["scenes"][0]["nodes"] = scene;
        let model = file.read().unwrap();
        assert_eq!(names(&model), ["cube"]);
        assert_warns(&model, "`coarse` (lower level");
    }
}

#[test]
fn a_file_with_nothing_visible_is_read_with_a_warning() {
    let hulls = gltf(json!([{ "name": "UCX_a", "mesh": 0 }, { "name": "UCX_b", "mesh": 0 }]), None).unwrap();
    assert_eq!(names(&hulls), ["UCX_a", "UCX_b"]);
    assert_warns(&hulls, "read all the same: `UCX_a`, `UCX_b`");
    let both = gltf(json!([{ "name": "UCX_a", "mesh": 0 }, { "name": "a", "mesh": 0, "extensions": hidden() }]), None);
    assert_eq!(both.as_ref().map(|model| (names(model), model.warnings.len())), Ok((vec!["a"], 1)));
}

fn kit() -> Value {
    json!([
        { "name": "Kit", "translation": [5, 0, 0], "extensions": hidden(), "children": [1, 4] },
        { "name": "Chest", "mesh": 0, "children": [2, 3] },
        { "name": "Lid", "mesh": 0, "translation": [0, 1, 0] },
        { "name": "UCX_Chest", "mesh": 0 },
        { "name": "Barrel", "mesh": 0 },
        { "name": "Lamp" },
        { "name": "Floor", "mesh": 0 },
    ])
}

#[test]
fn a_named_node_is_read_in_its_place_with_its_visible_descendants() {
    let chest = gltf(kit(), Some("Chest")).unwrap();
    assert_eq!((names(&chest), chest.warnings.len()), (vec!["Chest", "Lid"], 1));
    assert_box(&chest, [5.0, 0.0, 0.0], [6.0, 2.0, 1.0]);
    let hull = gltf(kit(), Some("UCX_Chest")).unwrap();
    assert_eq!((names(&hull), hull.warnings.len()), (vec!["UCX_Chest"], 0));
    assert_ne!(chest.sha256, hull.sha256);
}

#[test]
fn a_named_node_may_be_in_another_scene_or_in_a_file_with_no_tree() {
    let (mut file, folder) = (GltfFile::cube(), Folder::new());
    file.push("nodes", json!({ "name": "other", "mesh": 0 }));
    file.push("scenes", json!({ "nodes": [1] }));
    let obj = ["cube", "other"].map(|name| format!("o {name}\n{}", obj_box([0.0; 3], [1.0; 3]))).concat();
    for path in [folder.write("a.glb", file.glb()), folder.write("a.obj", obj)] {
        let model = Model::read_node(path, Some("other")).unwrap();
        assert_eq!((names(&model), model.warnings.len()), (vec!["other"], 0));
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest_first() {
    assert_refused(gltf(kit(), Some("barel")), &["no node `barel`", "first: `Barrel`, ", "`Lid`"]);
    assert_refused(gltf(kit(), Some("Lamp")), &["`Lamp` holds no mesh"]);
    assert_refused(Model::read_node("built-in:vase", Some("lid")), &["no node `lid`", "`vase`"]);
}

#[test]
fn nodes_that_share_the_name_are_all_read_with_a_warning() {
    let model = gltf(json!([{ "name": "a", "mesh": 0 }, { "name": "a", "mesh": 0 }]), Some("a")).unwrap();
    assert_eq!(names(&model), ["a", "a"]);
    assert_warns(&model, "2 nodes are named `a`");
}

/// Returns nodes for a cube at each scale, named by its index, under a root with the scale `units`.
fn scaled(units: f64, scales: &[f64]) -> Value {
    let root = json!({ "scale": [units, units, units], "children": Vec::from_iter(1..=scales.len()) });
    let cube = |(scale, number): (&f64, u32)| {
        let scale = [scale; 3];
        json!({ "name": number.to_string(), "mesh": 0, "scale": scale, "translation": [0, number, 0] })
    };
    std::iter::once(root).chain(scales.iter().zip(0..).map(cube)).collect()
}

#[test]
fn a_node_that_a_tiny_scale_hides_is_left_out_in_any_units() {
    let in_metres = [0.0, 1e-9, -1e-5, 1e-3].map(|scale| (1.0, scale));
    for (units, scale) in in_metres.into_iter().chain([(1e-4, 1e-5), (100.0, 1e-4), (1000.0, 1e-5)]) {
        let model = gltf(scaled(units, &[1.0, scale]), None).unwrap();
        assert_eq!(names(&model), ["0"], "{scale} in units of {units}");
        assert_warns(&model, "`1` (hidden by a tiny scale)");
    }
    assert_eq!(names(&gltf(scaled(1.0, &[1e-4, 0.02, 1.0]), None).unwrap()), ["1", "2"]);
    assert_eq!(names(&gltf(scaled(1.0, &[1.0, 1e-5]), Some("1")).unwrap()), ["1"]);
}

#[test]
fn small_units_and_small_parts_hide_nothing() {
    // A model in odd units; a nail in a crate; a cup and a house on a wide ground.
    for (units, scales) in [(1e-6, &[1.0, 0.1][..]), (1.0, &[1.0, 0.005]), (1.0, &[2000.0, 0.1, 8.0])] {
        let model = gltf(scaled(units, scales), None).unwrap();
        assert_eq!((model.nodes.len(), model.warnings.len()), (scales.len(), 0), "{scales:?}");
    }
}

#[test]
fn a_quantised_mesh_or_one_that_is_modelled_tiny_is_not_hidden() {
    for (side, scale) in [(65_535.0, 1e-5), (1e-5, 1.0)] {
        let mut file = GltfFile::cube();
        let positions = file.floats("VEC3", &corners([0.0; 3], [side; 3]));
        file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions }, "indices": 1 }] }));
        file.push("nodes", json!({ "name": "other", "mesh": 1, "scale": [scale, scale, scale] }));
        file.json["scenes"] = json!([]);
        assert_eq!(names(&file.read().unwrap()), ["cube", "other"]);
    }
}
