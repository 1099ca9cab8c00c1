//! Levels from one file: `nodes`, custom properties, and patterns wherever an object is named.

mod entries;
mod patterns;
mod properties;
mod rewriting;

use serde_json::{Value, json};
use shatterbench_scene::{Form, InputError, Object, Override, Scene, Source, load_scene};

/// The first three lines of every test scene. The text after them starts on line 4.
const HEAD: &str = "format = 1\nduration_s = 3\ncamera = { position = [0, 0, 4], look_at = [0, 0, 0] }\n";

/// Returns a node with the level's one mesh.
fn node(name: &str) -> Value {
    json!({ "name": name, "mesh": 0 })
}

/// Returns the nodes of a house: two walls, a wall with a window whose glass is a child node, and a floor.
fn house() -> Value {
    json!([
        { "name": "Wall", "mesh": 0, "translation": [1, 0, 0] },
        { "name": "Wall.001", "mesh": 0, "translation": [4, 0, 0], "rotation": [0, 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()] },
        { "name": "WallWindow", "mesh": 0, "translation": [0, 3, 0], "scale": [2, 2, 2], "children": [3] },
        { "name": "Glass", "mesh": 0, "translation": [0, 1, 0] },
        { "name": "Floor", "mesh": 0, "scale": [9, 1, 9] },
    ])
}

/// Returns an `[[object]]` entry with `nodes`, which is three lines followed by `keys`.
fn entry(nodes: &str, keys: &str) -> String {
    format!("[[object]]\nmesh = 'house.gltf'\nnodes = {nodes}\n{keys}\n")
}

/// Writes a glTF file of these nodes to a new folder, and returns the source of a scene in that folder. The file's mesh
/// is one triangle, since these tests never make a solid.
fn scene_with_level_file(nodes: &Value, text: &str) -> (tempfile::TempDir, Source) {
    let folder = tempfile::tempdir().unwrap();
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "house.bin", "byteLength": 36 }],
    });
    let corners = [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0];
    std::fs::write(folder.path().join("house.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    std::fs::write(folder.path().join("house.gltf"), file.to_string()).unwrap();
    let source = Source::generated("house.toml".into(), "house".into(), format!("{HEAD}{text}"), folder.path().into());
    (folder, source)
}

fn read(nodes: &Value, text: &str, changes: &[&str]) -> Result<Scene, InputError> {
    let (_folder, source) = scene_with_level_file(nodes, text);
    let changes: Vec<Override> = changes.iter().map(|change| change.parse()).collect::<Result<_, _>>()?;
    load_scene(&source, &changes, &["prefab", "voronoi"])
}

fn names(scene: &Scene) -> Vec<&str> {
    scene.objects.iter().map(|object| object.name.as_str()).collect()
}

fn named<'a>(scene: &'a Scene, name: &str) -> &'a Object {
    &scene.objects[scene.index_of(name).unwrap()]
}

/// Returns the nodes whose triangles an object has.
fn shape_of(object: &Object) -> &[String] {
    let Form::Mesh(keys) = object.form() else { panic!("`{}` is a box", object.name) };
    keys.instance_of.unwrap()
}

#[track_caller]
fn assert_refused(outcome: Result<Scene, InputError>, place: &str, expected: &str) {
    let error = outcome.unwrap_err();
    assert!(error.place.starts_with(place) && error.to_string().contains(expected), "{error}");
}
