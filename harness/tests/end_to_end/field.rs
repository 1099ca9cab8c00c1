//! Tests of what the commands say of `field`, a method that has no bodies, and whose cost lies on the GPU.

use crate::support::{QUICK, Scratch, assert_contains, exits, unwrapped};

const NOT_MEASURED: &str = "The cost of field lies on the GPU and was not measured";
const CANNOT_COLLIDE: &str = "The pieces of field cannot collide";

#[track_caller]
fn assert_has_no_verdict(text: &str) {
    assert_contains(text, NOT_MEASURED);
    assert_contains(text, CANNOT_COLLIDE);
    for claim in ["field hold", "field and prefab hold", "÷ field", "field ÷", "of field takes", "that of field"] {
        assert!(!unwrapped(text).contains(claim), "{claim:?} in:\n{text:.3000}");
    }
}

pub(crate) fn with_nothing_drawn_it_runs_beside_the_others_and_gets_no_verdict() {
    let scratch = Scratch::new();
    let methods = "--method field --method prefab --method voronoi --set profile.target_fps=1";
    let output = exits(0, scratch.shatterbench(&format!("{QUICK} {methods} --profile native --runs 2 --out out")));
    for text in [&output.stdout, &scratch.read("out/summary.md"), &scratch.read("out/report.html")] {
        assert_has_no_verdict(text);
        assert_contains(text, "prefab and voronoi hold 1 FPS; field has no verdict for 1 FPS");
        assert_contains(text, " are only drawn, so nothing can hit them.");
        assert_contains(text, "times as long as that of prefab");
        assert!(!text.contains("pipeline was compiled") && !text.contains("did not repeat"));
    }
    assert_contains(&scratch.read("out/plots/window-native-impact.svg"), "GPU cost of field not measured");
    let records = &scratch.json("out/run.json")["methods"];
    assert!(records[0]["works_on_gpu"] == true && records[0]["makes_no_bodies"] == true);
    assert!(records[1].get("works_on_gpu").is_none());

    let events = scratch.rows("out/events.csv");
    let breaks = events.iter().filter(|row| row.text("method") == "field" && row.text("event") == "break");
    assert_eq!(breaks.map(|row| row.text("pieces")).collect::<Vec<_>>(), ["15", "15"]);
    // The only bodies are the two balls.
    assert_eq!(scratch.rows("out/summary.csv")[0].number("peak_bodies"), 2.0);
    let pictures = scratch.json("out/pictures.json");
    let [own, voronois] = [0, 2].map(|method| &pictures[method]["objects"][0]["cracks"][0]);
    assert!(own["cells"].as_array().unwrap().len() == 15 && own == voronois);
    for figure in ["variety", "gathering"] {
        let [own, voronois] = [0, 2].map(|method| pictures[method]["looks"][figure].as_f64().unwrap());
        assert!((own - voronois).abs() < 0.005, "{figure}: {own} against {voronois}");
    }
    assert_eq!(pictures[0]["looks"]["breaks_again"], 0.0);

    // `expect.min_hits` is lowered only for a shot at a piece of a broken object, so a shot that misses the pane fails
    // the run.
    let more = "--method field --profile native --runs 1 --set shot.0.at=[-2,1.6,0] --out more";
    assert_contains(&exits(2, scratch.shatterbench(&format!("{QUICK} {more}"))).stderr, "the script did not happen");
}

