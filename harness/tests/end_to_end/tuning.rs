//! Tests of `tune`, on the simulated clock. A body takes 0.01 ms of physics, and a fracture 0.001 ms for each triangle.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::levels;
use crate::rigged::COST_MS;
use crate::support::{Scratch, assert_contains, exits, median};

const TUNE: &str = "tune --renderer none --runs 1 --seeds 2 --out out";
const RUN: &str = "run --renderer none --no-stills --runs 1";
/// The arguments for a scene in which 20 flat panes are hit in one frame.
const PANES: &str = "barrage --set object.pane.repeat.count=20 --set duration_s=1";
/// The options that slow only the phase `script`. A box has 12 triangles, so each break then takes 2.4 ms.
const SLOW_SCRIPT: &str = "--set profile.slowdown.script=200 --set profile.slowdown.other=1";

fn assert_fits_a_terminal(text: &str) {
    // The command to run the scene is not wrapped, so that it can be pasted.
    let long = text.lines().find(|line| line.chars().count() > 100 && !line.starts_with("To run the scene"));
    assert_eq!(long, None);
}

pub(crate) fn a_spike_is_tuned_away_and_the_scene_runs_as_it_was_confirmed() {
    let scratch = Scratch::new();
    let output = exits(0, scratch.shatterbench(&format!("{TUNE} {PANES} {SLOW_SCRIPT}")));
    assert_contains(&output.stdout, "barrage with voronoi holds 60 FPS on high-spec (emulated) after 1 change");
    assert_contains(&output.stdout, "In fresh runs, seed 2 holds at ");
    assert_contains(&output.stdout, "of the destruction is given up: 300 pieces as before; breaks up to ");
    assert_contains(&output.stderr, "   1  no change, with seed 1: 5");
    [&output.stdout, &output.stderr].into_iter().for_each(|text| assert_fits_a_terminal(text));

    let rows = scratch.rows("out/tune.csv");
    let best = rows.iter().find(|row| row.text("is_best") == "true").unwrap();
    let saved_ms = rows[0].number("worst_ms") - best.number("worst_ms");
    assert!(rows[0].number("script_ms") >= 48.0 && best.number("worst_ms") < 1000.0 / 60.0);
    assert_contains(&output.stdout, &format!("{}\n    Saves {saved_ms:.1} ms", best.text("changes")));
    assert_contains(&scratch.read("out/tune.md"), &format!("Saves {saved_ms:.1} ms"));
    assert_contains(&scratch.read("out/tuned.toml"), "# From above, so that each ball ends in the ground");

    let (_, command) = output.stdout.split_once("To run the scene: shatterbench run ").unwrap();
    exits(0, scratch.shatterbench(&format!("{RUN} {} --seed 2 --out again", command.lines().next().unwrap())));
    let [again, confirmed] = ["again", "out/runs/search-1/seed-2/1"].map(|it| scratch.json(&format!("{it}/run.json")));
    assert_eq!((&again["scenes"], &again["profiles"]), (&confirmed["scenes"], &confirmed["profiles"]));
    assert_eq!(again["runs"][0]["state_hash"], confirmed["runs"][0]["state_hash"]);
    assert_eq!(again["runs"].as_array().unwrap().len(), 1);
}

pub(crate) fn a_level_keeps_its_entries_and_comments_and_finds_its_file() {
    let scratch = Scratch::new();
    let script = "# All at once\n[[trigger]]\nobject = 'Wall*'\ntime_s = 0.1\n";
    scratch.write("art/yard.gltf", &levels::yard());
    scratch.write("art/yard.toml", &format!("name = '<b>|yard'\n{}{script}", levels::SCENE));
    // Three walls in 15 pieces take 45 ms, and there are 14 ms to spend.
    let physics = "--set profile.slowdown.physics=100";
    let output = exits(0, scratch.shatterbench(&format!("{TUNE} art/yard.toml {physics}")));
    assert_contains(&output.stdout, "fracture.pieces = ");
    let tuned = scratch.read("out/tuned.toml");
    ["nodes = 'Wall*'", "# All at once"].into_iter().for_each(|kept| assert_contains(&tuned, kept));
    assert!(!scratch.read("out/tune.md").contains("<b>"));

    exits(0, scratch.shatterbench(&format!("{RUN} out/tuned.toml --profile high-spec {physics} --out again")));
    let summary = scratch.rows("again/summary.csv");
    assert_eq!((summary.len(), summary[0].text("method")), (1, "voronoi"));
    assert!((8.0..1000.0 / 60.0).contains(&median(&summary, "max_ms")));
}

