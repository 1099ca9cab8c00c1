//! Tests of `calibrate`. The device's folder is measured on this machine with slowdown factors, which are then removed
//! from its run.json.

use serde_json::{Value, json};

use crate::commands::copy_paused_folder;
use crate::measuring::BRIEF;
use crate::support::{Scratch, assert_contains, exits};

const COMMAND_TO_RUN: &str = "shatterbench run --profile native";

fn edit(scratch: &Scratch, folder: &str, change: impl Fn(&mut Value)) {
    let mut manifest = scratch.json(&format!("{folder}/run.json"));
    change(&mut manifest);
    scratch.write(&format!("{folder}/run.json"), &manifest.to_string());
}

pub(crate) fn a_devices_factor_is_found_and_every_report_repeats_the_error() {
    let scratch = Scratch::new();
    let slowed = "--set profile.slowdown.script=0.5 --set profile.slowdown.physics=6 --label <deck>";
    exits(0, scratch.rigged(&format!("{BRIEF} --runs 3 --profile native --method script --method physics {slowed}")));
    edit(&scratch, "out", |run| run["profiles"][0]["slowdown"] = json!({"script": 1, "physics": 1, "render": 1}));
    let calibrate = "calibrate out --runs 3 --renderer none --out deck.toml";
    assert_contains(&exits(0, scratch.rigged(calibrate)).stdout, "on frames left out of the fit");
    assert_contains(&exits(2, scratch.rigged(calibrate)).stderr, "nothing is ever overwritten");
    assert_contains(&exits(0, scratch.shatterbench("check deck.toml")).stdout, "ok: profile `deck`");

    let run = format!("{} --runs 1 --profile deck.toml", BRIEF.replace("--out out", "--out later"));
    let printed = exits(0, scratch.shatterbench(&run)).stdout;
    let profile = &scratch.json("later/run.json")["profiles"][0];
    for (phase, truth) in [("script", 0.5), ("physics", 6.0), ("render", 1.0)] {
        let factor = profile["slowdown"][phase].as_f64().unwrap();
        assert!((factor / truth - 1.0).abs() < 0.01, "{phase}: {factor}");
    }
    let error = format!("{:.0}% in a typical frame", profile["calibration"]["typical_error_percent"].as_f64().unwrap());
    for text in [printed, scratch.read("later/report.html"), scratch.read("later/plots/window-deck-fps.svg")] {
        assert_contains(&text, &error);
        assert!(!text.contains("do not hold here"));
    }
    assert_contains(&scratch.read("later/report.html"), "an estimate of &lt;deck&gt;");

    let elsewhere = run.replace("later", "elsewhere") + " --set profile.calibration.host=Z80";
    assert_contains(&exits(0, scratch.shatterbench(&elsewhere)).stdout, "was fitted on Z80");
}

pub(crate) fn a_scenes_files_have_to_be_the_devices() {
    const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let scratch = Scratch::new();
    scratch.write("art/rock.obj", TETRAHEDRON);
    let job = "run --mesh art/rock.obj --method voronoi --runs 3 --profile native --renderer none --no-stills";
    exits(0, scratch.shatterbench(&format!("{job} --out device")));
    let calibrate =
        |files: &str| scratch.shatterbench(&format!("calibrate device --runs 1 --out a.toml --files {files}"));
    assert_contains(&exits(2, calibrate("nowhere")).stderr, "--files");
    scratch.write("changed/rock.obj", &TETRAHEDRON.replace("v 1 0 0", "v 2 0 0"));
    assert_contains(&exits(2, calibrate("changed")).stderr, "not those that the device had");
    let printed = exits(0, calibrate("art"));
    assert_contains(&printed.stdout, "on frames left out of the fit");
    assert!(!printed.stderr.contains("which code"), "{}", printed.stderr);
}

pub(crate) fn a_folder_that_does_not_record_its_code_serves_with_a_warning() {
    let scratch = Scratch::new();
    exits(0, scratch.shatterbench(&format!("{BRIEF} --runs 3 --profile native --method voronoi")));
    edit(&scratch, "out", |run| drop(run["build"].as_object_mut().unwrap().remove("code").unwrap()));
    let warnings = exits(0, scratch.shatterbench("calibrate out --runs 1 --renderer none --out deck.toml")).stderr;
    assert_contains(&warnings, "does not record which code it measured");
}

pub(crate) fn a_folder_that_cannot_serve_is_refused_with_the_command_to_run() {
    let scratch = Scratch::new();
    let refused = |folder: &str, expected: &str| {
        let errors = exits(2, scratch.shatterbench(&format!("calibrate {folder} --runs 1 --out deck.toml"))).stderr;
        assert_contains(&errors, expected);
        assert_contains(&errors, COMMAND_TO_RUN);
        assert!(!scratch.path("deck.toml").exists());
    };
    refused("nowhere", "does not exist");
    copy_paused_folder(&scratch, "few");
    refused("few", "3 finished runs");

    exits(0, scratch.shatterbench(&format!("{BRIEF} --runs 3 --profile native --method voronoi")));
    let sound = scratch.read("out/run.json");
    for (pointer, value, expected) in [
        ("/lockstep", json!(true), "one side of a gate"),
        ("/renderer", json!("software"), "software rasteriser"),
        ("/build/optimisation", json!("0"), "unoptimised"),
        ("/build/code", json!("0123456789abcdef"), "other code measured it"),
        ("/profiles/0/slowdown/render", json!(8), "emulated"),
        ("/profiles/0/msaa", json!(3), "cannot replay its profile"),
        ("/scenes/0/duration_s", json!(-1), "cannot replay its scene"),
        ("/scenes/0/fracture/pieces", json!(20), "did other work"),
    ] {
        edit(&scratch, "out", |run| *run.pointer_mut(pointer).unwrap() = value.clone());
        refused("out", expected);
        scratch.write("out/run.json", &sound);
    }
}
