//! Tests of `gate` and `compare`.

use std::path::Path;

use serde_json::Value;

use crate::support::{Scratch, assert_contains, exits};

/// The options that shorten the scene `window` to twelve frames with one break.
const BRIEF: &str =
    "--renderer none --method voronoi --set duration_s=0.2 --set shot.0.time_s=0 --set shot.1.time_s=0.1";
const WINDOW: &str = include_str!("../../../scenes/window.toml");

fn git(scratch: &Scratch, arguments: &str) -> String {
    exits(
        0,
        scratch.command(
            "git".into(),
            &format!("-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false {arguments}"),
        ),
    )
    .stdout
}

fn commit_all(scratch: &Scratch, folder: &str) {
    for arguments in ["init --quiet --initial-branch main", "add --all", "commit --quiet --message files"] {
        git(scratch, &format!("-C {folder} {arguments}"));
    }
}

pub(crate) fn has_git() -> bool {
    std::process::Command::new("git").arg("--version").output().is_ok()
}

pub(crate) fn a_heavier_scene_regresses_against_its_ref_and_the_repository_is_untouched() {
    let scratch = Scratch::new();
    scratch.write("game/scenes/shop.toml", &WINDOW.replace("\"window\"", "\"<shop> & | *\""));
    commit_all(&scratch, "game");
    scratch
        .write("game/scenes/shop.toml", &scratch.read("game/scenes/shop.toml").replace("pieces = 15", "pieces = 500"));
    let state = || {
        (
            git(&scratch, "-C game status --porcelain"),
            git(&scratch, "-C game worktree list"),
            scratch.read("game/scenes/shop.toml"),
        )
    };
    let before = state();

    let mut gate = scratch.shatterbench(&format!("gate shop.toml --baseline main {BRIEF} --out ../../out"));
    gate.current_dir(scratch.path("game/scenes"));
    let output = exits(1, gate);
    assert_contains(&output.stdout, "<shop> & | * / voronoi / native: physics over the run, frames 0 to 11: +");
    assert_contains(&output.stdout, "Changed work, still judged by its time");
    assert_contains(&output.stdout, "Changed in the scene <shop> & | *: fracture.pieces, from 15 to 500");
    assert_eq!(state(), before);

    assert_eq!(scratch.read("out/verdict.txt"), output.stdout);
    assert_contains(
        &scratch.read("out/verdict.md"),
        r"- &lt;shop\> &amp; \| \* / voronoi / native: physics over the run",
    );
    assert_eq!(scratch.json("out/verdict.json")["verdict"], "regressed");
    let junit = scratch.read("out/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failures: Vec<_> =
        junit.descendants().filter(|node| node.has_tag_name("failure")).map(|node| node.parent().unwrap()).collect();
    assert_eq!(junit.root_element().attribute("failures"), Some(failures.len().to_string().as_str()));
    assert!(failures.iter().any(|test| test.attribute("name") == Some("physics over the run")));
    let name = "<shop> & | * / voronoi / native: physics over the run";
    assert!(scratch.json("out/bencher.json")[name]["ratio-to-baseline"]["lower_value"].as_f64().unwrap() > 1.0);
    let tracked = scratch.json("out/github-action-benchmark.json");
    assert!(
        tracked
            .as_array()
            .unwrap()
            .iter()
            .any(|entry| entry["name"] == name && entry["unit"] == "ms in lockstep" && entry["value"].is_f64())
    );

    exits(1, scratch.shatterbench("compare out/baseline out/candidate"));
    exits(0, scratch.shatterbench("compare out/candidate out/baseline"));
}

/// Returns the OBJ text of a drum 1 m wide. Its wall has two triangles for each side, and each end has `sides - 2`.
fn drum(sides: usize) -> String {
    let corner = |z: f64, side: usize| {
        let (y, x) = (std::f64::consts::TAU * side as f64 / sides as f64).sin_cos();
        format!("v {} {} {z}\n", x / 2.0, y / 2.0)
    };
    let corners = [0.2, 0.0].into_iter().flat_map(|z| (0..sides).map(move |side| corner(z, side)));
    let walls = (1..=sides).map(|a| format!("f {a} {} {} {}\n", a + sides, a % sides + sides + 1, a % sides + 1));
    let ends = [Vec::from_iter(1..=sides), (sides + 1..=2 * sides).rev().collect()];
    let ends = ends.map(|end| end.iter().fold("f".to_owned(), |face, corner| format!("{face} {corner}")) + "\n");
    corners.chain(walls).chain(ends).collect()
}

pub(crate) fn a_failed_gate_names_the_heavier_mesh_with_its_triangles_and_pieces() {
    let scratch = Scratch::new();
    let scene = "format = 1\nduration_s = 0.1\ncamera = { position = [0, 0, 3], look_at = [0, 0, 0] }
        [[object]]\nname = 'drum'\nmesh = 'art/drum.obj'\nprefab_mesh = 'art/pieces.glb'\nposition = [0, 0, 0]\nbreakable = true
        [[shot]]\ntime_s = 0\nfrom = [0, 0, 2]\nat = [0, 0, 0]";
    scratch.write("game/shop.toml", scene);
    let model = |sides: usize, pieces: usize| {
        scratch.write("game/art/drum.obj", &drum(sides));
        let bake = format!("bake game/art/drum.obj --out game/art/pieces.glb --pieces {pieces} --method slice");
        exits(0, scratch.shatterbench(&bake));
    };
    model(6, 3);
    commit_all(&scratch, "game");
    std::fs::remove_file(scratch.path("game/art/pieces.glb")).unwrap();
    model(2000, 7);

    let mut gate =
        scratch.shatterbench("gate shop.toml --baseline main --renderer none --method voronoi --runs 6 --out ../out");
    gate.current_dir(scratch.path("game"));
    let printed = exits(1, gate).stdout;
    let junit = scratch.read("out/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap().attribute("message").unwrap();
    for text in [printed.split_once("\nRegressed").unwrap().1, &scratch.read("out/verdict.md"), failure] {
        let lighter = "Changed in the scene shop: the file art/drum.obj, from 20 triangles (sha256 ";
        for expected in
            [lighter, ") to 7996 triangles (sha256 ", "art/pieces.glb, from ", " in 3 pieces", " in 7 pieces"]
        {
            assert_contains(text, expected);
        }
    }
    assert_eq!(scratch.json("out/verdict.json")["changes"][0]["name"], "art/drum.obj");

    // Earlier versions wrote run.json without the key `meshes`.
    let mut manifest = scratch.json("out/baseline/run.json");
    manifest.as_object_mut().unwrap().remove("meshes").unwrap();
    scratch.write("out/baseline/run.json", &manifest.to_string());
    let printed = exits(1, scratch.shatterbench("compare out/baseline out/candidate")).stdout;
    assert_contains(&printed, "the file art/drum.obj, from sha256 ");
    assert_contains(&printed, " to 7996 triangles");
}

pub(crate) fn a_baseline_that_cannot_be_had_gets_a_remedy() {
    let scratch = Scratch::new();
    scratch.write("game/shop.toml", &WINDOW.replace("duration_s", "seconds"));
    commit_all(&scratch, "game");
    git(&scratch, "clone --quiet --depth 1 --no-local game shallow");
    for file in ["game/shop.toml", "game/new.toml"] {
        scratch.write(file, WINDOW);
    }
    for (folder, arguments, remedy) in [
        ("game", "shop.toml --baseline main", "choose a later baseline"),
        ("game", "new.toml --baseline main", "commit it to the baseline first"),
        ("game", "--baseline mian", "git branch --all"),
        ("game", "--baseline new.toml", "it must be"),
        ("shallow", "--baseline main", "fetch-depth: 0"),
    ] {
        let mut gate = scratch.shatterbench(&format!("gate {arguments}"));
        gate.current_dir(scratch.path(folder));
        assert_contains(&exits(2, gate).stderr, remedy);
    }
}

/// The repository's harness is a stub that passes its work on to the real one, so that the test need not build Bevy.
pub(crate) fn a_refs_harness_is_built_apart_without_building_dependencies_again() {
    let scratch = Scratch::new();
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    scratch.write("shatterbench/Cargo.toml", &(package("shatterbench") + "[dependencies]\nfnv = '1'"));
    let harness = std::env::current_exe().unwrap();
    let relay = format!("std::process::Command::new({harness:?}).args(std::env::args().skip(1)).status().unwrap();");
    scratch.write("shatterbench/src/lib.rs", &format!("pub fn main() {{ {relay} }}"));
    scratch
        .write("game/Cargo.toml", &(package("ours") + "[dependencies]\nshatterbench = { path = '../shatterbench' }"));
    scratch.write("game/.gitignore", "target");
    let main = |version: &str| {
        format!(
            "fn main() {{ std::fs::write({:?}, '{version}'.to_string()).unwrap(); shatterbench::main() }}",
            scratch.path(version)
        )
    };
    scratch.write("game/src/main.rs", &main("a"));
    exits(0, scratch.command(env!("CARGO").into(), "generate-lockfile --offline --manifest-path game/Cargo.toml"));
    commit_all(&scratch, "game");
    scratch.write("game/src/main.rs", &main("b"));

    let gate = || {
        let mut gate = scratch.shatterbench(&format!("gate --baseline main {BRIEF} --runs 1"));
        gate.current_dir(scratch.path("game"))
            .env_remove("CARGO_TARGET_DIR")
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TERM_COLOR", "never");
        exits(3, gate)
    };
    let first = gate();
    assert_eq!(
        [first.stderr.matches("Compiling fnv").count(), first.stderr.matches("Compiling ours").count()],
        [1, 2],
        "{}",
        first.stderr
    );
    assert!(scratch.path("a").exists() && scratch.path("b").exists() && !first.stdout.contains("compared with itself"));
    assert_eq!(git(&scratch, "-C game status --porcelain"), " M src/main.rs\n");
    assert!(!gate().stderr.contains("Compiling"));

    // The candidate's build is newer than the baseline's files. A fresh copy of that build must not be taken for the
    // baseline's build.
    std::fs::remove_dir_all(scratch.path("game/target/shatterbench-gate/target")).unwrap();
    std::fs::remove_file(scratch.path("a")).unwrap();
    assert!(!gate().stderr.contains("Compiling fnv") && scratch.path("a").exists());
}

pub(crate) fn head_passes_against_itself_with_the_default_rule() {
    let scratch = Scratch::new();
    scratch.write("shop.toml", WINDOW);
    commit_all(&scratch, ".");
    let printed = exits(
        0,
        scratch.shatterbench("gate shop.toml --baseline HEAD --renderer none --method voronoi --set duration_s=1.2"),
    )
    .stdout;
    assert_contains(&printed, "Passed");
    assert_contains(&printed, "compared with itself");
}

pub(crate) fn a_baseline_that_speaks_another_protocol_is_refused_before_any_run() {
    let scratch = Scratch::new();
    for (name, reply, speaks) in [
        ("earlier", r#"{"reply": "failed", "reason": "unknown variant `hello`"}"#, "speaks an earlier protocol"),
        ("later", r#"{"reply": "hello", "protocol": 1000}"#, "speaks protocol 1000"),
    ] {
        scratch.write(name, &format!("#!/bin/sh\nread -r request\necho '@shatterbench {reply}'\n"));
        exits(0, scratch.command("chmod".into(), &format!("+x {name}")));
        let output = exits(2, scratch.shatterbench(&format!("gate --baseline {name}")));
        assert_contains(&output.stderr, speaks);
        assert_contains(&output.stderr, "judge the two folders with `compare`");
        assert_eq!(output.stdout, "");
    }
}

pub(crate) fn a_build_passes_against_itself_and_is_told_so() {
    let scratch = Scratch::new();
    let gate = |arguments: &str| {
        let mut gate = scratch.shatterbench(&format!("gate {BRIEF} {arguments} --baseline"));
        gate.arg(std::env::current_exe().unwrap());
        gate
    };
    let verdict: Value = serde_json::from_str(&exits(0, gate("--format json")).stdout).unwrap();
    assert_contains(verdict["warnings"][0].as_str().unwrap(), "compared with itself");
    assert_contains(verdict["baseline"].as_str().unwrap(), "sha256");
    assert!(
        verdict["cases"][0]["work"].as_array().unwrap().iter().all(|count| count["baseline"] == count["candidate"])
    );

    for (status, choice) in [(3, ""), (0, "--on-inconclusive pass"), (1, "--on-inconclusive fail")] {
        assert_contains(&exits(status, gate(&format!("--runs 2 {choice}"))).stdout, "fewer than 5 runs");
    }
    let output = exits(
        1,
        gate(
            "--runs 1 --set budget.impact_frame_ms=0.001 --set profile.budget.peak_memory_mb=500 --on-inconclusive pass",
        ),
    );
    assert_contains(&output.stdout, "native: impact_frame_ms is ");
    assert_contains(&output.stdout, "Budget passed: window / voronoi / native: peak_memory_mb");
}

pub(crate) fn compare_refuses_what_it_cannot_judge() {
    let scratch = Scratch::new();
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/reference");
    let copy = |name: &str, change: &dyn Fn(&str, String) -> String| {
        for file in ["run.json", "frames.csv", "events.csv"] {
            scratch.write(
                &format!("{name}/{file}"),
                &change(file, std::fs::read_to_string(reference.join(file)).unwrap()),
            );
        }
    };
    copy("before", &|_, text| text);
    copy("on-a-gpu", &|_, text| text.replace("\"renderer\": \"none\"", "\"renderer\": \"gpu\""));
    copy("renamed", &|_, text| text.replace("window", "door"));
    copy("cut", &|file, text| if file == "frames.csv" { text[..text.len() / 2].into() } else { text });

    assert_contains(&exits(0, scratch.shatterbench("compare before before")).stdout, "Passed");
    assert_contains(
        &exits(0, scratch.shatterbench("compare before on-a-gpu --force")).stdout,
        "The sides differ in renderer",
    );
    for (folder, reason) in [
        ("on-a-gpu", "renderer: \"none\" against \"gpu\""),
        ("renamed", "in common"),
        ("cut", "frames.csv"),
        (".", "run.json"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("compare before {folder}"))).stderr, reason);
    }
}
