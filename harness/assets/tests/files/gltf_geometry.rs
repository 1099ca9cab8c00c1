use glam::{Mat4, Vec2, Vec3, Vec4, vec3};
use serde_json::json;
use shatterbench_assets::Model;

use crate::gltf_file::*;
use crate::support::*;

#[test]
fn a_buffer_may_be_in_the_glb_in_a_data_uri_or_in_a_file() {
    let (file, folder) = (GltfFile::cube(), Folder::new());
    folder.write("my data/ü.bin", &file.binary);
    for path in [
        folder.write("a.GLB", [file.glb(), vec![0; 5]].concat()),
        folder.write("b.gltf", format!("\u{feff}{}", file.text(&data_uri(&file.binary)))),
        folder.write("c.glTF", file.text("my%20data/%C3%BC.bin")),
    ] {
        let model = Model::read(path).unwrap();
        assert_near(volume(&model), 1.0);
        assert!(model.has_units && model.warnings.is_empty());
        assert_eq!(model.nodes[0].surfaces[0].material, Some(0));
        assert!(model.materials[0].is_default);
    }
}

#[test]
fn nested_transforms_apply_from_the_child_outward() {
    let mut file = GltfFile::cube();
    let half = 0.5_f32.sqrt();
    file.json["nodes"] = json!([
        { "children": [1], "matrix": Mat4::from_translation(vec3(10.0, 0.0, 0.0)).to_cols_array() },
        { "children": [2], "rotation": [0, 0, half, half] },
        { "mesh": 0, "scale": [2, 3, 4], "translation": [1, 0, 0] },
    ]);
    let model = file.read().unwrap();
    assert_box(&model, [7.0, 1.0, 0.0], [10.0, 3.0, 4.0]);
    assert_near(volume(&model), 24.0);
}

#[test]
fn a_mirrored_and_stretched_node_keeps_its_winding_normals_and_tangents() {
    let mut file = GltfFile::cube();
    file.attribute("NORMAL", &[[0.6, 0.8, 0.0]; 8]);
    file.attribute("TANGENT", &[[0.8, -0.6, 0.0, 1.0]; 8]);
    file.json["nodes"][0]["scale"] = json!([-2, 1, 1]);
    let model = file.read().unwrap();
    let surface = &model.nodes[0].surfaces[0];
    assert_near(volume(&model), 2.0);
    assert!(surface.normals[0].abs_diff_eq(vec3(-0.3, 0.8, 0.0).normalize(), 1e-6));
    assert!(surface.tangents[0].abs_diff_eq(vec3(-1.6, -0.6, 0.0).normalize().extend(-1.0), 1e-6));
}

#[test]
fn only_the_default_scene_is_read_and_with_no_scene_every_node() {
    let mut file = GltfFile::cube();
    file.json["nodes"] = json!([{ "name": "a", "mesh": 0 }, { "name": "b", "mesh": 0, "translation": [5, 0, 0] }]);
    (file.json["scenes"], file.json["scene"]) = (json!([{}, { "nodes": [1] }]), json!(1));
    assert_eq!(names(&file.read().unwrap()), ["b"]);
    assert_warns(&file.read().unwrap(), "2 scenes");
    file.json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"));
    assert_eq!(names(&file.read().unwrap()), ["a", "b"]);
    assert_box(&file.read().unwrap(), [0.0; 3], [6.0, 1.0, 1.0]);
}

