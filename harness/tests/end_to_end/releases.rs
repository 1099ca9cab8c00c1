//! Tests that the files which a release wrote still open without loss. Each release has a folder of such files in
//! tests/releases, and the CSV files in it hold the figures that it gave. The answers to its study are synthetic.

use std::fs;
use std::path::Path;

use crate::support::{Scratch, assert_contains, exits};

fn for_each_release(check: impl Fn(&Scratch)) {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/releases");
    let releases = Vec::from_iter(fs::read_dir(releases).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!releases.is_empty());
    for release in releases {
        let scratch = Scratch::new();
        copy(&release, &scratch.path(""));
        check(&scratch);
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// Asserts that every row that the release wrote is still written, with the same cells. Rows and columns can be added.
#[track_caller]
fn assert_keeps_its_figures(scratch: &Scratch, released: &str, today: &str) {
    let columns = csv::Reader::from_path(scratch.path(released)).unwrap().headers().unwrap().clone();
    let cells = |file| -> Vec<Vec<String>> {
        scratch.rows(file).iter().map(|row| columns.iter().map(|column| row.text(column).into()).collect()).collect()
    };
    let (released, today) = (cells(released), cells(today));
    assert!(!released.is_empty() && released.iter().all(|row| today.contains(row)), "{released:?}\n{today:?}");
}

pub(crate) fn a_released_scene_runs_under_a_released_profile() {
    for_each_release(|scratch| {
        let job =
            "run scene.toml --profile profile.toml --method voronoi --runs 1 --renderer none --no-stills --out out";
        assert_contains(&exits(0, scratch.shatterbench(job)).stdout, "in a typical frame");
        assert!(scratch.rows("out/events.csv").iter().any(|row| row.text("event") == "break"));
    });
}

pub(crate) fn a_released_result_folder_gives_its_figures_again() {
    for_each_release(|scratch| {
        exits(0, scratch.shatterbench("report results --out again"));
        assert_keeps_its_figures(scratch, "results/summary.csv", "again/summary.csv");
        assert_keeps_its_figures(scratch, "results/ratios.csv", "again/ratios.csv");
        assert!(scratch.files_in("again/plots").iter().any(|plot| plot.contains("cracks")));
    });
}

pub(crate) fn a_released_costs_folder_gives_its_prices_again() {
    for_each_release(|scratch| {
        exits(0, scratch.shatterbench("report costs --out again"));
        assert_keeps_its_figures(scratch, "costs/costs.csv", "again/costs.csv");
    });
}

pub(crate) fn a_released_study_gives_its_tally_again() {
    for_each_release(|scratch| {
        exits(0, scratch.shatterbench("study tally study/answers --key study/key.json --out again"));
        assert_keeps_its_figures(scratch, "study/tally.csv", "again/tally.csv");
    });
}
