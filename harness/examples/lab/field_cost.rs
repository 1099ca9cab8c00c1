//! Measures the GPU time of `field`, against the piece count and the resolution.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use shatterbench_replay::{Replay, Setup, available_renderers};
use shatterbench_report::{PixelCost, PixelCostPoint};
use shatterbench_results::stats::{median, median_estimate};
use shatterbench_results::{Phase, Renderer, claim_folder, replace_file};
use shatterbench_scene::{Source, load_scene};

const METHOD: &str = "field";
const PIECES: [u32; 7] = [5, 12, 25, 50, 100, 200, 400];
const RESOLUTIONS: [[u32; 2]; 3] = [[320, 180], [640, 360], [1280, 720]];
/// The number of frames that are timed before the break, and again after it while every piece is still in its place.
const FRAMES: usize = 5;

/// The window's pane alone, covering 48% of the picture.
const SCENE: &str = r#"
format = 1
name = "field-cost"
duration_s = 0.2
camera = { position = [0.0, 0.0, 2.26], look_at = [0.0, 0.0, 0.0] }
object = [{ name = "pane", box = [2.0, 1.5, 0.01], material = "glass", breakable = true }]
trigger = [{ object = "pane", time_s = 0.083, point = [0.3, 0.1, 0.0] }]
expect = { min_breaks = 1 }
"#;

/// One run's median `gpu_ms`, before the break and after it.
struct Sample {
    whole_ms: f64,
    broken_ms: f64,
}

pub(crate) fn run(folder: &Path, runs: u32) -> Result<()> {
    let renderer = available_renderers().into_iter().find(|renderer| *renderer != Renderer::None);
    let renderer =
        renderer.context("nothing here can draw; install a GPU driver or a software rasteriser such as lavapipe")?;
    claim_folder(folder)?;

    let cases: Vec<([u32; 2], u32)> =
        RESOLUTIONS.into_iter().flat_map(|size| PIECES.map(|count| (size, count))).collect();
    let (mut adapter, mut samples) = (String::new(), Vec::from_iter(cases.iter().map(|_| Vec::new())));
    // The cases are interleaved in rounds, so that drift affects all alike.
    for run in 1..=runs {
        eprintln!("Round {run} of {runs}, with renderer {renderer}. Keep the machine idle.");
        for (&(resolution, pieces), samples) in cases.iter().zip(&mut samples) {
            let mut replay = Replay::load(&setup(renderer, resolution, pieces)?)?;
            adapter = replay.adapter().name;
            samples.push(measure(&mut replay)?);
        }
    }

    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record([
        "adapter", "renderer", "width", "height", "pieces", "runs", "gpu_ms", "low_ms", "high_ms", "whole_ms",
    ])?;
    let mut points = Vec::new();
    for ((resolution, pieces), samples) in cases.into_iter().zip(samples) {
        let estimate =
            |ms: fn(&Sample) -> f64| median_estimate(samples.iter().map(ms).collect()).context("no run was made");
        let (gpu_ms, whole_ms) = (estimate(|sample| sample.broken_ms)?, estimate(|sample| sample.whole_ms)?);
        let (low_ms, high_ms) = gpu_ms.interval.unzip();
        let times =
            [Some(gpu_ms.value), low_ms, high_ms, Some(whole_ms.value)].map(|ms| ms.map(|ms| format!("{ms:.3}")));
        sheet.serialize((&adapter, renderer, resolution, pieces, runs, times))?;
        points.push(PixelCostPoint { resolution, pieces, gpu_ms });
    }
    replace_file(&folder.join("field-cost.csv"), &sheet.into_inner()?)?;
    let plot = folder.join("field-cost.svg");
    replace_file(&plot, PixelCost { method: METHOD.into(), adapter, renderer, points }.svg()?.as_bytes())?;
    println!("Plot: {}", plot.display());
    Ok(())
}

fn setup(renderer: Renderer, resolution: [u32; 2], pieces: u32) -> Result<Setup> {
    let scene =
        load_scene(&Source::built_in("field-cost", SCENE), &[format!("fracture.pieces={pieces}").parse()?], &[])?;
    crate::setup(scene, METHOD, renderer, &format!("msaa = 1\nshadows = false\nresolution = {resolution:?}"))
}

fn measure(replay: &mut Replay) -> Result<Sample> {
    // The frames are those before the break, the break's own, and those after it.
    (0..=2 * FRAMES).try_for_each(|_| replay.step())?;
    let run = replay.finish()?;
    ensure!(run.events.iter().all(|event| event.frame as usize == FRAMES), "the pane broke in another frame");
    let [whole_ms, broken_ms] = [&run.frames[..FRAMES], &run.frames[FRAMES + 1..]]
        .map(|frames| median(frames.iter().filter_map(|frame| frame.phase_ms(Phase::Gpu)).collect()));
    whole_ms
        .zip(broken_ms)
        .map(|(whole_ms, broken_ms)| Sample { whole_ms, broken_ms })
        .context("the device was not timed")
}
