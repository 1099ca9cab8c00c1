//! Tests of the method `predictive`, and of paced frames.

use std::time::{Duration, Instant};

use crate::support::{QUICK, Row, Scratch, assert_contains, exits};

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
    assert_contains(&printed, "are paced at 60 Hz");
    for text in [scratch.read("out/summary.md"), scratch.read("out/report.html")] {
        assert_contains(&text, "Guesses used");
        assert_contains(&text, "are paced at 60 Hz");
    }

    // Until the blast in frame 30, the two methods' script times differ only by the background work, which a profile
    // with one thread adds to its frames.
    let frames = scratch.rows("out/frames.csv");
    let script_ms = |method: &str| -> f64 {
        let is_own = |it: &&Row| (it.text("method"), it.text("profile"), it.text("run")) == (method, "low-spec", "0");
        frames.iter().filter(is_own).take(30).map(|row| row.number("script_ms")).sum()
    };
    let slow = ahead.iter().find(|run| run["profile"] == "low-spec" && run["run"] == 0).unwrap();
    let share = (script_ms("predictive") - script_ms("voronoi")) / slow["background_ms"].as_f64().unwrap();
    assert!((0.5..1.001).contains(&share), "{share}");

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
