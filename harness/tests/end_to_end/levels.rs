//! Tests of a level from one file, with each command that takes a scene.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, exits};

const QUIET: &str = "--renderer none --runs 1 --profile native";
/// A scene of three walls in a row along X, of which the last is mirrored, and a loose crate.
pub(crate) const SCENE: &str = "format = 1
duration_s = 0.5
camera = { position = [3, 1, 9], look_at = [3, 1, 0] }
methods = ['prefab', 'voronoi']

[[object]]
mesh = 'yard.gltf'
nodes = 'Wall*'
breakable = true

[[object]]
mesh = 'yard.gltf'
nodes = '*'
";

pub(crate) fn public_levels() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/levels")
}

/// Returns the glTF file that [`SCENE`] loads.
pub(crate) fn yard() -> String {
    cubes(json!([
        { "name": "Wall", "mesh": 0, "scale": [2, 2, 0.2] },
        { "name": "Wall.001", "mesh": 0, "scale": [2, 2, 0.2], "translation": [5, 0, 0], "rotation": [0, 1, 0, 0] },
        { "name": "Wall.002", "mesh": 0, "scale": [-2, 2, 0.2], "translation": [8, 0, 0] },
        { "name": "Crate", "mesh": 0, "translation": [-3, 0, 0], "extras": { "dynamic": 1, "material": "wood" } },
        { "name": "Floor", "mesh": 0, "scale": [40, 1, 40], "translation": [-20, -1, -20] },
    ]))
}

/// Returns a glTF file of these nodes. Its one mesh is the cube from (0, 0, 0) to (1, 1, 1), with no underside.
fn cubes(nodes: Value) -> String {
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = sides.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    let coordinates = corners.flat_map(|corner: u8| [1, 2, 4].map(|bit| f32::from(corner & bit != 0)));
    let bytes: Vec<u8> = coordinates.flat_map(f32::to_le_bytes).collect();
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 30 }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": uri, "byteLength": bytes.len() }],
    });
    file.to_string()
}

fn scratch_with(script: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("yard.gltf", &yard());
    scratch.write("yard.toml", &format!("{SCENE}{script}"));
    scratch
}

fn shot_at(x: f64) -> String {
    format!("[[shot]]\ntime_s = 0.1\nfrom = [{x}, 1, 3]\nat = [{x}, 1, 0]\n")
}

pub(crate) fn each_node_breaks_under_its_own_name_where_the_file_has_it() {
    // The second wall is turned and the third is mirrored, so each reaches from its origin towards -X.
    let scratch = scratch_with(&[1.0, 4.0, 7.0, 9.0].map(shot_at).concat());
    let run = format!("run yard.toml {QUIET} --no-stills --set object.Wall.001.fracture.pieces=4 --out out");
    let output = exits(0, scratch.shatterbench(&run));
    assert_contains(&(output.stdout + &output.stderr), "`shot.3` (yard.toml:26) had no effect");
    let events = scratch.rows("out/events.csv");
    for method in ["prefab", "voronoi"] {
        let breaks = events.iter().filter(|row| row.text("method") == method && row.text("event") == "break");
        let mut broken: Vec<_> = breaks.map(|row| (row.text("object"), row.number("pieces"))).collect();
        broken.sort_by_key(|(name, _)| *name);
        assert_eq!(broken, [("Wall", 15.0), ("Wall.001", 4.0), ("Wall.002", 15.0)], "{method}");
    }
    let manifest = scratch.json("out/run.json");
    let shapes: Vec<_> = manifest["meshes"].as_array().unwrap().iter().map(|mesh| &mesh["node"]).collect();
    assert_eq!(shapes, ["Wall", "Wall.002", "Crate", "Floor"]);

    std::fs::remove_file(scratch.path("yard.gltf")).unwrap();
    exits(0, scratch.shatterbench("report out"));
}

pub(crate) fn instances_are_prepared_once() {
    let scratch = scratch_with("");
    let prepared_kb = |out: &str, nodes: &str| {
        let set = format!("--set object.0.nodes={nodes} --method prefab");
        exits(0, scratch.shatterbench(&format!("run yard.toml {QUIET} --no-stills {set} --out {out}")));
        scratch.json(&format!("{out}/run.json"))["runs"][0]["prepared_kb"].as_f64().unwrap()
    };
    let one = prepared_kb("one", "Wall");
    assert_eq!(prepared_kb("turned", "['Wall','Wall.001']"), one);
    assert!(prepared_kb("mirrored", "['Wall','Wall.002']") > 1.5 * one);
}

pub(crate) fn capacity_varies_a_key_of_every_node_that_a_pattern_matches() {
    let scratch = scratch_with("[[trigger]]\nobject = 'Wall.*'\ntime_s = 0.1");
    let vary = "--vary object.Wall.*.fracture.pieces --from 6 --to 6 --method voronoi";
    exits(0, scratch.shatterbench(&format!("capacity yard.toml {QUIET} {vary} --out out")));
    let events = scratch.rows(&format!("out/{}/events.csv", scratch.rows("out/capacity.csv")[0].text("folder")));
    let breaks = events.iter().filter(|row| row.text("event") == "break");
    let broken: Vec<_> = breaks.map(|row| (row.text("object"), row.number("pieces"))).collect();
    assert_eq!(broken, [("Wall.001", 6.0), ("Wall.002", 6.0)]);
}

