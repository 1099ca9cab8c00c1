//! Tests of `capacity`. The frame budget is half a second, so only a rigged method's added time can exceed it.

use std::process::Stdio;

use crate::faults::{hung_worker, is_running};
use crate::rigged::{COST_MS, FEW_PIECES};
use crate::support::{Scratch, assert_contains, exits};

const SEARCH: &str = "capacity --renderer none --set duration_s=1.2 --profile native --set profile.target_fps=2 \
    --runs 1 --out out";
const BUDGET_MS: f64 = 500.0;

fn values(scratch: &Scratch) -> Vec<u32> {
    scratch.rows("out/capacity.csv").iter().map(|row| row.number("value") as u32).collect()
}

pub(crate) fn the_search_finds_where_a_growing_cost_misses() {
    let scratch = Scratch::new();
    let arguments = format!("{SEARCH} --vary fracture.pieces --method per-piece --method prefab --from 4 --to 24");
    let output = exits(0, scratch.rigged(&arguments));
    output.assert_is_tidy();
    let answers = output.stdout;
    let rows = scratch.rows("out/capacity.csv");
    let rigged: Vec<_> = rows.iter().filter(|row| row.text("method") == "per-piece").collect();
    for row in &rigged {
        assert!(row.number("script_ms") >= COST_MS * row.number("value"));
        assert_eq!(row.text("verdict") == "holds", row.number("worst_ms") <= BUDGET_MS);
        let manifest = scratch.json(&format!("out/{}/run.json", row.text("folder")));
        assert_eq!(manifest["scenes"][0]["fracture"]["pieces"], row.number("value") as u32);
    }
    let first_miss = rigged.iter().position(|row| row.text("verdict") == "misses").unwrap();
    let [held, missed] = [first_miss - 1, first_miss].map(|index| rigged[index].number("value"));
    assert!(held < BUDGET_MS / COST_MS && missed <= (held + 1.0).max(held * 1.1));

    let bodies = rigged[first_miss - 1].text("peak_bodies");
    let found =
        format!("up to fracture.pieces = {held} ({bodies} bodies), and misses at {missed} (CPU only). At {missed},");
    assert_contains(&answers, "ms, of which script takes ");
    assert_contains(&answers, &format!("native: per-piece holds 2 FPS {found}"));
    assert_contains(&answers, "native: prefab holds 2 FPS to at least fracture.pieces = 24");
    assert_contains(&answers, "The search stopped at the value of --to.");
    assert_contains(&scratch.read("out/capacity.md"), &found);
    assert_contains(&scratch.read("out/plots/window-native-capacity.svg"), "budget 500 ms");
    exits(0, scratch.shatterbench(&format!("report out/{}", rigged[0].text("folder"))));
}

pub(crate) fn a_keys_own_limits_bound_the_search_and_each_value_takes_its_worst_seed() {
    let scratch = Scratch::new();
    let output =
        exits(0, scratch.shatterbench(&format!("{SEARCH} --vary fracture.max_depth --method voronoi --seeds 2")));
    assert_eq!(values(&scratch), [0, 1, 2, 4, 8]);
    assert_contains(&output.stdout, "stopped at the greatest value that the scene accepts");
    for point in scratch.rows("out/capacity.csv") {
        let seeds = scratch.rows(&format!("out/{}/seeds.csv", point.text("folder")));
        let slowest = seeds.iter().max_by(|a, b| a.number("worst_ms").total_cmp(&b.number("worst_ms"))).unwrap();
        assert_eq!((seeds.len(), point.text("seed")), (2, slowest.text("seed")));
    }
    assert_contains(&output.stdout, ", the worst of 2 seeds.");
}

pub(crate) fn a_limit_or_a_fault_stops_a_run_and_leaves_a_lower_bound() {
    for (status, arguments, why) in [
        (0, "--method hoard-if-many --max-memory-mb 400", "a run at 8 took over 400 MB"),
        (2, "--method crash-if-many", "a run at 8 failed: crashed"),
    ] {
        let scratch = Scratch::new();
        let output = exits(status, scratch.rigged(&format!("{SEARCH} --vary fracture.pieces {arguments}")));
        assert_contains(&output.stdout, &format!("to at least fracture.pieces = {FEW_PIECES}"));
        assert_contains(&output.stdout, why);
        assert_eq!(values(&scratch), [2, FEW_PIECES]);
    }
    let scratch = Scratch::new();
    let output = exits(2, scratch.rigged(&format!("{SEARCH} --vary fracture.pieces --method hang --max-seconds 2")));
    assert_contains(&output.stdout, "hang has no measured value (CPU only). The search stopped at the limit of 2 s");
}

pub(crate) fn an_interrupt_keeps_the_measured_values() {
    let scratch = Scratch::new();
    let mut command = scratch.rigged(&format!("{SEARCH} --vary fracture.pieces --method hoard-if-many"));
    let mut runner = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let worker = hung_worker(&scratch);
    let mut interrupt = scratch.command("sh".into(), "-c");
    interrupt.arg(format!("kill -INT {}", runner.id()));
    exits(0, interrupt);
    assert_eq!(runner.wait().unwrap().code(), Some(2));
    assert!(!is_running(worker));
    assert_eq!(values(&scratch), [2, FEW_PIECES]);
    assert_contains(&scratch.read("out/capacity.md"), "stopped because it was interrupted");
}

pub(crate) fn a_key_that_cannot_be_searched_is_refused() {
    let scratch = Scratch::new();
    for (arguments, message) in [
        ("--vary fracture.peices", "--vary fracture.peices: unknown key `peices`\n  help: did you mean `pieces`"),
        ("--vary shot.0.speed", "--vary shot.0.speed: this key is not a whole number"),
        ("--vary object.pane.material", "not a whole number"),
        ("--vary profile.threads", "a profile's key"),
        ("--vary expect.min_hits", "no effect"),
        ("--vary fracture.pieces --set object.pane.fracture.pieces=9", "no effect"),
        ("--vary fracture.pieces --set fracture.pieces=9", "--vary sets this key"),
        ("--vary fracture.pieces --from 1", "--from 1: `fracture.pieces` is 1"),
        ("--vary fracture.pieces --from 9 --to 8", "--from 9 is above --to 8"),
        ("--vary fracture.pieces window window", "one scene"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("{SEARCH} {arguments}"))).stderr, message);
        assert!(!scratch.path("out").exists());
    }
    // A prefab's pieces never break again, so this key has no effect. Only running the scene can show that.
    let output = exits(2, scratch.shatterbench(&format!("{SEARCH} --vary fracture.max_depth --method prefab --to 1")));
    assert_contains(&output.stderr, "this key had no effect");
}
