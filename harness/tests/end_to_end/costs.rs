//! Tests of `costs`, on a folder of boxes.

use std::path::PathBuf;
use std::process::Stdio;

use crate::browser::wait_for;
use crate::props::block;
use crate::rigged::{COST_MS, HUNG_PID_FILE};
use crate::support::{Scratch, assert_contains, exits};

const COSTS: &str = "costs kit --renderer none --runs 1 --profile native";

fn kit(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for name in names {
        scratch.write(&format!("kit/{name}"), &block("it", [0.0; 3], [1.0; 3]));
    }
    scratch
}

fn cells(scratch: &Scratch, file: &str, column: &str) -> Vec<String> {
    scratch.rows(file).iter().map(|row| row.text(column).to_owned()).collect()
}

pub(crate) fn an_unreadable_file_is_named_and_once_mended_is_all_that_is_priced() {
    let scratch = kit(&["=a&b.obj"]);
    scratch.write("kit/deep/torn.glb", "");
    scratch.write("kit/source.blend", "");
    let job = format!("{COSTS} --no-stills --method prefab --method voronoi --material wood --out out");
    let output = exits(2, scratch.shatterbench(&job));
    assert_contains(&output.stderr, "formats are not read: 1");
    for text in [output.stdout, scratch.read("out/report.html"), scratch.read("out/summary.md")] {
        assert_contains(&text, "deep/torn.glb is not priced");
        assert_contains(&text, "the file is empty");
        assert_contains(&text, "Worst frame of voronoi as a multiple of prefab's, for 1 prop");
    }
    assert_eq!(cells(&scratch, "out/costs.csv", "asset"), ["'=a&b.obj"; 2]);
    assert_eq!(cells(&scratch, "out/costs.csv", "triangles"), ["10"; 2]);
    let checked = exits(0, scratch.shatterbench("check kit/=a&b.obj")).stdout;
    assert_contains(&checked, "triangles: 10 in the file and 12 in the solid");
    let first = scratch.read("out/costs.csv");

    std::fs::remove_file(scratch.path("kit/deep/torn.glb")).unwrap();
    scratch.write("kit/deep/whole.obj", &block("it", [0.0; 3], [0.5; 3]));
    assert_contains(&exits(0, scratch.shatterbench(&job)).stderr, "Keeping 1 of 2");
    assert!(scratch.read("out/costs.csv").starts_with(&first) && scratch.rows("out/costs.csv").len() == 4);

    assert_contains(&exits(2, scratch.shatterbench(&job.replace("wood", "glass"))).stderr, "--material \"wood\"");
    scratch.write("kit/deep/whole.obj", &(block("it", [0.0; 3], [0.5; 3]) + &block("lid", [0.0, 0.4, 0.0], [0.6; 3])));
    assert_contains(&exits(2, scratch.shatterbench(&job)).stderr, "whole.obj was 10 triangles");
}

pub(crate) fn patterns_give_materials_and_a_damaged_run_is_priced_again() {
    let scratch = kit(&["bar/Bottle.obj"]);
    scratch.write("kit/wall.obj", &block("it", [0.0; 3], [21.0, 9.0, 9.0]));
    let job = format!(
        "{COSTS} --no-stills --method voronoi --out out \
         --material wood --material bottle*=glass --material vase*=ceramic"
    );
    let output = exits(0, scratch.shatterbench(&job));
    output.assert_is_tidy();
    assert_contains(&output.stderr, "--material 'vase*=ceramic' has no effect: it matches no prop");
    for said in ["21.0 mm", "1.00 m", "glass", "taken as millimetres for 1 prop (wall.obj)"] {
        assert_contains(&output.stdout, said);
    }
    assert_eq!(cells(&scratch, "out/costs.csv", "material"), ["glass", "wood"]);
    assert_eq!(Vec::from_iter(scratch.rows("out/costs.csv").iter().map(|row| row.number("size_m"))), [1.0, 0.021]);
    let other = job.replace("bottle*=glass", "bottle*=ceramic");
    assert_contains(&exits(2, scratch.shatterbench(&other)).stderr, "--material \"bottle*=glass\"");

    scratch.write(&format!("out/props/{}/seed-1/alone/frames.csv", scratch.files_in("out/props")[0]), "torn");
    assert_contains(&exits(2, scratch.shatterbench("report out")).stdout, "bar/Bottle.obj is not priced");
    assert_eq!(cells(&scratch, "out/costs.csv", "asset"), ["wall.obj"]);
    assert_contains(&exits(0, scratch.shatterbench(&job)).stderr, "Keeping 1 of 2");
    assert_eq!(cells(&scratch, "out/costs.csv", "asset"), ["bar/Bottle.obj", "wall.obj"]);
}

