use serde_json::{Value, json};

use crate::gltf_file::*;
use crate::support::*;

#[test]
fn a_malformed_entry_is_named() {
    let cases: [(&str, Value, &[&str]); 13] = [
        ("/accessors/0/count", json!(9), &["accessors[0]", "past its view"]),
        ("/accessors/0/count", json!(u64::MAX), &["accessors[0]", "past its view"]),
        ("/accessors/0/count", json!(0), &["primitives[0]", "uses vertex 3, and has 0"]),
        ("/accessors/0/count", json!("8"), &["accessors[0]", "invalid type"]),
        ("/accessors/0/type", json!("VEC2"), &["accessors[0]", "Vec2"]),
        ("/accessors/1/count", json!(35), &["35 corners"]),
        ("/accessors/1/componentType", json!(5120), &["not unsigned"]),
        ("/bufferViews/0/byteLength", json!(4000), &["bufferViews[0]", "past the end"]),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), &["accessors[7]", "there are 2"]),
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), &["nodes[0]", "own ancestor"]),
        ("/nodes/0", json!({ "mesh": 3 }), &["meshes[3]"]),
        ("/nodes/0", json!({}), &["no triangles"]),
        ("/asset/version", json!("1.0"), &["version `1.0`"]),
    ];
    for (pointer, value, words) in cases {
        let mut file = GltfFile::cube();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(file.read(), words);
    }
}

#[test]
fn a_required_extension_is_refused_unless_it_only_changes_materials() {
    let requiring = |name: &str| {
        let mut file = GltfFile::cube();
        file.json["extensionsRequired"] = json!([name]);
        file.json["materials"] = json!([{ "extensions": { "ACME_velvet": {} } }]);
        file.read()
    };
    assert_refused(requiring("ACME_subdivision"), &["`ACME_subdivision`"]);
    assert_near(volume(&requiring("ACME_velvet").unwrap()), 1.0);
}

#[test]
fn a_buffer_that_is_missing_or_remote_is_refused() {
    let file = GltfFile::cube();
    assert_refused(read("a.gltf", file.text("a.bin")), &["a.gltf: buffers[0]", "`a.bin` was not found"]);
    assert_refused(read("a.gltf", file.text("made-up://a.bin")), &["is a URL"]);
}

#[test]
fn a_file_cut_short_is_refused() {
    let file = GltfFile::cube();
    assert_refused(read("a.glb", &file.glb()[..200]), &["cut short", "holds 200"]);
    assert_refused(read("a.gltf", "{\n\"asset\": {"), &["a.gltf:2:10", "JSON"]);
}

#[test]
fn a_position_that_is_not_a_number_is_refused() {
    let mut file = GltfFile::cube();
    file.binary[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(file.read(), &["`cube`", "NaN"]);
}

#[test]
fn instances_count_towards_the_limit_of_triangles() {
    let mut file = GltfFile::cube();
    file.primitive()["indices"] = file.accessor("SCALAR", UNSIGNED_BYTE, 30_000, &[0, 1, 2].repeat(10_000)).into();
    file.json["nodes"] = vec![json!({ "mesh": 0 }); 201].into();
    file.json["scenes"][0]["nodes"] = Vec::from_iter(0..201).into();
    assert_refused(file.read(), &["more than 2000000 triangles"]);
}