pub(crate) fn seeds_capacity_and_budgets_do_not_judge_what_was_not_measured() {
    let scratch = Scratch::new();
    let field = "--method field --profile native --set profile.target_fps=1";
    let output = exits(0, scratch.shatterbench(&format!("{QUICK} {field} --runs 1 --seeds 2 --out seeds")));
    for text in [output.stdout, scratch.read("seeds/summary.md"), scratch.read("seeds/report.html")] {
        assert_has_no_verdict(&text);
    }
    assert!(scratch.rows("seeds/seeds.csv").iter().all(|row| row.text("verdict") == "not measured"));

    let search = "capacity window --vary fracture.pieces --renderer none --set duration_s=1.2 --runs 1 --out search";
    let output = exits(0, scratch.shatterbench(&format!("{search} {field}")));
    for text in [output.both(), scratch.read("search/capacity.md")] {
        assert_has_no_verdict(&text);
        assert_contains(&text, "field was not searched");
    }
    assert_eq!(scratch.rows("search/capacity.csv").len(), 1);

    let budgets = "--set budget.max_ms=5000 --set budget.peak_bodies=2 --runs 6 --out budgets";
    exits(0, scratch.shatterbench(&format!("{QUICK} {field} {budgets}")));
    let verdict = exits(3, scratch.shatterbench("compare budgets budgets --format json")).stdout;
    assert_has_no_verdict(&verdict);
    let verdict: serde_json::Value = serde_json::from_str(&verdict).unwrap();
    for budget in verdict["budgets"].as_array().unwrap() {
        assert_eq!(budget["judgement"], if budget["key"] == "max_ms" { "inconclusive" } else { "passed" });
    }
}

pub(crate) fn it_runs_only_where_it_is_named() {
    let scratch = Scratch::new();
    let job = "plates --renderer none --no-stills --profile native --runs 1";
    exits(0, scratch.shatterbench(&format!("run {job} --out unnamed")));
    let rows = scratch.rows("unnamed/summary.csv");
    assert_eq!(rows.iter().map(|row| row.text("method")).collect::<Vec<_>>(), ["prefab", "voronoi", "slice"]);

    for pieces in [2, 1000] {
        let named = format!("run {job} --method field --set fracture.pieces={pieces} --out {pieces}");
        exits(0, scratch.shatterbench(&named));
        let events = scratch.rows(&format!("{pieces}/events.csv"));
        assert_eq!(events.iter().map(|row| row.number("pieces")).collect::<Vec<_>>(), [f64::from(pieces); 6]);
    }
}

pub(crate) fn what_it_cannot_break_is_refused_by_name() {
    let scratch = Scratch::new();
    let cut = "cut=[{object=\"pane\",time_s=0.5,normal=[1,0,0]}]";
    for (arguments, cause) in [
        ("vase", "`field` cannot break `vase` in the scene `vase`: the mesh built-in:vase is not a disc"),
        ("plates --set object.dropped.mesh=\"built-in:bracket\"", "built-in:bracket is not a disc"),
        ("window --set object.pane.box=[1,1,1]", "`pane` in the scene `window`: this box is too thick"),
        ("window --set fracture.pieces=1001", "1001 pieces are over its limit of 1000"),
        (&format!("window --set {cut}"), "cannot follow a `[[cut]]`"),
        ("wall", "no bodies to support"),
    ] {
        let output = exits(2, scratch.shatterbench(&format!("run {arguments} --method field --out out")));
        assert_contains(&output.stderr, cause);
        assert!(!scratch.path("out").exists());
    }
}

pub(crate) fn with_a_rasteriser_it_is_judged_and_searched_to_its_limit() {
    let scratch = Scratch::new();
    scratch.write("tiny.toml", "target_fps = 1\nmsaa = 1\nshadows = false\nresolution = [32, 18]");
    let search = "capacity window --vary fracture.pieces --from 600 --method field --renderer software --runs 1";
    let output =
        exits(0, scratch.shatterbench(&format!("{search} --profile tiny.toml --set duration_s=1.2 --out out")));
    assert_contains(&output.stdout, "field holds 1 FPS to at least fracture.pieces = 1000");
    assert_contains(&output.stdout, "the greatest value that the method accepts");
    assert_contains(&output.stderr, CANNOT_COLLIDE);
    let printed = unwrapped(&output.both());
    assert!(!printed.contains(NOT_MEASURED) && !printed.contains("pipeline was compiled"));
}