pub(crate) fn the_cache_holds_one_mesh_and_a_kill_leaves_no_file() {
    let cached_bytes = |names: &[&str]| {
        let scratch = kit(&["a.obj"]);
        names.iter().for_each(|name| scratch.write(&format!("kit/{name}.obj"), &block(name, [0.0; 3], [1.0; 3])));
        scratch.write("temporary/kept", "");
        let mut job = scratch.rigged(&format!("{COSTS} --no-stills --method hoard-if-many --pieces 5 --out out"));
        job.env("TMPDIR", scratch.path("temporary")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut runner = job.spawn().unwrap();
        wait_for("a worker to hang", || scratch.path(HUNG_PID_FILE).exists().then_some(()));
        let open_files = std::fs::read_dir(format!("/proc/{}/fd", runner.id())).unwrap().map(|it| it.unwrap().path());
        let is_cache = |path: &PathBuf| path.read_link().is_ok_and(|it| it.to_string_lossy().contains("-mended-"));
        let bytes: u64 = open_files.filter(is_cache).map(|path| path.metadata().unwrap().len()).sum();
        runner.kill().unwrap();
        runner.wait().unwrap();
        assert_eq!(scratch.files_in("temporary"), ["kept"]);
        bytes
    };
    let [of_one, of_four] = [&[][..], &["b", "c", "d"]].map(cached_bytes);
    assert!(of_one > 0 && of_four == of_one, "{of_one}, {of_four}");
}

pub(crate) fn a_known_cost_gives_its_count_in_one_frame_and_shards_merge() {
    let scratch = kit(&["a.obj", "b.obj"]);
    // Each piece takes a known time. A frame has room for five breaks into two pieces, and none into twelve.
    let target = format!("--set profile.target_fps={}", 1000.0 / (11.5 * COST_MS));
    for shard in [1, 2] {
        let job =
            format!("{COSTS} --no-stills --method per-piece --pieces 12,2 {target} --shard {shard}/2 --out {shard}");
        exits(0, scratch.rigged(&job));
    }
    assert_contains(&exits(0, scratch.shatterbench("report 1")).stdout, "These shards are not here: 2/2.");
    for part in ["report 1 --out part", "report part"] {
        assert_contains(&exits(2, scratch.shatterbench(part)).stderr, "shards missing from the merge: 1");
    }
    assert!(!exits(0, scratch.shatterbench("report 2 1 --out all")).stdout.contains("not here"));
    let merged = scratch.read("all/costs.csv");
    std::fs::remove_dir_all(scratch.path("2")).unwrap();
    std::fs::remove_file(scratch.path("all/costs.csv")).unwrap();
    exits(0, scratch.shatterbench("report all"));
    assert_eq!(scratch.read("all/costs.csv"), merged);
    assert_eq!(cells(&scratch, "all/costs.csv", "asset"), ["a.obj", "a.obj", "b.obj", "b.obj"]);
    assert_eq!(cells(&scratch, "all/costs.csv", "pieces"), ["2", "12", "2", "12"]);
    for rows in scratch.rows("all/costs.csv").chunks(2) {
        assert_eq!([0, 1].map(|row| rows[row].number("in_one_frame")), [5.0, 0.0]);
        assert!(rows[0].number("impact_script_ms") >= 2.0 * COST_MS && rows[1].text("verdict") == "misses");
    }

    let trial = format!("1/props/{}/pieces-2-seed-1", scratch.files_in("1/props")[0]);
    let events = scratch.rows(&format!("{trial}/crowd/events.csv"));
    let breaks = Vec::from_iter(events.iter().filter(|row| row.text("event") == "break").map(|row| row.text("frame")));
    assert_eq!(breaks, [breaks[0]; 8]);
    // A piece from the top of a 1 m cube lands after 0.45 s, which is 27 frames.
    let frames = scratch.rows(&format!("{trial}/crowd/frames.csv"));
    assert!(frames.last().unwrap().number("frame") > breaks[0].parse::<f64>().unwrap() + 27.0);
    exits(0, scratch.rigged(&format!("check {trial}/crowd.toml")));
}

pub(crate) fn a_bad_option_is_refused_before_any_folder_is_made() {
    let scratch = kit(&["a.obj", "b.obj"]);
    for (options, cause) in [
        ("--method prefap", "did you mean `prefab`?"),
        ("--material wod", "did you mean `wood`?"),
        ("--material none*=wod", "did you mean `wood`?"),
        ("--material wood --material glass", "of wood already"),
        ("--set fracture.peices=3", "did you mean `pieces`?"),
        ("--profile nativ", "did you mean `native`?"),
        ("--pieces 1", "2..=10000"),
        ("--pieces 8 --set fracture.pieces=9", "keep one of them"),
        ("--shard 3/2", "as in 2/8"),
        ("--prefab-mesh kit/a.obj", "price that prop alone"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("{COSTS} {options} --out out"))).stderr, cause);
        assert!(!scratch.path("out").exists(), "{options}");
    }
    assert_contains(&exits(2, scratch.shatterbench("costs")).stderr, "DIR|MESH");
}

