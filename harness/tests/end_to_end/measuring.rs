use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::rigged::COST_MS;
use crate::support::{QUICK, Row, Scratch, assert_contains, exits, median, unwrapped};

const PHASES: [&str; 4] = ["script_ms", "physics_ms", "render_ms", "other_ms"];
/// An upper bound, in milliseconds, on a simulated frame of the scene `window` with no rigged cost.
const SIMULATED_WORK_MS: f64 = 0.5;
/// The command that runs twelve frames of the scene `window`, with the break in the fourth.
pub(crate) const BRIEF: &str =
    "run --renderer none --no-stills --out out --set duration_s=0.2 --set shot.0.time_s=0 --set shot.1.time_s=0.1";

#[track_caller]
fn assert_cost_is_only_in(phase: Option<&str>, rows: &[&Row], slack_ms: f64) {
    for column in PHASES {
        let found_ms = median(rows.iter().copied(), column);
        let least_ms = if Some(column) == phase { COST_MS } else { 0.0 };
        let expected = least_ms..least_ms + slack_ms;
        assert!(expected.contains(&found_ms), "{}: {column} is {found_ms}", rows[0].text("method"));
    }
}

pub(crate) fn a_known_cost_lands_in_its_own_phase_and_no_other() {
    let rigs = [
        ("script", "script_ms"),
        ("deferred", "script_ms"),
        ("physics", "physics_ms"),
        ("visibility", "render_ms"),
        ("extract", "render_ms"),
        ("queue", "render_ms"),
        ("other", "other_ms"),
    ];
    for threads in [1, 2] {
        let scratch = Scratch::new();
        let methods = rigs.map(|(method, _)| format!("--method {method}")).join(" ");
        exits(
            0,
            scratch.rigged(&format!("{BRIEF} --runs 1 --profile native --set profile.threads={threads} {methods}")),
        );
        let rows = scratch.rows("out/frames.csv");
        for (method, phase) in rigs {
            assert_cost_is_only_in(
                Some(phase),
                &rows.iter().filter(|row| row.text("method") == method).collect::<Vec<_>>(),
                SIMULATED_WORK_MS,
            );
        }
    }
}

pub(crate) fn the_real_clock_finds_a_known_cost_in_its_frame_and_phase() {
    let scratch = Scratch::new();
    exits(0, scratch.rigged(&format!("{BRIEF} --runs 3 --profile native --method really-slow-break")));
    let rows = scratch.rows("out/frames.csv");
    let (impact, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.text("frame") == "3");
    assert_cost_is_only_in(Some("script_ms"), &impact, COST_MS / 2.0);
    assert_cost_is_only_in(None, &others, COST_MS / 2.0);
    assert_eq!(scratch.rows("out/summary.csv")[0].number("impact_script_ms"), median(impact, "script_ms"));
}

pub(crate) fn a_slowdown_stretches_its_own_phase_and_not_the_raw_time() {
    let scratch = Scratch::new();
    scratch.write("slow.toml", "target_fps = 30\nslowdown = { script = 2, physics = 4, render = 3 }");
    exits(
        0,
        scratch.rigged(&format!(
            "{BRIEF} --runs 1 --profile slow.toml --method script --method physics --method queue --method other"
        )),
    );
    let rows = scratch.rows("out/frames.csv");
    for (method, phase, factor) in [
        ("script", "script_ms", 2.0),
        ("physics", "physics_ms", 4.0),
        ("queue", "render_ms", 3.0),
        ("other", "other_ms", 2.0),
    ] {
        let own = || rows.iter().filter(|row| row.text("method") == method);
        let raw_ms = median(own(), "raw_frame_ms");
        assert!((COST_MS..COST_MS + SIMULATED_WORK_MS).contains(&raw_ms), "{method}: raw {raw_ms}");
        assert!((factor * COST_MS..factor * raw_ms).contains(&median(own(), phase)), "{method}");
    }
}

