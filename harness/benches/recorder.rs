//! Measures what the recorder costs, as a share of the frame that it records.
//!
//! After each real frame of the window scene, the recorder records an empty frame. It therefore has the same cold
//! caches, bodies and machine speed. One thread and no slowdown give the shortest frames, and so the largest share.

mod common;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use shatterbench_replay::{Replay, Setup, built_in_methods, claim_threads};
use shatterbench_results::Renderer;
use shatterbench_results::stats::median;
use shatterbench_scene::{Source, load_profile, load_scene};

const REPLAYS_OF_EACH_METHOD: usize = 3;
const TARGET_PERCENT: f64 = 1.0;

fn main() -> Result<()> {
    if !common::is_selected("recorder") {
        return Ok(());
    }
    claim_threads(1);
    let methods = built_in_methods();
    let names: Vec<&str> = methods.iter().map(|method| method.name()).collect();
    let scene = load_scene(&Source::built_in("window", include_str!("../../scenes/window.toml")), &[], &names)?;
    let profile = load_profile(&Source::built_in("one-thread", "target_fps = 60\nthreads = 1"), &[])?;

    let (mut recorder_us, mut frame_us) = (Vec::new(), Vec::new());
    for method in methods.iter().cycle().take(REPLAYS_OF_EACH_METHOD * methods.len()) {
        let setup = Setup {
            other_methods: built_in_methods(),
            scene: scene.clone(),
            profile: profile.clone(),
            method: method.clone(),
            renderer: Renderer::None,
            seed: 1,
        };
        let mut replay = Replay::load(&setup)?;
        while !replay.is_over() {
            replay.step()?;
            let start = Instant::now();
            black_box(replay.record_nothing());
            recorder_us.push(start.elapsed().as_secs_f64() * 1e6);
        }
        frame_us.extend(replay.frames().iter().map(|frame| frame.frame_ms * 1e3));
    }

    let (recorder_us, frame_us) = median(recorder_us).zip(median(frame_us)).context("no frame ran")?;
    let percent = 100.0 * recorder_us / frame_us;
    let verdict = if percent < TARGET_PERCENT { "within" } else { "OVER" };
    println!(
        "recorder: {recorder_us:.2} µs of a {frame_us:.0} µs frame, or {percent:.2}%: {verdict} the target of {TARGET_PERCENT}%\n"
    );
    Ok(())
}
