use std::path::Path;

use serde_json::json;

use crate::browser::{Browser, wait_for};
use crate::measuring::BRIEF;
use crate::support::{QUICK, Scratch, assert_contains, exits, unwrapped, without_drivers};

const HEADERS: [(&str, &str); 4] = [
    ("ratios.csv", "scene,profile,method,baseline,figure,ratio,low,high"),
    (
        "frames.csv",
        "scene,method,profile,run,frame,time_s,script_ms,physics_ms,render_ms,gpu_ms,other_ms,frame_ms,fps,raw_frame_ms,bodies,awake_bodies,triangles",
    ),
    ("events.csv", "scene,method,profile,run,frame,event,object,x,y,z,depth,pieces,cause"),
    (
        "summary.csv",
        "scene,method,profile,runs,frames,avg_fps,low_1_fps,min_fps,p50_ms,p99_ms,max_ms,added_ms,over_budget_frames,impact_script_ms,impact_physics_ms,impact_render_ms,impact_frame_ms,peak_bodies,peak_memory_mb",
    ),
];

pub(crate) fn the_default_job_prints_thirty_lines_at_most_and_each_warning_once() {
    let scratch = Scratch::new();
    let output = exits(0, scratch.shatterbench("run"));
    output.assert_is_tidy();
    let printed = output.both();
    assert!(printed.lines().count() <= 30, "{printed}");

    let folder = format!("reports/{}", scratch.files_in("reports")[0]);
    let manifest = scratch.json(&format!("{folder}/run.json"));
    let warnings = manifest["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap());
    let answer = ["\nlow-spec (emulated): ", "\nhigh-spec: ", "Worst frame on ", " times as long as ", "Report: "];
    for expected in warnings.chain(answer) {
        assert_eq!(unwrapped(&printed).matches(expected).count(), 1, "{expected:?} in:\n{printed}");
    }
    assert!(printed.contains(" broke ") && printed.trim_end().ends_with("report.html"), "{printed}");
}

pub(crate) fn pointing_at_a_frame_shows_its_phases_and_what_broke_with_scripts_off() {
    let scratch = Scratch::new();
    let mut command = scratch.shatterbench("report --out again");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/reference"));
    exits(0, command);
    let browser = &mut Browser::start(&scratch.path("browser"), &scratch.path(""));
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.call("Page.navigate", json!({ "url": format!("file://{}", scratch.path("again/report.html").display()) }));
    let is_loaded = "document.readyState == 'complete' && document.querySelector('.frames') != null";
    wait_for("the page", || (browser.value(is_loaded) == true).then_some(()));
    assert_eq!(browser.value("document.documentElement.scrollWidth"), 360);

    let shown = "[...document.querySelectorAll('.frames g g')].filter(it => it.getBoundingClientRect().width > 0)
        .map(it => it.textContent).join()";
    assert_eq!(browser.value(shown), "");
    // At a laptop's screen width, each frame's column in the plot is wide enough to click.
    let laptop = json!({ "width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", laptop);
    browser.click(".frames > g:nth-child(34) > rect");
    let tooltip = wait_for("a tooltip", || browser.value(shown).as_str().filter(|it| !it.is_empty()).map(String::from));
    for expected in ["voronoi, frame 33: ", "(script ", ", physics ", "shot.0 broke pane into 15 pieces"] {
        assert_contains(&tooltip, expected);
    }
}

pub(crate) fn run_writes_a_whole_result_folder_with_no_driver() {
    let scratch = Scratch::new();
    let output = exits(0, without_drivers(scratch.installed("run --runs 1")));
    let folder = format!("reports/{}", scratch.files_in("reports")[0]);
    let file = |name: &str| format!("{folder}/{name}");
    assert_eq!(
        scratch.files_in(&folder),
        [
            "events.csv",
            "frames.csv",
            "pictures.json",
            "plots",
            "ratios.csv",
            "report.html",
            "run.json",
            "summary.csv",
            "summary.md"
        ]
    );
    assert_eq!(scratch.files_in(&file("plots")).len(), 18);
    for (name, header) in HEADERS {
        assert_eq!(scratch.read(&file(name)).lines().next(), Some(header));
    }
    for text in [output.stdout, scratch.read(&file("run.json")), scratch.read(&file("report.html"))] {
        assert_contains(&text, "--profile native");
        assert_contains(&text, "No GPU was measured");
        assert!(!text.contains("pipeline was compiled") && !text.contains("did not repeat"));
    }

    let frames = scratch.rows(&file("frames.csv"));
    assert_eq!(frames.len(), 4 * 180);
    for row in &frames {
        let sum_ms: f64 =
            ["script_ms", "physics_ms", "render_ms", "other_ms"].iter().map(|phase| row.number(phase)).sum();
        assert!((sum_ms - row.number("frame_ms")).abs() < 1e-9);
        assert!((row.number("fps") * row.number("frame_ms") - 1000.0).abs() < 0.01);
        assert_eq!(row.text("gpu_ms"), "");
        assert_eq!(row.text("raw_frame_ms") == row.text("frame_ms"), row.text("profile") == "high-spec");
    }
    // The bodies are two balls and 15 pieces. Under `voronoi`, one of those pieces breaks into 15 more.
    for row in scratch.rows(&file("summary.csv")) {
        assert_eq!(row.text("peak_bodies"), if row.text("method") == "prefab" { "17" } else { "31" });
    }
}

pub(crate) fn report_makes_the_same_files_again_and_merges_folders() {
    let scratch = Scratch::new();
    for label in ["laptop", "tower"] {
        exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 --profile native --label {label} --out {label}")));
    }
    let made = ["laptop/report.html", "laptop/summary.md", "laptop/summary.csv"];
    let before = made.map(|name| scratch.read(name));
    made.iter().for_each(|name| std::fs::remove_file(scratch.path(name)).unwrap());
    exits(0, scratch.shatterbench("report laptop"));
    assert!(before == made.map(|name| scratch.read(name)));

    exits(0, scratch.shatterbench("report laptop tower --out both"));
    assert_contains(&scratch.read("both/report.html"), "laptop: native");
    assert_contains(&scratch.read("both/report.html"), "tower: native");
}

pub(crate) fn the_reference_folder_still_opens() {
    let scratch = Scratch::new();
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/reference");
    let mut command = scratch.shatterbench("report --out again");
    command.arg(&reference);
    exits(0, command);
    let stored = std::fs::read_to_string(reference.join("summary.csv")).unwrap();
    assert_eq!(scratch.read("again/summary.csv").lines().collect::<Vec<_>>(), stored.lines().collect::<Vec<_>>());
}

/// Copies in a result folder that was emulated with pauses. An early build wrote it for `run --runs 2` and twelve
/// frames.
pub(crate) fn copy_paused_folder(scratch: &Scratch, name: &str) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/paused");
    for file in ["run.json", "frames.csv", "events.csv"] {
        scratch.write(&format!("{name}/{file}"), &std::fs::read_to_string(source.join(file)).unwrap());
    }
}

pub(crate) fn a_folder_made_with_pauses_opens_and_is_not_judged_against_a_scaled_one() {
    let scratch = Scratch::new();
    copy_paused_folder(&scratch, "old");
    assert_contains(&exits(0, scratch.shatterbench("report old")).stdout, "low-spec was emulated with pauses");
    // The summary matches the one that was stored with the folder, except for the added time, which that build did not
    // cross-validate.
    let other_columns = |csv: &str| -> Vec<String> {
        let cells = csv.lines().flat_map(|line| line.split(',').zip(HEADERS[3].1.split(',')));
        cells.filter(|(_, column)| *column != "added_ms").map(|(cell, _)| cell.into()).collect()
    };
    assert_eq!(other_columns(&scratch.read("old/summary.csv")), other_columns(include_str!("../paused/summary.csv")));

    let new = exits(0, scratch.shatterbench(&format!("{BRIEF} --runs 1")));
    assert!(!new.stdout.contains("pauses"));
    assert_contains(&exits(2, scratch.shatterbench("compare old out")).stderr, "emulation of low-spec: \"pauses\"");
    for command in ["report old out --out both", "trend old out --out trend"] {
        assert_contains(&exits(0, scratch.shatterbench(command)).stdout, "how low-spec was emulated");
    }
}

pub(crate) fn a_fall_back_to_none_says_why() {
    let scratch = Scratch::new();
    let mut run = scratch.shatterbench("run --runs 1 --profile native --method prefab --out out");
    run.env("WGPU_BACKEND", "gl");
    for text in [exits(0, run).stdout, scratch.read("out/report.html")] {
        assert_contains(&text, "fell back to renderer none: WGPU_BACKEND names no backend");
    }
    assert_contains(&exits(0, without_drivers(scratch.shatterbench("list"))).stdout, "No GPU: ");
}

pub(crate) fn check_and_list_know_the_built_ins() {
    let scratch = Scratch::new();
    let listed = exits(0, scratch.shatterbench("list")).stdout;
    for name in ["window", "prefab", "voronoi", "glass", "concrete", "low-spec", "high-spec", "native"] {
        assert_contains(&listed, &format!("  {name} "));
    }
    scratch.write("deck.toml", "target_fps = 40\nthreds = 4\n");
    let output = exits(2, scratch.shatterbench("check window deck.toml native"));
    assert_contains(&output.stdout, "window: ok: scene `window`");
    assert_contains(&output.stdout, "native: ok: profile `native`");
    assert_contains(&output.stderr, "deck.toml:2:1: unknown key `threds`");
    assert_contains(&output.stderr, "did you mean `threads`?");
}

pub(crate) fn bad_input_is_refused_before_anything_runs() {
    let scratch = Scratch::new();
    for (arguments, expected) in [
        ("run widnow", "did you mean `window`?"),
        ("run --method voronio", "did you mean `voronoi`?"),
        ("run --profile lowspec", "did you mean `low-spec`?"),
        ("run --set fracture.peices=3", "did you mean `pieces`?"),
        ("run --set shot.0.speed=nan", "`shot.0.speed` is NaN"),
        ("run --set profile.name=same", "two different profiles are named `same`"),
        ("run --runs 0", "--runs"),
        ("run --runs -1", "--runs"),
        ("run --runs 1000 --set duration_s=3600", "the limits are"),
        ("run --renderer gpu", "no hardware adapter"),
        ("run --renderer software", "no software rasteriser"),
        ("report nowhere", "nowhere: does not exist"),
    ] {
        let output = exits(2, without_drivers(scratch.shatterbench(arguments)));
        assert_contains(&output.stderr, expected);
        assert_eq!((output.stdout.as_str(), scratch.files_in(".").len()), ("", 0));
    }
}

pub(crate) fn earlier_files_are_never_overwritten() {
    let scratch = Scratch::new();
    scratch.write("mine/report.html", "mine");
    exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 --profile native --method prefab --out first")));
    let frames = scratch.read("first/frames.csv");
    for arguments in [&format!("{QUICK} --out first"), &format!("{QUICK} --out mine"), "report first --out mine"] {
        assert_contains(&exits(2, scratch.shatterbench(arguments)).stderr, "already holds files");
    }
    assert_eq!((scratch.read("mine/report.html"), scratch.read("first/frames.csv")), ("mine".into(), frames));
}
