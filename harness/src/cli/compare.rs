use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use shatterbench_results::compare::{Comparison, Rule, check_budgets, has_budgets, unlike_conditions, unlike_counts};
use shatterbench_results::{Counts, Results, Warning, claim_folder};

use super::judging::{JudgingArgs, exit_status};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Example: shatterbench compare reports/before reports/after")]
pub(super) struct Args {
    /// The folder of results or instruction counts from before the change
    baseline: PathBuf,
    /// The folder from after the change
    candidate: PathBuf,
    #[command(flatten)]
    judging: JudgingArgs,
    /// Go on even if the machines, renderers or build settings differ
    #[arg(long)]
    force: bool,
    /// A new or empty folder in which to write the verdict in every format
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<ExitCode> {
    let mut comparison = if Counts::are_in(&args.baseline) { compare_counts(&args) } else { compare_times(&args) }?;
    comparison.baseline = format!("{} ({})", args.baseline.display(), comparison.baseline);
    comparison.candidate = format!("{} ({})", args.candidate.display(), comparison.candidate);
    args.out.as_deref().map(claim_folder).transpose()?;
    args.judging.publish(&comparison, args.out.as_deref())?;
    Ok(exit_status(comparison.verdict))
}

fn compare_times(args: &Args) -> Result<Comparison> {
    let (baseline, candidate) = (read(&args.baseline)?, read(&args.candidate)?);
    check_alike(&unlike_conditions(&baseline.manifest, &candidate.manifest), args.force)?;
    let mut comparison =
        Comparison::of(&baseline, &candidate, args.judging.rule(Rule::default())).with_context(|| {
            nothing_in_common("scene, method and profile", &baseline.cases[0].id, &candidate.cases[0].id)
        })?;
    if !candidate.manifest.lockstep {
        comparison.add_budgets(check_budgets(&candidate));
    } else if has_budgets(&candidate.manifest) {
        comparison.warnings.push(Warning::BudgetsNotChecked);
    }
    Ok(comparison)
}

fn compare_counts(args: &Args) -> Result<Comparison> {
    let (baseline, candidate) = (Counts::read(&args.baseline)?, Counts::read(&args.candidate)?);
    check_alike(&unlike_counts(&baseline, &candidate), args.force)?;
    let first = |side: &Counts| format!("{} with seed {}", side.runs[0].case, side.runs[0].seed);
    Comparison::of_counts(&baseline, &candidate, args.judging.rule(Rule::OF_COUNTS))
        .with_context(|| nothing_in_common("scene, method, profile and seed", first(&baseline), first(&candidate)))
}

fn check_alike(unlike: &[String], is_forced: bool) -> Result<()> {
    ensure!(
        unlike.is_empty() || is_forced,
        "the folders were not measured alike:\n  {}\n  help: measure both in the same way, or pass --force to compare them anyway",
        unlike.join("\n  ")
    );
    Ok(())
}

fn nothing_in_common(what: &str, one: impl Display, other: impl Display) -> String {
    format!(
        "the folders have no {what} in common: one has {one}, the other {other}\n  help: run both with the same arguments"
    )
}

fn read(folder: &Path) -> Result<Results> {
    let results = Results::read(folder)?;
    ensure!(!results.cases.is_empty(), "{}: no run in it finished\n  help: measure again", folder.display());
    Ok(results)
}
