//! `count` and `gate --count`, under the real valgrind.

use std::process::Command;

use serde_json::Value;

use crate::rigged::CHAIN_LINKS;
use crate::support::{Scratch, assert_contains, exits};

/// Twelve frames with one break, by the method that `CHAIN_LINKS` slows.
const BRIEF: &str = "--method chained --set duration_s=0.2 --set shot.0.time_s=0 --set shot.1.time_s=0.1";
const CASE: &str = "window / chained / native";

pub(crate) fn has_valgrind() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok()
}

fn metric<'a>(verdict: &'a Value, quantity: &str, span: &str) -> &'a Value {
    let metrics = verdict["cases"][0]["metrics"].as_array().unwrap();
    metrics.iter().find(|metric| metric["quantity"] == quantity && metric["span"] == span).unwrap()
}

pub(crate) fn two_counts_agree_and_a_planted_loop_is_named_in_every_format() {
    let scratch = Scratch::new();
    let program = std::env::current_exe().unwrap();
    let mut same = scratch.rigged(&format!("gate --count {BRIEF} --out same --baseline"));
    same.arg(program);
    assert_contains(&exits(0, same).stdout, "Passed: no count rose by more than 1% over a run, or 1% in one frame");
    for metric in scratch.json("same/verdict.json")["cases"][0]["metrics"].as_array().unwrap() {
        let limit = if metric["span"] == "run" { 0.2 } else { 0.5 };
        assert!(metric["change"]["percent"].as_f64().unwrap().abs() < limit, "{metric}");
    }

    const LINKS: f64 = 100_000.0;
    let mut slower = scratch.rigged(&format!("gate --count {BRIEF} --out slower --baseline same/baseline"));
    slower.env(CHAIN_LINKS, LINKS.to_string());
    let text = exits(1, slower).stdout;
    assert_contains(&text, "instructions in end_to_end::rigged::multiply_in_a_chain");
    let verdict = scratch.json("slower/verdict.json");
    let script = metric(&verdict, "script", "break");
    let [rise, own_rise] = [(script, 1e6), (&script["functions"][0], 1.0)]
        .map(|(it, unit)| unit * (it["candidate"].as_f64().unwrap() - it["baseline"].as_f64().unwrap()));
    // A link is a multiplication, a store, a load and a share of the loop's own instructions.
    assert!((2.0 * LINKS..10.0 * LINKS).contains(&own_rise) && (rise / own_rise - 1.0).abs() < 0.05, "{script}");
    for phase in ["physics", "render", "other"] {
        assert_eq!(metric(&verdict, phase, "break")["judgement"], "passed");
    }
    assert_contains(&scratch.read("slower/verdict.md"), "\n  - other crates: +");
    assert_contains(&scratch.read("slower/junit.xml"), "multiply_in_a_chain");
    let name = format!("{CASE}: script at shot.0");
    let tracked = scratch.json("slower/bencher.json")[&name]["instructions"]["value"].as_f64().unwrap();
    assert_eq!(tracked, (1e6 * script["candidate"].as_f64().unwrap()).round());
    assert_contains(&scratch.read("slower/github-action-benchmark.json"), r#""unit": "million instructions""#);

    // Valgrind's own reader finds as many instructions in the profile as the frames have.
    let frames = scratch.json("slower/candidate/counts.json")["counted_runs"][0]["frames"].take();
    let total: u64 = serde_json::from_value::<Vec<[u64; 4]>>(frames).unwrap().concat().iter().sum();
    let profile = "slower/candidate/callgrind.out.0-window-chained-native";
    let annotated =
        exits(0, scratch.command("callgrind_annotate".into(), &format!("--show=Ir --threshold=100 {profile}")));
    let count_on = |line: &str| line.split_whitespace().next()?.replace(',', "").parse::<u64>().ok();
    let functions = annotated.stdout.lines().filter(|line| line.contains("???:"));
    assert_eq!(functions.filter_map(count_on).sum::<u64>(), total);

    exits(1, scratch.shatterbench("compare same/baseline slower/candidate"));
    exits(0, scratch.shatterbench("compare slower/candidate same/baseline"));
    exits(0, scratch.shatterbench("trend same/baseline slower/candidate --out trend"));
    let impacts: Vec<f64> =
        scratch.rows("trend/trend.csv").iter().map(|row| row.number("impact_million_instructions")).collect();
    assert!(((impacts[1] - impacts[0]) * 1e6 / rise - 1.0).abs() < 0.1, "{impacts:?}");
    assert_contains(&exits(2, scratch.shatterbench("gate --baseline same/baseline")).stderr, "add --count");
}

pub(crate) fn a_stored_count_with_one_seed_cannot_judge_another_fall() {
    let scratch = Scratch::new();
    assert_contains(&exits(0, scratch.rigged(&format!("count {BRIEF} --out stored"))).stdout, "Impact frame");
    let gate = format!("gate --count {BRIEF} --baseline stored");
    assert_contains(&exits(2, scratch.rigged(&format!("{gate} --seed 7"))).stderr, "pass --seed 1");
    let output = exits(3, scratch.rigged(&format!("{gate} --set fracture.pieces=16")));
    assert_contains(&output.stdout, "the pieces fell another way");
    assert_contains(&output.stdout, "store counts with --seeds 8");
}

pub(crate) fn a_fracture_ahead_of_the_hit_is_counted_as_script_before_the_break() {
    let scratch = Scratch::new();
    let slow_ball = "--set duration_s=0.5 --set ball.speed=15 --set shot.0.time_s=0 --set shot.1.time_s=0.25";
    exits(0, scratch.shatterbench(&format!("count --method predictive {slow_ball} --set expect.min_hits=1 --out out")));
    let run = scratch.json("out/counts.json")["counted_runs"][0].take();
    let impact = run["events"].as_array().unwrap().iter().find(|event| event["kind"] == "break").unwrap();
    let cells = &run["functions"]["shatterbench_fracture::voronoi::cells_2d::voronoi_cells"];
    assert!(cells["run"][0].as_u64() > Some(10_000), "{cells}");
    assert!(cells["frames"].get(impact["frame"].to_string()).is_none(), "{cells}");
}

pub(crate) fn without_valgrind_it_says_so_before_it_looks_for_the_baseline() {
    let scratch = Scratch::new();
    for arguments in ["gate --count --baseline main --out out", "count --out out"] {
        let mut command = scratch.shatterbench(arguments);
        command.env("PATH", scratch.path("nothing"));
        let errors = exits(2, command).stderr;
        assert_contains(&errors, "counting instructions needs valgrind");
        assert_contains(&errors, "or use the timed gate");
        assert!(!scratch.path("out").exists());
    }
}
