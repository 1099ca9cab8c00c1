//! Tests of `import` and `trend`.

use std::path::{Path, PathBuf};

use crate::support::{Scratch, assert_contains, exits, unwrapped};

/// Returns the folder of public captures, which is kept beside the checkout.
pub(crate) fn public_captures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/captures")
}

fn reference() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/reference")
}

pub(crate) fn public_captures_give_their_known_figures() {
    let scratch = Scratch::new();
    for (file, process, figures) in [
        ("ocat_metro_exodus.csv", "", [2502.0, 98.557, 79.027]),
        ("presentmon_test_case_5.csv", "--process PresentBench.exe", [258.0, 88.886, 82.524]),
        ("presentmon_test_case_5_v1.csv", "--process presentbench", [259.0, 88.893, 82.526]),
        ("presentmon_test_case_5_v2.csv", "", [258.0, 88.886, 82.837]),
    ] {
        let mut command = scratch.shatterbench(&format!("import {process} --out {file}"));
        command.arg(public_captures().join(file));
        exits(0, command);
        let row = &scratch.rows(&format!("{file}/summary.csv"))[0];
        for (column, expected) in ["frames", "avg_fps", "low_1_fps"].into_iter().zip(figures) {
            assert!((row.number(column) - expected).abs() < 0.0006, "{file}: {column} is {}", row.text(column));
        }
    }
}

pub(crate) fn faulty_captures_give_their_right_figures_and_say_why() {
    let scratch = Scratch::new();
    for (file, frames, fps, warning) in [
        ("bogus_frame.csv", 199.0, 99.67, "timestamps contradict"),
        ("generated_repeated.csv", 100.0, 49.98, "100.0 FPS were displayed"),
        ("generated_presented.csv", 100.0, 50.11, "100.2 FPS were displayed"),
        ("new_swap_chain.csv", 230.0, 71.90, "are one run"),
        ("unreal.csv", 200.0, 83.36, ""),
        ("trailing_commas.csv", 4.0, 202.52, ""),
        ("timestamps_only.csv", 300.0, 97.52, ""),
    ] {
        let mut command = scratch.shatterbench(&format!("import --out {file}"));
        command.arg(public_captures().with_file_name("faults").join(file));
        let output = exits(0, command);
        output.assert_is_tidy();
        let warnings = unwrapped(&output.stderr);
        assert!(warnings.contains(warning) && warnings.contains("warning") != warning.is_empty(), "{warnings}");
        let row = &scratch.rows(&format!("{file}/summary.csv"))[0];
        assert_eq!(row.number("frames"), frames, "{file}");
        assert!((row.number("avg_fps") - fps).abs() < 0.006, "{file}: {}", row.text("avg_fps"));
    }
}

pub(crate) fn a_captures_report_claims_nothing_of_a_replay() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "Application,MsBetweenPresents\n=<b>.exe,10\n=<b>.exe,40\n");
    scratch.write("b.csv", "frame_ms\n10\n10\n50\n");
    let printed = exits(0, scratch.shatterbench("import a.csv b.csv --target-fps 30 --out game")).stdout;
    assert_contains(&printed, "capture misses 30 FPS");
    assert_eq!(scratch.rows("game/summary.csv")[0].text("scene"), "'=<b>");
    for text in [printed, scratch.read("game/summary.md"), scratch.read("game/report.html")] {
        for claim in ["cpu only", "simulated", "median timeline", "impact", "phases", "fixed step"] {
            assert!(!text.to_lowercase().contains(claim), "{claim}");
        }
    }
    assert_contains(&scratch.read("game/report.html"), "Captured frame times: =&lt;b&gt;");

    exits(0, scratch.shatterbench("import b.csv --scene window --out same-name"));
    let mut both = scratch.shatterbench("report --out both same-name");
    both.arg(reference());
    let printed = exits(0, both).stdout;
    for expected in ["(CPU only)", "(whole frames, as captured)", "differ in source"] {
        assert_contains(&printed, expected);
    }
}

pub(crate) fn a_refused_import_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("good.csv", "frame_ms\n10\n");
    scratch.write("bad.csv", "fps\n60\n");
    assert_contains(&exits(2, scratch.shatterbench("import good.csv bad.csv --out new")).stderr, "bad.csv: has no");
    assert_contains(&exits(2, scratch.shatterbench("import good.csv --out .")).stderr, "already holds files");
    exits(2, scratch.shatterbench("import good.csv --target-fps NaN --out new"));
    assert_eq!(scratch.files_in("."), ["bad.csv", "good.csv"]);
}

pub(crate) fn a_trend_follows_the_order_given_and_names_a_change_of_machine() {
    let scratch = Scratch::new();
    for (name, worst_ms, label) in [("z", 20, "deck"), ("a", 30, "deck"), ("m", 25, "<desk>")] {
        scratch.write("run.csv", &format!("frame_ms\n10\n12\n{worst_ms}\n"));
        exits(0, scratch.shatterbench(&format!("import run.csv --label {label} --out {name}/out")));
    }
    let mut trend = scratch.shatterbench("trend --out trend z/out a/out m/out");
    trend.arg(reference());
    let printed = exits(0, trend).stdout;
    assert_contains(&printed, "[3] m/out differs from what came before in machine.");
    assert!(!printed.contains("[2] a/out differs"));
    let rows = scratch.rows("trend/trend.csv");
    for (row, (folder, worst_ms)) in rows.iter().zip([("z/out", 20.0), ("a/out", 30.0), ("m/out", 25.0)]) {
        assert_eq!((row.text("folder"), row.number("worst_ms"), row.number("typical_ms")), (folder, worst_ms, 12.0));
        assert_eq!([row.text("impact_ms"), row.text("worst_low_ms")], ["", ""]);
    }
    assert!(rows[3].number("impact_low_ms") < rows[3].number("impact_high_ms"));
    // The captures get two plots, and each profile of the reference folder gets three.
    assert_eq!(scratch.files_in("trend/plots").len(), 8);
    assert!(!scratch.read("trend/trend.html").contains("<desk>"));
    assert_contains(&exits(2, scratch.shatterbench("trend z/out --out trend")).stderr, "already holds files");
}
