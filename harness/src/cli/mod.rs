//! The command line: a file for each command.

mod bake;
mod calibrate;
mod capacity;
mod check;
mod compare;
mod completions;
mod costs;
mod count;
mod gate;
mod import;
mod judging;
mod list;
mod measuring;
mod record;
mod report;
mod run;
mod seeds;
mod study;
#[cfg(test)]
mod tests;
mod trend;
mod tune;
mod view;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use shatterbench_results::{claim_folder, claim_numbered_folder};

use crate::catalog::Catalog;
use crate::flag_values::positive;
use crate::protocol::WORKER_COMMAND;

/// Measures what destruction costs per frame: a prefab swap against fracture at the moment of the hit
#[derive(Parser)]
#[command(name = "shatterbench", version, after_help = "Example: shatterbench run --profile native")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Replay scenes with each method and profile, and write a result folder with a report
    Run(run::Args),
    /// Find the largest value of a scene's key, such as its piece count, that holds the target frame rate
    Capacity(capacity::Args),
    /// Find the settings that make a scene hold the target frame rate with the least loss of destruction, and write
    /// that scene
    Tune(tune::Args),
    /// Measure what each prop in a folder costs to break, and say which can afford runtime fracture
    Costs(costs::Args),
    /// Fit a profile to the results of a real device, so that this machine can stand in for it
    Calibrate(calibrate::Args),
    /// Make the report of a result folder again, or one report of several folders side by side
    Report(report::Args),
    /// Fail if the working tree is slower than a git ref or a binary, by time or by count of instructions
    Gate(gate::Args),
    /// Count the instructions in each frame, as a baseline for `gate --count` or a step of a trend
    Count(count::Args),
    /// Check one stored result folder for regressions against another
    Compare(compare::Args),
    /// Turn frame-time captures of a real game into a result folder with a report
    Import(import::Args),
    /// Plot the main figures of a series of result folders
    Trend(trend::Args),
    /// Write an animated GIF of a scene, with one method or several side by side
    Record(record::Args),
    /// Run a blind study: ask people which of two clips they prefer, and tally their answers
    Study(study::Args),
    /// Open a scene in a window, play with it, and save what you did as a scene
    View(view::Args),
    /// Pre-fracture a mesh, and write its pieces as a GLB file
    Bake(bake::Args),
    /// Validate scenes, profiles and meshes without running them
    Check(check::Args),
    /// Show the built-in scenes, methods, materials and profiles, and this machine's graphics adapters
    #[command(after_help = "Example: shatterbench list")]
    List,
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Args),
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker,
}

pub(crate) fn execute(catalog: &Catalog) -> Result<ExitCode> {
    // `wild` expands wildcards, which Windows' shells leave to the program.
    let done = match Cli::parse_from(wild::args_os()).command {
        Command::Run(args) => run::execute(args, catalog),
        Command::Capacity(args) => capacity::execute(args, catalog),
        Command::Tune(args) => return tune::execute(args, catalog),
        Command::Costs(args) => costs::execute(args, catalog),
        Command::Calibrate(args) => calibrate::execute(args, catalog),
        Command::Report(args) => report::execute(args),
        Command::Gate(args) => return gate::execute(args),
        Command::Count(args) => count::execute(args, catalog),
        Command::Compare(args) => return compare::execute(args),
        Command::Import(args) => import::execute(args),
        Command::Trend(args) => trend::execute(args),
        Command::Record(args) => record::execute(args, catalog),
        Command::Study(args) => study::execute(args),
        Command::View(args) => return view::execute(args, catalog),
        Command::Bake(args) => bake::execute(args, catalog),
        Command::Check(args) => check::execute(args, catalog),
        Command::List => list::execute(catalog),
        Command::Completions(args) => completions::execute(args),
        Command::Worker => crate::worker::serve(catalog),
    };
    done.map(|()| ExitCode::SUCCESS)
}

/// Claims the folder of `--out`, which must be new or empty. Without `--out`, it makes a folder in reports/ that is
/// named after the time.
fn output_folder(out: Option<PathBuf>, suffix: &str) -> Result<PathBuf> {
    let name = format!("{}{suffix}", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S"));
    Ok(match out {
        Some(folder) => claim_folder(&folder).map(|()| folder)?,
        None => claim_numbered_folder(Path::new("reports"), &name)?,
    })
}