#[test]
fn gpu_instances_become_nodes() {
    let mut file = GltfFile::cube();
    let translations = file.floats("VEC3", &[[0.0; 3], [0.0, 3.0, 0.0]]);
    let scales = file.floats("VEC3", &[[1.0; 3], [2.0; 3]]);
    let attributes = json!({ "attributes": { "TRANSLATION": translations, "SCALE": scales } });
    file.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": attributes });
    let model = file.read().unwrap();
    assert_eq!(names(&model), ["cube 0", "cube 1"]);
    assert_box(&model, [0.0; 3], [2.0, 5.0, 2.0]);
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_left_out() {
    let mut file = GltfFile::cube();
    let strip =
        file.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 0.0]]);
    let fan = file.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    let primitives = [(5, strip), (6, fan), (1, fan)];
    file.json["meshes"][0]["primitives"] =
        primitives.map(|(mode, positions)| json!({ "mode": mode, "attributes": { "POSITION": positions } })).into();
    let model = file.read().unwrap();
    assert_eq!(triangles(&model).map(|[a, b, c]| (b - a).cross(c - a).z).collect::<Vec<_>>(), [1.0; 5]);
    assert_eq!(model.nodes[0].surfaces.len(), 2);
    assert_warns(&model, "points and lines");
}

#[test]
fn interleaved_and_quantised_attributes_are_scaled_as_their_accessors_say() {
    let mut file = GltfFile::cube();
    let vertex = |corner: [f32; 3]| {
        let position = corner.map(|at| (at as i16).to_le_bytes()).concat();
        [&position[..], &[0, 0], &[255, 255, 0, 0], &[255, 0, 51, 0]].concat()
    };
    let view = file.view(&corners([-100.0; 3], [100.0; 3]).map(vertex).concat());
    file.json["bufferViews"][view]["byteStride"] = 16.into();
    for (name, offset, kind, component) in [
        ("POSITION", 0, "VEC3", SHORT),
        ("TEXCOORD_0", 8, "VEC2", UNSIGNED_SHORT),
        ("COLOR_0", 12, "VEC3", UNSIGNED_BYTE),
    ] {
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "type": kind, "componentType": component, "count": 8,
            "normalized": name != "POSITION",
        });
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    let model = file.read().unwrap();
    assert_box(&model, [-1.0; 3], [1.0; 3]);
    assert_eq!(model.nodes[0].surfaces[0].uvs, [Vec2::X; 8]);
    assert_eq!(model.nodes[0].surfaces[0].colours, [Vec4::new(1.0, 0.0, 0.2, 1.0); 8]);
}

#[test]
fn a_sparse_morph_target_counts_at_the_weight_of_the_node_or_else_the_mesh() {
    let mut file = GltfFile::cube();
    let (indices, values) = (file.view(&[4, 5, 6, 7]), file.view(&float_bytes(&[0.0, 0.0, 2.0].repeat(4))));
    let sparse = json!({
        "count": 4,
        "indices": { "bufferView": indices, "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": values },
    });
    let target =
        file.push("accessors", json!({ "type": "VEC3", "componentType": FLOAT, "count": 8, "sparse": sparse }));
    file.primitive()["targets"] = json!([{ "POSITION": target }]);
    assert_near(volume(&file.read().unwrap()), 1.0);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_near(volume(&file.read().unwrap()), 2.0);
    file.json["nodes"][0]["weights"] = json!([1.0]);
    assert_near(volume(&file.read().unwrap()), 3.0);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = GltfFile::cube();
    let weights = corners([0.0; 3], [1.0; 3]).map(|[_, y, _]| [1.0 - y / 2.0, y / 2.0, 0.0, 0.0]);
    file.attribute("WEIGHTS_0", &weights);
    file.primitive()["attributes"]["JOINTS_0"] =
        file.accessor("VEC4", UNSIGNED_BYTE, 8, &[0, 1, 0, 0].repeat(8)).into();
    let inverses = file.floats("MAT4", &[Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|m| m.to_cols_array()));
    file.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": inverses }]);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "scale": [100, 100, 100] },
        { "translation": [5, 0, 0], "children": [2] },
        { "translation": [0, 3, 0] },
    ]);
    // The second joint is 2 above where it was bound, and has a weight of a half in the top face.
    assert_box(&file.read().unwrap(), [5.0, 0.0, 0.0], [6.0, 2.0, 1.0]);
}
