//! The laboratory: programs that measure the harness itself. They share one binary, since each would link Bevy.

mod control;
mod field_cost;
mod growth;
mod guest;
mod level;
mod rates;
mod slowed;
mod soak;
mod structure;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use shatterbench_replay::{Setup, built_in_methods};
use shatterbench_results::Renderer;
use shatterbench_scene::{Scene, Source, load_profile};

/// The environment variable that makes this binary act as the harness. Its value names a slowdown, and can be `none`.
const AS_HARNESS: &str = "LAB_HARNESS";

/// Measures the harness itself. Keep the machine idle
#[derive(Parser)]
enum Experiment {
    /// Fail if memory, bodies or meshes grow in ten minutes of destruction
    Soak,
    /// Fail if ten times the input takes over 20 times as long
    Growth {
        /// Run only the cases that have this in their names
        #[arg(default_value = "")]
        filter: String,
    },
    /// Fail if 10,000 idle props cost a game over 20% more with the plugin, and time the spawning of a dense prop
    Guest,
    /// Fail if solving the loads of 5,000 bonds takes over 2 ms in a frame
    Structure,
    /// Plot the GPU time of `field`, against the piece count and the resolution
    FieldCost {
        /// A new or empty folder for field-cost.svg and field-cost.csv
        folder: PathBuf,
        #[arg(default_value_t = 3, value_parser = value_parser!(u32).range(1..=100))]
        runs: u32,
    },
    /// Fail if a level of 2,000 nodes takes over 20 s to load, or over 15 times as long as one of 200
    Level {
        /// The mesh of each node
        #[arg(default_value = "built-in:bracket")]
        mesh: PathBuf,
        #[arg(long, default_value_t = 3, value_parser = value_parser!(u8).range(1..))]
        rounds: u8,
    },
    /// Apply the gate's rule to blocks of a pool of pairs, for scripts/calibrate-gate
    Rates { pool: PathBuf, expected: String },
    /// Make a job's figures from each block of a pool of runs, for scripts/check-intervals
    Control { pool: PathBuf, runs: usize },
}

fn main() -> Result<ExitCode> {
    if let Ok(slowdown) = std::env::var(AS_HARNESS) {
        return Ok(shatterbench::main(slowed::methods(&slowdown)?));
    }
    match Experiment::parse() {
        Experiment::Soak => soak::run(),
        Experiment::Growth { filter } => growth::run(&filter),
        Experiment::Guest => guest::run(),
        Experiment::Structure => structure::run(),
        Experiment::FieldCost { folder, runs } => field_cost::run(&folder, runs),
        Experiment::Level { mesh, rounds } => level::run(&mesh, rounds.into()),
        Experiment::Rates { pool, expected } => rates::print(&pool, &expected),
        Experiment::Control { pool, runs } => control::print(&pool, runs),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the setup of a replay on one thread with a built-in method. `profile_keys` is TOML that adds to the profile.
fn setup(scene: Scene, method: &str, renderer: Renderer, profile_keys: &str) -> Result<Setup> {
    let profile = format!("target_fps = 60\nthreads = 1\n{profile_keys}");
    Ok(Setup {
        scene,
        profile: load_profile(&Source::built_in("one-thread", &profile), &[])?,
        method: built_in_methods().into_iter().find(|found| found.name() == method).context("no such method")?,
        other_methods: Vec::new(),
        renderer,
        seed: 1,
    })
}
