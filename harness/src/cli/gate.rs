use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use shatterbench_results::compare::{Judgement, Rule};
use shatterbench_results::{Counts, claim_folder};

use super::judging::{JudgingArgs, exit_status};
use super::measuring::MeasuringArgs;
use crate::counting::Valgrind;
use crate::gate::{Baseline, CountedGate, LoneCandidate, Sides, StoppingRule, TimedGate};
use crate::runner::interrupt;

/// The default `--time-limit` of a timed gate.
const TIMED_LIMIT_S: u64 = 300;
/// The default `--time-limit` of a counted gate. It is longer, since a seed takes half a minute and an interval needs
/// five seeds.
const COUNTED_LIMIT_S: u64 = 900;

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
    /// A git ref to compare the working tree with, a ready binary, or with --count a folder of stored counts
    #[arg(long, value_name = "GIT_REF|BINARY|FOLDER")]
    baseline: OsString,
    /// Count instructions under valgrind in place of timing. It sees 1% on a busy machine, and names the functions
    #[arg(long)]
    count: bool,
    /// A ready binary to judge [default: the working tree's build, or else this one]
    #[arg(long, value_name = "BINARY")]
    candidate: Option<PathBuf>,
    /// Which binary is the harness, in a repository that builds several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Start no more runs after this long. Building does not count [default: 300, or 900 with --count]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400), conflicts_with = "runs")]
    time_limit: Option<u64>,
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
    // Bad arguments are refused here, before a build that takes minutes.
    ensure!(
        args.measuring.seeds()?.len() == 1,
        "--seeds: a gate compares both sides on one seed, and with --count adds more as it needs them\n  \
         help: run the gate once for each --seed"
    );
    args.measuring.selection.parse_overrides()?;
    args.measuring.no_stills = true;
    let verdict = if args.count { count_both_sides(&args) } else { time_both_sides(&args) }?;
    Ok(exit_status(match (verdict, args.on_inconclusive) {
        (Judgement::Inconclusive, Some(OnInconclusive::Pass)) => Judgement::Passed,
        (Judgement::Inconclusive, Some(OnInconclusive::Fail)) => Judgement::Regressed,
        (verdict, _) => verdict,
    }))
}

fn prepare_sides(Args { baseline, candidate, bin, measuring, .. }: &Args) -> Result<Sides> {
    Sides::prepare(baseline, candidate.as_deref(), bin.as_deref(), &measuring.selection, measuring.timeout())
}

fn time_both_sides(args: &Args) -> Result<Judgement> {
    let Args { measuring, judging, .. } = args;
    ensure!(
        !Counts::are_in(args.baseline.as_ref()),
        "--baseline: {} holds counts of instructions, and no times\n  help: add --count",
        args.baseline.display()
    );
    measuring.out.as_deref().map(claim_folder).transpose()?;
    interrupt::watch();
    let sides = prepare_sides(args)?;
    let job = measuring.job(sides.candidate.workload.clone(), 1, &sides.candidate.launcher)?;
    let time_limit = Duration::from_secs(args.time_limit.unwrap_or(TIMED_LIMIT_S));
    let stop = measuring.runs.map_or(StoppingRule::WhenClear(time_limit), StoppingRule::AfterPairs);
    let mut gate = TimedGate::new(&sides, &job)?;
    let comparison = gate.run(judging.rule(Rule::default()), stop)?;

    judging.publish(&comparison, measuring.out.as_deref())?;
    measuring.out.as_deref().map(|folder| gate.store(folder)).transpose()?;
    Ok(comparison.verdict)
}

fn count_both_sides(args: &Args) -> Result<Judgement> {
    let Args { measuring, judging, .. } = args;
    measuring.check_for_counting()?;
    let valgrind = Valgrind::find()?;
    // A git ref may share its name with a folder of the repository, so `--baseline` is read as a folder only if it
    // holds results.
    let folder = Path::new(&args.baseline);
    let is_stored = Counts::are_in(folder) || folder.join("run.json").exists();
    let stored = is_stored.then(|| Counts::read(folder)).transpose()?;
    measuring.out.as_deref().map(claim_folder).transpose()?;
    interrupt::watch();

    let (alone, sides);
    let (baseline, candidate, sameness) = if let Some(counts) = stored {
        let (ready, bin) = (args.candidate.as_deref(), args.bin.as_deref());
        alone = LoneCandidate::prepare(ready, bin, &measuring.selection, measuring.timeout())?;
        (Baseline::Stored { folder, counts: counts.into() }, &alone.side, None)
    } else {
        sides = prepare_sides(args)?;
        (Baseline::Side(&sides.baseline), &sides.candidate, sides.sameness_warning())
    };
    let mut gate = CountedGate::new(&valgrind, baseline, candidate, measuring.seeds()?[0], measuring.label.as_ref())?;
    let time_limit = Duration::from_secs(args.time_limit.unwrap_or(COUNTED_LIMIT_S));
    let judged = gate.run(judging.rule(Rule::OF_COUNTS), time_limit);
    // The counts that were finished are kept, even if the gate was not.
    let stored = measuring.out.as_deref().map(|folder| gate.store(folder)).transpose();

    let mut comparison = judged?;
    comparison.warnings.splice(..0, sameness);
    judging.publish(&comparison, measuring.out.as_deref())?;
    stored.map(|_| comparison.verdict)
}