pub(crate) fn an_interrupted_job_keeps_its_prices_and_goes_on() {
    let scratch = kit(&["a.obj"]);
    let job = format!("{COSTS} --no-stills --method hoard-if-many --pieces 2,5 --set profile.target_fps=1 --out out");
    let mut runner = scratch.rigged(&job).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("a worker to hang", || scratch.path(HUNG_PID_FILE).exists().then_some(()));
    let mut interrupt = scratch.command("sh".into(), "-c");
    interrupt.arg(format!("kill -INT {}", runner.id()));
    exits(0, interrupt);
    assert_eq!(runner.wait().unwrap().code(), Some(2));
    assert_contains(&scratch.read("out/report.html"), "run 0: interrupted");
    assert_eq!(cells(&scratch, "out/costs.csv", "pieces"), ["2"]);
    let kept = scratch.read("out/costs.csv");

    let output = exits(2, scratch.rigged(&format!("{job} --timeout 5")));
    assert_contains(&output.stderr, "1 of 1: a.obj in 5 pieces");
    assert_contains(&output.stdout, "run 0: hung");
    assert_eq!(scratch.read("out/costs.csv"), kept);
}

pub(crate) fn each_picture_shows_its_own_prop() {
    let scratch = kit(&[]);
    scratch.write("kit/pole.obj", &block("it", [40.0, 0.0, 0.0], [0.2, 5.0, 0.2]));
    scratch.write("kit/rail.obj", &block("it", [0.0; 3], [0.01, 0.01, 0.3]));
    exits(0, scratch.shatterbench(&format!("{COSTS} --method voronoi --out out")));
    assert_eq!(scratch.read("out/report.html").matches("<img ").count(), 2);
    let extents = scratch.files_in("out/props").into_iter().map(|prop| {
        let picture = image::open(scratch.path(&format!("out/props/{prop}/picture.png"))).unwrap().into_rgb8();
        let drawn = || picture.enumerate_pixels().filter(|(.., pixel)| *pixel != picture.get_pixel(0, 0));
        let extent = |places: Vec<u32>| places.iter().max().unwrap() - places.iter().min().unwrap();
        [extent(drawn().map(|(x, ..)| x).collect()), extent(drawn().map(|(_, y, _)| y).collect())]
    });
    let [pole, rail] = extents.collect::<Vec<_>>()[..] else { panic!() };
    assert!(pole[1] > 2 * pole[0] && rail[0] > 2 * rail[1], "{pole:?}, {rail:?}");
    assert!([pole[1], rail[0]].iter().all(|pixels| (70..127).contains(pixels)), "{pole:?}, {rail:?}");
}
