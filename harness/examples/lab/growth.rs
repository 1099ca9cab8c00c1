//! Measures what ten times the input costs, for the inputs whose cost is apt to grow faster than linearly.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use shatterbench_assets::{Asset, LoadOptions};
use shatterbench_fracture::{DVec3, Pattern, Recipe, Solid};
use shatterbench_replay::{Replay, claim_threads, idle_steps};
use shatterbench_results::{Phase, Renderer};
use shatterbench_scene::{Source, load_scene};

const ROUNDS: usize = 5;
const MOST_GROWTH: f64 = 20.0;

/// An experiment: its name, its smaller size, its work, and the suffixes of its rows. The work returns a time in
/// milliseconds for each row.
type Case = (&'static str, u32, fn(u32) -> Result<Vec<f64>>, &'static [&'static str]);

const OF_A_RUN: &[&str] = &[": the whole run", ": its script"];
const CASES: [Case; 6] = [
    ("Triangles of a cylinder with fans for caps", 20_000, cylinder, &[""]),
    ("Pieces of `radial`", 1000, |pieces| pattern(Pattern::Radial, pieces), &[""]),
    ("Pieces of `disc`", 1000, |pieces| pattern(Pattern::Disc, pieces), &[""]),
    ("Supported panes on repeated posts", 100, |panes| replay(&panes_on_repeated_posts(panes)), OF_A_RUN),
    ("Supported panes that name their posts", 100, |panes| replay(&panes_on_named_posts(panes)), OF_A_RUN),
    ("Shots at pieces, and those pieces", 100, |shots| replay(&shots_at_pieces(shots)), OF_A_RUN),
];

pub(crate) fn run(filter: &str) -> Result<()> {
    claim_threads(1);
    let mut worst: f64 = 0.0;
    println!("| Ten times the | From | Smaller, ms | Larger, ms | Ratio |\n|---|---|---|---|---|");
    for (name, size, work, rows) in CASES.into_iter().filter(|(name, ..)| name.contains(filter)) {
        // The two sizes take turns, so that drift in the machine's speed affects both.
        let rounds: Vec<_> = (0..ROUNDS).map(|_| Ok([work(size)?, work(10 * size)?])).collect::<Result<_>>()?;
        for (row, part) in rows.iter().enumerate() {
            let [small, large] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side][row]).collect()));
            println!("| {name}{part} | {size} | {small:.1} | {large:.0} | {:.1} |", large / small);
            worst = worst.max(large / small);
        }
    }
    ensure!(worst <= MOST_GROWTH, "something grows over {MOST_GROWTH} times");
    Ok(())
}

fn median(mut times: Vec<f64>) -> f64 {
    *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn cut_up(solid: &Solid, recipe: &Recipe) -> Result<()> {
    std::hint::black_box(solid.voronoi(recipe)?.pieces.iter().map(Solid::surfaces).collect::<Vec<_>>());
    Ok(())
}

/// Times reading a cylinder from an OBJ file and cutting it up, as `bake` does.
fn cylinder(triangles: u32) -> Result<Vec<f64>> {
    let (sides, mut text) = (triangles / 4, "v 0 0 0\nv 0 2 0\n".to_owned());
    for side in 0..sides {
        let (z, x) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
        writeln!(text, "v {x:.9} 0 {z:.9}\nv {x:.9} 2 {z:.9}")?;
    }
    for side in 0..sides {
        let [own, next] = [side, (side + 1) % sides].map(|side| 3 + 2 * side);
        writeln!(text, "f 1 {own} {next}\nf 2 {} {}\nf {own} {} {} {next}", next + 1, own + 1, own + 1, next + 1)?;
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("cylinder.obj");
    std::fs::write(&file, text)?;
    let start = Instant::now();
    cut_up(&Asset::load(&file, LoadOptions::default())?.solid, &Recipe::new(15, 1))?;
    Ok(vec![ms_since(start)])
}

fn pattern(pattern: Pattern, pieces: u32) -> Result<Vec<f64>> {
    let (pane, mut recipe) = (Solid::cuboid(DVec3::new(2.0, 1.5, 0.01))?, Recipe::new(pieces as usize, 1));
    (recipe.pattern, recipe.hit) = (pattern, Some(DVec3::new(0.3, 0.1, 0.005)));
    let start = Instant::now();
    cut_up(&pane, &recipe)?;
    Ok(vec![ms_since(start)])
}

/// Times a whole replay from the scene's text, and its script phase alone.
fn replay(objects_and_script: &str) -> Result<Vec<f64>> {
    let text = format!(
        "format = 1\nduration_s = 1.0\ncamera = {{ position = [0, 2, 9], look_at = [0, 1, 0] }}\n{objects_and_script}"
    );
    let start = Instant::now();
    let scene = load_scene(&Source::built_in("growth", &text), &[], &[])?;
    let mut replay = Replay::load(&crate::setup(scene, "voronoi", Renderer::None, "")?)?;
    while !replay.is_over() {
        replay.step()?;
    }
    std::hint::black_box(idle_steps(&replay));
    let frames = replay.finish()?.frames;
    Ok(vec![ms_since(start), frames.iter().filter_map(|frame| frame.phases_ms[Phase::Script as usize]).sum()])
}

const PANE: &str = "box = [1, 1, 0.01]\nmaterial = 'glass'\nbreakable = true";
const POST: &str = "box = [0.2, 2, 0.2]";

fn panes_on_repeated_posts(count: u32) -> String {
    let repeat = format!("repeat = {{ count = {count}, step = [2, 0, 0] }}");
    format!(
        "expect.all_break = true
        [[object]]\nname = 'post'\n{POST}\nposition = [0.6, 1, 0]\n{repeat}
        [[object]]\nname = 'pane'\n{PANE}\nposition = [0, 1, 0]\n{repeat}\nsupport.anchors = ['post']
        [[shot]]\neach = 'pane'\ntime_s = 0.1\nfrom = [0, 1, 2]\nat = [0, 1, 0]"
    )
}

fn panes_on_named_posts(count: u32) -> String {
    let pane = |index: u32| {
        let x = 2 * index;
        format!(
            "[[object]]\nname = 'post{index}'\n{POST}\nposition = [{x}.6, 1, 0]
            [[object]]\nname = 'pane{index}'\n{PANE}\nposition = [{x}, 1, 0]\nsupport.anchors = ['post{index}']
            [[shot]]\ntime_s = 0.1\nfrom = [{x}, 1, 2]\nat = [{x}, 1, 0]\n"
        )
    };
    "expect.all_break = true\n".to_owned() + &(0..count).map(pane).collect::<String>()
}

/// Returns a scene of shots at pieces. A screen hides every piece from every ball, which makes aiming cost the most.
fn shots_at_pieces(count: u32) -> String {
    let shot = |index: u32| {
        let (x, y, time_s) = (index % 40, 1 + index / 40, 0.2 + f64::from(index % 30) / 60.0);
        format!("[[shot]]\ntime_s = {time_s}\nfrom = [{x}, {y}, 30]\nat = {{ piece = 'largest', of = 'pane' }}\n")
    };
    let side = f64::from(count).sqrt() / 4.0;
    format!(
        "[[object]]\nname = 'screen'\nbox = [200, 200, 1]\nposition = [0, 0, 2]
        [[object]]\nname = 'pane'\nbox = [{side:?}, {side:?}, 0.01]\nbreakable = true\nfracture.pieces = {count}
        [[trigger]]\nobject = 'pane'\ntime_s = 0.1\n{}",
        (0..count).map(shot).collect::<String>()
    )
}
