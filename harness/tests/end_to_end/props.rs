//! Tests of props as artists ship them: open, in several parts, in a kit, or far from the origin.

use std::path::{Path, PathBuf};

use serde_json::Value;
use shatterbench::fracture::DVec3;

use crate::support::{Scratch, assert_contains, exits, unwrapped};

const RUN: &str = "run --renderer none --no-stills --set duration_s=1.5 --runs 1 --profile native";

pub(crate) fn public_props() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/props")
}

/// Returns the OBJ text of a box with no underside.
pub(crate) fn block(name: &str, min: [f64; 3], size: [f64; 3]) -> String {
    let corner = |index: u32| {
        DVec3::from(min) + DVec3::from(size) * DVec3::from([1, 2, 4].map(|bit| f64::from(index & bit != 0)))
    };
    let vertices: String = (0..8).map(corner).map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let faces: String =
        sides.map(|side| side.map(|corner| corner - 8)).map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n")).concat();
    format!("o {name}\n{vertices}{faces}")
}

fn assert_struck_twice(scratch: &Scratch, folder: &str) {
    let events = scratch.rows(&format!("{folder}/events.csv"));
    for method in ["prefab", "voronoi", "slice"] {
        let of = |event| events.iter().filter(move |row| row.text("method") == method && row.text("event") == event);
        assert_eq!(of("hit").count(), 2, "{folder}, {method}");
        let pieces = of("break").next().unwrap().number("pieces");
        assert!((15.0..=30.0).contains(&pieces), "{folder}, {method}: {pieces} pieces");
    }
}

pub(crate) fn a_thin_tiny_gappy_or_distant_prop_is_struck_twice_and_warned_of_once() {
    let scratch = Scratch::new();
    let bar = |n: u32| block("bar", [0.3 * f64::from(n), 0.0, 0.0], [0.02, 2.0, 0.02]);
    let fence = (0..8).map(bar).collect::<String>() + &block("rail", [0.0, 1.9, 0.01], [2.2, 0.03, 0.02]);
    for (name, mesh) in [
        ("sheet", "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n".into()),
        ("rug", "v 0 0 0\nv 0 0 1\nv 2 0 1\nv 2 0 0\nf 1 2 3 4\n".into()),
        ("pole", block("pole", [0.0; 3], [0.02, 3.0, 0.02])),
        ("die", block("die", [0.0; 3], [0.005; 3])),
        ("fence", fence),
        ("distant", block("rock", [250_000.0, 300.0, -80_000.0], [0.8; 3])),
    ] {
        scratch.write(&format!("{name}.obj"), &mesh);
        scratch.write("temporary/kept", "");
        let mut run = scratch.shatterbench(&format!("{RUN} --mesh {name}.obj --out {name}"));
        run.env("TMPDIR", scratch.path("temporary"));
        let output = exits(0, run);
        output.assert_is_tidy();
        let printed = unwrapped(&output.both());
        let warnings = printed.lines().filter_map(|line| Some(line.split_once(&format!("{name}.obj: "))?.1));
        let counts: Vec<usize> = warnings.map(|warning| printed.matches(warning).count()).collect();
        assert!(!counts.is_empty() && counts.iter().all(|&count| count == 1), "{printed}");
        assert_struck_twice(&scratch, name);
        assert_eq!(scratch.files_in("temporary"), ["kept"]);
    }
}

pub(crate) fn node_and_hollow_are_flags_and_keys() {
    let scratch = Scratch::new();
    scratch.write("kit.obj", &(block("crate", [5.0, 0.0, 0.0], [1.0; 3]) + &block("wall", [0.0; 3], [4.0, 3.0, 0.5])));
    let baked = exits(0, scratch.shatterbench("bake kit.obj --node crate --hollow 0.1 --out a.glb --format json"));
    let volume = serde_json::from_str::<Value>(&baked.stdout).unwrap()["volume"].as_f64().unwrap();
    assert!((volume - 0.488).abs() < 1e-6, "{volume}");
    assert_contains(&exits(0, scratch.shatterbench("check kit.obj --node wall")).stdout, "volume: 6,");
    assert_contains(&exits(0, scratch.shatterbench("check kit.obj --hollow 2")).stderr, "not made hollow");
    assert_contains(&exits(2, scratch.shatterbench("check kit.obj --node crat")).stderr, "`crate`");

    exits(0, scratch.shatterbench(&format!("{RUN} --mesh kit.obj --node crate --hollow 0.1 --out out")));
    assert_struck_twice(&scratch, "out");
    let object = &scratch.json("out/run.json")["scenes"][0]["object"][1];
    assert_eq!((&object["node"], &object["hollow"]), (&"crate".into(), &0.1.into()));
    let refused = exits(2, scratch.shatterbench(&format!("{RUN} window --set object.pane.hollow=0.1")));
    assert_contains(&refused.stderr, "`hollow` is for a mesh");
}

pub(crate) fn every_public_prop_is_struck_twice_under_each_method() {
    let scratch = Scratch::new();
    for file in std::fs::read_dir(public_props()).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let mut run = scratch.shatterbench(&format!("{RUN} --out {name} --mesh"));
        run.arg(&file);
        exits(0, run);
        assert_struck_twice(&scratch, name);
    }
}
