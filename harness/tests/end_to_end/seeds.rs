//! Tests of `run --seeds`, and of what the other commands make of its folder.

use std::fs;

use crate::support::{QUICK, Row, Scratch, assert_contains, exits};

const JOB: &str = "--runs 2 --profile native --method voronoi";

pub(crate) fn each_seed_is_judged_alone_and_the_verdict_takes_the_worst() {
    let scratch = Scratch::new();
    let output = exits(0, scratch.shatterbench(&format!("{QUICK} {JOB} --seed 7 --seeds 2 --out out")));
    output.assert_is_tidy();
    let printed = output.stdout;
    exits(0, scratch.shatterbench(&format!("{QUICK} {JOB} --seed 8 --seeds 1 --out alone")));
    let hash = |folder: &str| scratch.json(&format!("{folder}/run.json"))["runs"][1]["state_hash"].clone();
    assert_eq!(hash("out/seed-8"), hash("alone"));
    assert_ne!(hash("out/seed-7"), hash("alone"));
    assert_eq!(scratch.files_in("out/seed-8"), scratch.files_in("alone"));
    assert!(!printed.contains("did not repeat"), "{printed}");

    let rows = scratch.rows("out/seeds.csv");
    for row in &rows {
        let own = scratch.rows(&format!("out/seed-{}/summary.csv", row.text("seed")));
        assert_eq!((row.text("runs"), row.text("worst_ms")), ("2", own[0].text("max_ms")));
    }
    let rank = |row: &&Row| {
        let verdict = ["holds", "borderline", "misses"].iter().position(|name| *name == row.text("verdict"));
        (verdict, (row.number("worst_ms") * 1e6) as u64)
    };
    let worst = rows.iter().max_by_key(rank).unwrap();
    assert_eq!((rows.len(), worst.text("is_worst")), (2, "true"));
    for text in [&printed, &scratch.read("out/summary.md"), &scratch.read("out/report.html")] {
        assert_contains(text, &format!("The worst is seed {},", worst.text("seed")));
    }

    exits(0, scratch.shatterbench("report out --out again"));
    assert_eq!(scratch.read("again/report.html"), scratch.read("out/report.html"));
    assert!(scratch.path("again/seed-7/report.html").exists());
    for refused in ["compare out alone", "report out alone", "trend out"] {
        assert_contains(&exits(2, scratch.shatterbench(refused)).stderr, "help: give one seed at a time, as in out");
    }
    fs::remove_dir_all(scratch.path("out/seed-7")).unwrap();
    let partial = exits(0, scratch.shatterbench("report out")).stdout;
    assert_contains(&partial, "only 1 of the 2 seeds");
    assert_contains(&partial, "Missing: seed-7");
}

pub(crate) fn seeds_that_cannot_be_measured_are_an_error() {
    let scratch = Scratch::new();
    assert_contains(&exits(2, scratch.shatterbench("gate --baseline main --seeds 2")).stderr, "once for each --seed");
    let past_the_last = format!("run --seed {} --seeds 2", u64::MAX);
    assert_contains(&exits(2, scratch.shatterbench(&past_the_last)).stderr, "lower --seed");
    let crashing = format!("{QUICK} --runs 1 --profile native --method crash --seeds 2 --out out");
    assert_contains(&exits(2, scratch.rigged(&crashing)).stderr, "runs are missing: 2");
}