pub(crate) fn check_says_little_of_a_large_level() {
    let scratch = scratch_with("");
    let wall = |number: u32| {
        let (scale, place) = ([1.0 + f64::from(number) / 100.0, 2.0, 0.2], [5 * number, 0, 0]);
        json!({ "name": "Wall", "mesh": 0, "scale": scale, "translation": place, "extras": { "materal": "wood" } })
    };
    scratch.write("yard.gltf", &cubes((0..300).map(wall).collect()));
    let output = exits(0, scratch.shatterbench("check yard.toml"));
    assert_contains(&output.stdout, "objects: 300, breakable: 300");
    assert_contains(&output.stderr, "and 295 more is not read: did you mean `material`?");
    assert_contains(&output.stderr, "290 more");
    assert!(output.stderr.lines().count() <= 15, "{}", output.stderr);
}

pub(crate) fn an_object_that_nothing_holds_is_named_by_check_and_before_a_run() {
    let scratch = scratch_with("");
    // The walls are 2 m high. A lamp sits on each of the first two, and the third lamp is over nothing.
    let lamps = "[[object]]\nname = 'lamp'\nbox = [0.4, 0.4, 0.4]\nposition = [1, 2.22, 0]\nbreakable = true
        support = true\nrepeat = { count = 3, step = [3, 0, 0], per_row = 2, row_step = [0, 0, 4] }";
    let scene = |keys: &str| SCENE.replace("breakable = true", &format!("breakable = true\n{keys}")) + lamps;
    for (keys, unheld) in [
        ("support = true", "`lamp-3`,"),
        ("support = true\nposition = [0, 0.1, 0]", "`Wall`, `Wall.001`, `Wall.002`, `lamp-1`, `lamp-2` and 1 more,"),
        ("support.gap = 0.15\nposition = [0, 0.1, 0]", "`lamp-3`,"),
    ] {
        scratch.write("yard.toml", &scene(keys));
        assert_contains(&exits(0, scratch.shatterbench("check yard.toml")).stderr, &format!("nothing holds {unheld} "));
    }
    let run = exits(0, scratch.shatterbench(&format!("run yard.toml {QUIET} --no-stills --out out")));
    assert_contains(&run.stderr, "nothing holds `lamp-3`");
    assert_eq!(exits(0, scratch.shatterbench("check collapse wall")).stderr, "");
}

pub(crate) fn the_public_house_is_three_entries_with_one_shape_for_each_of_its_meshes() {
    let (scratch, house) = (Scratch::new(), public_levels().join("house.glb"));
    let entry = |nodes: &str, keys: &str| {
        format!("[[object]]\nmesh = '{}'\nnodes = {nodes}\nbreakable = true\n{keys}\n", house.display())
    };
    let entries = [
        entry("['Wall*', 'Slab*', 'Roof*', 'Pillar*']", ""),
        entry("'Glass*'", "material = 'glass'"),
        entry("'*'", "material = 'wood'"),
    ];
    let shot = "[[shot]]\ntime_s = 0.1\nfrom = [1.5, 4.6, 2]\nat = [1.5, 4.6, 0]\nmass = 0.1";
    scratch.write("house.toml", &format!("{}{}{shot}", SCENE.split("[[object]]").next().unwrap(), entries.concat()));
    exits(0, scratch.shatterbench(&format!("run house.toml {QUIET} --no-stills --method voronoi --out out")));
    let manifest = scratch.json("out/run.json");
    assert_eq!(
        [&manifest["scenes"][0]["object"], &manifest["meshes"]].map(|list| list.as_array().unwrap().len()),
        [25, 10]
    );
    let events = scratch.rows("out/events.csv");
    assert_eq!(events.iter().find(|row| row.text("event") == "break").unwrap().text("object"), "Glass.002");
}

fn run_public(scene: &str, options: &str) -> Scratch {
    let scratch = Scratch::new();
    let mut command = scratch.shatterbench(&format!("run {QUIET} --no-stills {options} --out out"));
    command.arg(public_levels().join(scene));
    exits(0, command);
    scratch
}

pub(crate) fn the_public_shelves_are_asleep_after_ten_seconds() {
    let scratch = run_public("../faults/never_sleeps.toml", "--method prefab --method voronoi --method slice");
    let frames = scratch.rows("out/frames.csv");
    let at_ten = frames.iter().filter(|row| row.number("frame") == 600.0);
    assert_eq!(
        at_ten.map(|row| [row.number("bodies"), row.number("awake_bodies")]).collect::<Vec<_>>(),
        [[15.0, 0.0]; 3]
    );
}

pub(crate) fn the_public_demolition_brings_the_upper_storey_down() {
    let events = run_public("demolition.toml", "").rows("out/events.csv");
    for (method, object) in ["prefab", "voronoi"].into_iter().flat_map(|it| [(it, "Wall.003"), (it, "Roof.001")]) {
        let mut own = events.iter().filter(|row| row.text("method") == method && row.text("object") == object);
        assert!(own.any(|row| ["collision", "load"].contains(&row.text("cause"))), "{method}, {object}");
    }
}