pub(crate) fn profiles_that_differ_only_in_their_factors_share_runs() {
    let scratch = Scratch::new();
    scratch.write("plain.toml", "target_fps = 60\nthreads = 1\nresolution = [1280, 720]\nmsaa = 1");
    scratch.write("fast.toml", &(scratch.read("plain.toml") + "\nslowdown = { script = 0.5, physics = 0.25 }"));
    let profiles = "--profile low-spec --profile plain.toml --profile fast.toml --profile native";
    let output = exits(0, scratch.shatterbench(&format!("{BRIEF} --runs 2 --method voronoi {profiles}")));
    assert_contains(&output.stderr, "Measuring 4 runs");
    assert_contains(&output.stdout, "fast (emulated)");

    let rows = scratch.rows("out/frames.csv");
    let under = |profile: &'static str| rows.iter().filter(move |row| row.text("profile") == profile);
    for (profile, factors) in [("low-spec", [5.0, 12.0, 8.0, 5.0]), ("fast", [0.5, 0.25, 1.0, 0.5])] {
        assert_eq!(under(profile).count(), 24);
        for (scaled, plain) in under(profile).zip(under("plain")) {
            assert_eq!(scaled.text("raw_frame_ms"), plain.text("frame_ms"));
            for (phase, factor) in PHASES.into_iter().zip(factors) {
                assert!((scaled.number(phase) - factor * plain.number(phase)).abs() < 1e-5, "{profile}: {phase}");
            }
        }
    }
    for run in scratch.json("out/run.json")["runs"].as_array().unwrap() {
        assert_eq!(run["shared_with"] == "low-spec", run["profile"] == "plain" || run["profile"] == "fast");
        assert_eq!(run.get("pause_inflation"), None);
    }
}

pub(crate) fn a_method_that_slows_every_frame_shows_in_its_ratios() {
    let scratch = Scratch::new();
    exits(0, scratch.rigged(&format!("{BRIEF} --runs 6 --profile native --method prefab --method queue")));
    assert_contains(&scratch.read("out/summary.md"), "Frames before any break differ too: ");
    let rows = scratch.rows("out/ratios.csv");
    for figure in ["worst_frame", "impact_frame", "quiet_frame"] {
        let row = rows.iter().find(|row| row.text("figure") == figure).unwrap();
        assert_eq!([row.text("method"), row.text("baseline")], ["queue", "prefab"]);
        // Every run takes the same simulated time, so the interval has no width.
        let ratio = row.number("ratio");
        assert!(
            ratio > COST_MS / SIMULATED_WORK_MS && row.number("low") <= ratio && ratio <= row.number("high"),
            "{figure}"
        );
    }
}

pub(crate) fn none_takes_a_desktops_path() {
    let scratch = Scratch::new();
    let output =
        exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 --profile native --method voronoi --out out")));
    assert!(!output.stdout.contains("pipeline was compiled"), "{}", output.stdout);
    assert_eq!(scratch.json("out/run.json")["adapter"]["gpu_preprocessing"], "preprocessing and culling");
}

pub(crate) fn each_break_names_its_cause() {
    let scratch = Scratch::new();
    exits(0, scratch.shatterbench("run window barrage plates --renderer none --no-stills --runs 1 --profile native --method voronoi --out out"));
    let events = scratch.rows("out/events.csv");
    let causes = |scene: &str| {
        let breaks = events.iter().filter(|row| row.text("scene") == scene && row.text("event") == "break");
        Vec::from_iter(BTreeSet::from_iter(breaks.map(|row| row.text("cause"))))
    };
    assert_eq!(causes("window"), ["shot.0", "shot.1"]);
    // All fifty copies of a repeated shot have the same cause: the key of the one shot in the file.
    assert_eq!(causes("barrage"), ["shot.0"]);
    assert!(causes("plates").contains(&"collision"));
}

pub(crate) fn a_machine_that_stays_busy_gets_its_runs_again_and_no_miss() {
    let (scratch, is_done) = (Scratch::new(), AtomicBool::new(false));
    let mut job = scratch.rigged(&format!("{BRIEF} --runs 2 --profile high-spec --method really-slow-break"));
    let output = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let output = job.output();
        is_done.store(true, Ordering::Relaxed);
        output.unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_contains(&stderr, "Disturbed runs are made again");
    assert_contains(&stdout, "slow-break has no verdict for 60 FPS");
    assert!(output.status.success() && !stdout.contains("misses"), "{stdout}");
    assert_eq!(scratch.json("out/run.json")["runs"].as_array().unwrap().len(), 2);
}

/// Runs a job, and returns each method's distinct state hashes and distinct lists of events.
fn outcomes(arguments: &str) -> BTreeMap<String, (BTreeSet<String>, BTreeSet<String>)> {
    let scratch = Scratch::new();
    exits(0, scratch.shatterbench(&format!("{QUICK} --out out {arguments}")));
    let events = scratch.rows("out/events.csv");
    let mut outcomes: BTreeMap<_, (BTreeSet<_>, BTreeSet<_>)> = BTreeMap::new();
    for run in scratch.json("out/run.json")["runs"].as_array().unwrap() {
        let is_own = |row: &&Row| {
            run["method"] == row.text("method")
                && run["profile"] == row.text("profile")
                && run["run"].as_f64() == Some(row.number("run"))
        };
        let cells = |row: &Row| {
            ["frame", "event", "object", "x", "y", "z", "depth", "pieces"].map(|column| row.text(column)).join(",")
        };
        let (hashes, lists) = outcomes.entry(run["method"].as_str().unwrap().into()).or_default();
        hashes.insert(run["state_hash"].to_string());
        lists.insert(events.iter().filter(is_own).map(cells).collect::<Vec<_>>().join("\n"));
    }
    assert_eq!(outcomes.len(), 2);
    outcomes
}

