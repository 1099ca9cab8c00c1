//! The method `predictive`, and paced frames.

use std::time::{Duration, Instant};

use crate::support::{QUICK, Scratch, assert_contains, exits};

const FUSE: &str = "storeroom --runs 2 --set blast.0.fuse_s=0.25";

pub(crate) fn a_fuse_brings_in_the_method_whose_guesses_are_reported_and_repeat() {
    let scratch = Scratch::new();
    let printed = exits(0, scratch.shatterbench(&format!("{QUICK} {FUSE} --out out"))).stdout;
    let manifest = scratch.json("out/run.json");
    assert!(manifest["profiles"].as_array().unwrap().iter().all(|profile| profile["paced"] == true));
    let (ahead, others): (Vec<_>, Vec<_>) =
        manifest["runs"].as_array().unwrap().iter().partition(|run| run["method"] == "predictive");
    assert!(!others.is_empty() && others.iter().all(|run| run["guesses"].is_null()));
    assert_eq!(ahead.len(), 4);
    for run in &ahead {
        let guesses = &run["guesses"];
        assert_eq!((guesses["lead_ms"].as_f64(), &run["state_hash"]), (Some(250.0), &ahead[0]["state_hash"]));
        assert!(guesses["used"].as_u64() > Some(1) && guesses["peak_kb"].as_f64() > Some(1.0), "{guesses}");
    }
    for text in [&printed, &scratch.read("out/summary.md"), &scratch.read("out/report.html")] {
        assert_contains(text, "Guesses used");
        assert_contains(text, "are paced at 60 Hz");
    }

    // On the simulated clock, all that tells one thread's script from two threads' is the work that it is charged.
    let (frames, is_it) =
        (scratch.rows("out/frames.csv"), |name: &str, run: &serde_json::Value| run["profile"] == name);
    let script_ms = |method: &str, profile: &str| -> f64 {
        let own = frames
            .iter()
            .filter(|it| (it.text("method"), it.text("profile"), it.text("run")) == (method, profile, "0"));
        own.map(|row| row.number("script_ms")).sum()
    };
    let slow = ahead.iter().find(|run| is_it("low-spec", run) && run["run"] == 0).unwrap();
    let charged_ms = script_ms("predictive", "low-spec") - script_ms("voronoi", "low-spec");
    assert!(charged_ms > 0.0 && charged_ms <= slow["background_ms"].as_f64().unwrap() + 1e-3, "{charged_ms}");

    exits(0, scratch.shatterbench(&format!("{QUICK} storeroom --runs 1 --profile native --out plain")));
    assert!(
        !scratch.read("plain/run.json").contains("predictive") && !scratch.read("plain/run.json").contains("paced")
    );
}

pub(crate) fn paced_frames_take_their_ticks_and_are_not_judged_against_unpaced_ones() {
    let scratch = Scratch::new();
    let job = "run --renderer none --no-stills --runs 1 --profile native --method voronoi --set duration_s=4";
    let start = Instant::now();
    exits(0, scratch.installed(&format!("{job} --set profile.paced=true --out paced")));
    assert!(start.elapsed() > Duration::from_secs_f64(239.0 / 60.0));
    let frames = scratch.rows("paced/frames.csv");
    assert_eq!(frames.len(), 240);

    let background = "--set limits.background_frames=2";
    exits(0, scratch.shatterbench(&format!("{job} {background} --out unasked")));
    exits(0, scratch.shatterbench(&format!("{job} {background} --set profile.paced=false --out unpaced")));
    let refusal = exits(2, scratch.shatterbench("compare unasked unpaced")).stderr;
    assert_contains(&refusal, r#"the frames of native: "paced" against "back to back""#);
}