pub(crate) fn a_change_that_fails_a_run_is_ruled_out() {
    let scratch = Scratch::new();
    // The panes break in the last frame, so any break that waits is never made.
    let scene = "format = 1\nduration_s = 0.1\ncamera = { position = [0, 1, 9], look_at = [0, 1, 0] }\n\
        [[object]]\nname = 'pane'\nbox = [1, 1, 0.01]\nmaterial = 'glass'\nbreakable = true\n\
        repeat = { count = 20, step = [2, 0, 0] }\n[[trigger]]\nobject = 'pane'\ntime_s = 0.083\n";
    scratch.write("late.toml", scene);
    let output = exits(0, scratch.shatterbench(&format!("{TUNE} late.toml {SLOW_SCRIPT}")));
    assert_contains(&output.stderr, "limits.background_frames = 4: ruled out, because ");
    assert_contains(&output.stdout, "method = \"prefab\"");
    assert_contains(&output.stdout, "300 of 300 pieces are cut at load");
    assert!(!scratch.read("out/tuned.toml").contains("limits"));
}

pub(crate) fn a_profile_that_cannot_fit_does_not_hide_the_answer_for_another() {
    let scratch = Scratch::new();
    scratch.write("slow.toml", "target_fps = 10");
    scratch.write("fast.toml", "target_fps = 30");
    let arguments =
        format!("{TUNE} window --set duration_s=1.2 --method per-piece --profile fast.toml --profile slow.toml");
    let answers = exits(1, scratch.rigged(&arguments)).stdout;
    assert_contains(&answers, "Nothing fits: window with per-piece misses 30 FPS on fast after 1 change");
    assert_contains(&answers.replace("\n  ", " "), &format!("into 2 pieces: {:.1} ms of script.", 2.0 * COST_MS));
    assert_contains(&answers, "window with per-piece holds 10 FPS on slow after 1 change");
    assert_contains(&answers, "shatterbench run out/tuned-2.toml --profile slow.toml");
    assert_contains(&scratch.read("out/tuned.toml"), "\npieces = 2");
    assert_contains(&scratch.read("out/tuned-2.toml"), "\npieces = 3");
    assert_fits_a_terminal(&answers);
}

pub(crate) fn a_mesh_that_fits_is_written_as_a_scene_with_no_change() {
    let scratch = Scratch::new();
    scratch.write("art/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let output = exits(0, scratch.shatterbench(&format!("{TUNE} --mesh art/wedge.obj --set duration_s=1.2")));
    assert_contains(&output.stdout, "wedge with voronoi holds 60 FPS on high-spec as it is");
    assert_eq!(scratch.rows("out/tune.csv").len(), 1);
    exits(0, scratch.shatterbench("check out/tuned.toml"));
}

pub(crate) fn what_cannot_be_tuned_is_refused() {
    let scratch = Scratch::new();
    for (arguments, message) in [
        ("window barrage", "tune changes one scene"),
        ("absent.toml", "absent.toml: there is no such file"),
        ("window --set fracture.pieces=1", "--set fracture.pieces=1: `fracture.pieces` is 1"),
        ("window --method field", "its cost lies on the GPU"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("{TUNE} {arguments}"))).stderr, message);
        assert!(!scratch.path("out").exists());
    }
    let output = exits(2, scratch.rigged(&format!("{TUNE} window --method crash")));
    assert_contains(&output.stdout, "with no change and seed 1, a run failed: crashed");
    assert!(!scratch.path("out/tuned.toml").exists());
    assert_contains(&exits(2, scratch.shatterbench(TUNE)).stderr, "the folder already holds files");

    let scratch = Scratch::new();
    let output = exits(2, scratch.rigged(&format!("{TUNE} window --method hang --max-seconds 2")));
    assert_contains(&output.stderr, "the time was up before the first run had finished");
}

pub(crate) fn an_interrupt_keeps_the_best_so_far() {
    let scratch = Scratch::new();
    let mut command =
        scratch.shatterbench(&format!("tune --renderer none --runs 1000 --out out {PANES} {SLOW_SCRIPT}"));
    let mut runner = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(runner.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(progress.any(|line| line.starts_with("Confirming")));
    let mut interrupt = scratch.command("sh".into(), "-c");
    interrupt.arg(format!("kill -INT {}", runner.id()));
    exits(0, interrupt);
    assert_contains(&progress.collect::<String>(), "interrupted; the best so far is out/tuned.toml");
    assert_eq!(runner.wait().unwrap().code(), Some(2));
    assert_contains(&scratch.read("out/tune.md"), "is not confirmed to hold");
    assert_contains(&scratch.read("out/tuned.toml"), "\nlimits = {");
}
