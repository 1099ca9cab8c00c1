//! Tests of objects whose `method` key overrides the job's method.

use crate::support::{QUICK, Scratch, assert_contains, exits};

pub(crate) fn a_job_whose_objects_all_have_a_method_says_that_it_compares_nothing() {
    let scratch = Scratch::new();
    let job = format!("{QUICK} --set object.pane.method=slice --profile native --runs 1 --out out");
    let output = exits(0, scratch.shatterbench(&job));
    for text in [output.stdout, scratch.read("out/report.html")] {
        assert_contains(&text, "Whichever method is compared, slice breaks pane.");
        assert_contains(&text, "the methods compared cannot differ");
        assert!(!text.contains("Paper"));
    }
    let rows = scratch.rows("out/summary.csv");
    assert_eq!(rows.iter().map(|row| row.text("method")).collect::<Vec<_>>(), ["prefab", "voronoi"]);
    let manifest = scratch.json("out/run.json");
    assert_eq!(manifest["methods"][2]["name"], "slice");
    assert_eq!(manifest["runs"][0]["state_hash"], manifest["runs"][1]["state_hash"]);
}

pub(crate) fn a_method_that_cannot_break_its_object_is_refused_by_name() {
    let scratch = Scratch::new();
    for (method, cause) in [
        ("field", "`field` cannot break `vase` in the scene `vase`: the mesh built-in:vase is not a disc"),
        ("panes-only", "`panes-only` cannot break `vase` in the scene `vase`: it breaks only boxes"),
        ("prefap", "--set object.vase.method=prefap: unknown method `prefap`\n  help: did you mean `prefab`?"),
    ] {
        let job = format!("run vase --renderer none --set object.vase.method={method} --out out");
        assert_contains(&exits(2, scratch.rigged(&job)).stderr, cause);
        assert!(!scratch.path("out").exists());
    }
}
