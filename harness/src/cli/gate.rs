use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use shatterbench_results::claim_folder;
use shatterbench_results::compare::Judgement;

use super::judging::{JudgingArgs, exit_status};
use super::measuring::MeasuringArgs;
use crate::gate::{Gate, Sides, Stop};
use crate::runner::interrupt;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench gate --baseline main --format markdown",
    mut_arg("profiles", |arg| arg.default_values(["native"])),
    mut_arg("runs", |arg| arg.help("Make exactly this many pairs of runs, and judge them once [default: until the verdict is clear]")),
    mut_arg("out", |arg| arg.help("A new or empty folder for both sides' results, and the verdict in every format")),
    mut_arg("seeds", |arg| arg.hide(true)),
    mut_arg("no_stills", |arg| arg.hide(true))
)]
pub(super) struct Args {
    /// A git ref to compare the working tree with, or a ready binary
    #[arg(long, value_name = "GIT_REF|BINARY")]
    baseline: OsString,
    /// A ready binary to judge [default: the working tree's build, or else this one]
    #[arg(long, value_name = "BINARY")]
    candidate: Option<PathBuf>,
    /// Which binary is the harness, in a repository that builds several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Start no more pairs of runs after this long. Building does not count
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u64).range(1..=86_400), conflicts_with = "runs")]
    time_limit: u64,
    /// Exit with 0 or 1 instead of 3 if the verdict is inconclusive
    #[arg(long, value_enum, value_name = "OUTCOME")]
    on_inconclusive: Option<OnInconclusive>,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum OnInconclusive {
    Pass,
    Fail,
}

pub(super) fn execute(mut args: Args) -> Result<ExitCode> {
    // What can be refused at once is refused before a build of some minutes.
    ensure!(
        args.measuring.seeds()?.len() == 1,
        "--seeds: a gate compares both sides on one seed\n  help: run the gate once for each --seed"
    );
    args.measuring.selection.parse_overrides()?;
    args.measuring.out.as_deref().map(claim_folder).transpose()?;
    args.measuring.no_stills = true;
    let measuring = &args.measuring;

    interrupt::watch();
    let sides = Sides::prepare(
        &args.baseline,
        args.candidate.as_deref(),
        args.bin.as_deref(),
        &measuring.selection,
        measuring.timeout(),
    )?;
    let job = measuring.job(sides.candidate.workload.clone(), 1, &sides.candidate.launcher)?;
    let stop = measuring.runs.map_or(Stop::WhenClear(Duration::from_secs(args.time_limit)), Stop::AfterPairs);
    let mut gate = Gate::new(&sides, &job)?;
    let comparison = gate.run(args.judging.rule(), stop)?;

    args.judging.publish(&comparison, measuring.out.as_deref())?;
    measuring.out.as_deref().map(|folder| gate.store(folder)).transpose()?;
    Ok(exit_status(match (comparison.verdict, args.on_inconclusive) {
        (Judgement::Inconclusive, Some(OnInconclusive::Pass)) => Judgement::Passed,
        (Judgement::Inconclusive, Some(OnInconclusive::Fail)) => Judgement::Regressed,
        (verdict, _) => verdict,
    }))
}
