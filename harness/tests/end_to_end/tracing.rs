//! Tests of `run --trace`.

use crate::support::{QUICK, Scratch, assert_contains, exits};

pub(crate) fn a_traced_run_is_apart_from_the_timed_ones_and_its_report_can_be_made_again() {
    let scratch = Scratch::new();
    let output = exits(0, scratch.shatterbench(&format!("{QUICK} --trace --runs 1 --out out")));
    output.assert_is_tidy();
    assert_contains(&output.stderr, "Tracing window / voronoi / low-spec in a run of its own");
    assert_eq!(scratch.json("out/run.json")["runs"].as_array().unwrap().len(), 4);

    let trace = scratch.json("out/trace.json");
    let named = |name: &str| {
        Vec::from_iter(trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == name))
    };
    let processes = named("process_name");
    assert_eq!(
        Vec::from_iter(processes.iter().map(|event| event["args"]["name"].as_str().unwrap())),
        ["prefab / low-spec", "voronoi / low-spec", "prefab / high-spec", "voronoi / high-spec"]
            .map(|case| format!("window / {case}"))
    );
    let events = scratch.rows("out/events.csv");
    let impact = events.iter().find(|row| row.text("event") == "break").unwrap().number("frame");
    for frame in [impact, impact + 10.0] {
        assert_eq!(named(&format!("frame {frame}")).len(), 4);
    }
    assert!(["script", "physics", "render", "hulls", "contacts"].iter().all(|name| named(name).len() >= 44));

    assert!(named("break").iter().any(|event| event["args"]["object"] == "pane"));
    assert!(!output.stdout.contains("which this trace lacks"), "{}", output.stdout);

    let again = exits(0, scratch.shatterbench("report out")).stdout;
    let finding = output.stdout.lines().find(|line| line.starts_with("voronoi, frame ")).unwrap();
    for text in [again, scratch.read("out/report.html")] {
        assert_contains(&text, finding);
    }
    scratch.write("out/trace.json", "{\"traceEvents\": [");
    let damaged = exits(0, scratch.shatterbench("report out")).stdout;
    assert!(damaged.contains("trace.json is damaged") && !damaged.contains("Inside the"), "{damaged}");
}