pub(crate) fn one_seed_repeats_everywhere_and_another_differs() {
    let (first, second) = (outcomes("--runs 2 --seed 7"), outcomes("--runs 1 --seed 8 --profile native"));
    for (method, (hashes, events)) in &first {
        assert_eq!((hashes.len(), events.len()), (1, 1), "{method}");
        assert!(*hashes != second[method].0 && *events != second[method].1, "{method}");
    }
}

pub(crate) fn five_hundred_pieces_repeat_on_any_number_of_threads() {
    let on = |threads: u32| {
        outcomes(&format!("--runs 1 --profile native --set fracture.pieces=500 --set profile.threads={threads}"))
    };
    assert_eq!(on(1), on(4));
}

pub(crate) fn a_worker_runs_only_the_frames_that_it_is_asked_for() {
    let scratch = Scratch::new();
    exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 --profile native --method voronoi --out out")));
    let stored = scratch.json("out/run.json");

    let mut worker = scratch
        .shatterbench("worker")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut replies = BufReader::new(worker.stdout.take().unwrap()).lines();
    let mut ask = |request: Value| -> Value {
        writeln!(worker.stdin.as_mut().unwrap(), "{request}").unwrap();
        let parse = |line: String| serde_json::from_str::<Value>(line.strip_prefix("@shatterbench ").unwrap()).unwrap();
        replies.by_ref().map(Result::unwrap).map(parse).find(|reply| reply["reply"] != "alive").unwrap()
    };
    assert!(ask(json!({"request": "hello"}))["protocol"].is_u64());
    let selection = json!({"scenes": ["window"], "methods": [], "profiles": ["native"], "overrides": ["duration_s=1.2"], "asset": {}});
    let workload = ask(json!({"request": "resolve", "selection": selection}))["workload"].take();
    let assignment = json!({"scene": workload["scenes"][0], "profile": workload["profiles"][0], "method": "voronoi", "renderer": "none", "seed": 1, "folder": "", "places": {}});
    assert_eq!(ask(json!({"request": "unknown"}))["reply"], "failed");
    assert_eq!(ask(json!({"request": "load", "assignment": assignment}))["reply"], "loaded");
    for (frames, done) in [(1, 1), (0, 1), (32, 33), (1, 34), (1000, 72)] {
        let stepped = json!({"reply": "stepped", "frames_done": done, "is_over": done == 72});
        assert_eq!(ask(json!({"request": "step", "frames": frames})), stepped);
    }
    assert_eq!(ask(json!({"request": "finish"}))["run"]["facts"]["state_hash"], stored["runs"][0]["state_hash"]);
    assert!(worker.wait().unwrap().success());
}

pub(crate) fn every_built_in_scene_does_what_it_says_and_repeats_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write("one.toml", "target_fps = 60\nthreads = 1\nresolution = [64, 64]");
    scratch.write("three.toml", "target_fps = 60\nthreads = 3\nresolution = [64, 64]");
    let run = "run --renderer none --no-stills --runs 1 --profile one.toml --profile three.toml";
    for (out, scenes, cases) in [
        ("worlds", "building wall vase plates planks slicing", 17),
        ("hands", "crockery", 3),
        ("barrages", "barrage barrage-limited --set object.pane.repeat.count=9", 6),
        ("pile", "pile --set object.pane.repeat.count=8 --set duration_s=2", 3),
    ] {
        let output = exits(0, scratch.shatterbench(&format!("{run} {scenes} --out {out}")));
        output.assert_is_tidy();
        let printed = unwrapped(&output.both());
        assert!(!printed.contains("pipeline") && !printed.contains("fell out"), "{printed}");
        // Two steps have no effect by design: `prefab` follows only the first cut in `slicing`, and `crockery` has a
        // key trigger for the viewer.
        let mut idle = printed.lines().filter(|line| line.contains("no effect"));
        let is_meant = |line: &str| line.contains("`prefab` cannot cut") || line.contains("only in `view`");
        assert_eq!(idle.find(|line| !is_meant(line)), None);
        let manifest = scratch.json(&format!("{out}/run.json"));
        let runs = manifest["runs"].as_array().unwrap();
        let ends: std::collections::BTreeSet<_> =
            runs.iter().map(|run| ["scene", "method", "state_hash"].map(|key| run[key].as_str().unwrap())).collect();
        assert_eq!((runs.len(), ends.len()), (2 * cases, cases), "{ends:?}");
    }
    assert!(scratch.read("barrages/report.html").contains("Background fracture ms"));
}
