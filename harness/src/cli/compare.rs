use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use shatterbench_results::compare::{Comparison, check_budgets, has_budgets, unlike_conditions};
use shatterbench_results::{Results, Warning, claim_folder};

use super::judging::{JudgingArgs, exit_status};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Example: shatterbench compare reports/before reports/after")]
pub(super) struct Args {
    /// The result folder to judge against
    baseline: PathBuf,
    /// The result folder to judge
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
    let (baseline, candidate) = (read(&args.baseline)?, read(&args.candidate)?);
    let unlike = unlike_conditions(&baseline.manifest, &candidate.manifest);
    ensure!(
        unlike.is_empty() || args.force,
        "the folders were not measured alike:\n  {}\n  help: measure both in the same way, or pass --force to compare them anyway",
        unlike.join("\n  ")
    );
    let mut comparison = Comparison::of(&baseline, &candidate, args.judging.rule()).with_context(|| {
        format!(
            "the folders have no scene, method and profile in common: one has {}, the other {}\n  help: run both with the same arguments",
            baseline.cases[0].id, candidate.cases[0].id
        )
    })?;
    comparison.baseline = format!("{} ({})", args.baseline.display(), comparison.baseline);
    comparison.candidate = format!("{} ({})", args.candidate.display(), comparison.candidate);
    if !candidate.manifest.lockstep {
        comparison.add_budgets(check_budgets(&candidate));
    } else if has_budgets(&candidate.manifest) {
        comparison.warnings.push(Warning::BudgetsNotChecked);
    }

    args.out.as_deref().map(claim_folder).transpose()?;
    args.judging.publish(&comparison, args.out.as_deref())?;
    Ok(exit_status(comparison.verdict))
}

fn read(folder: &Path) -> Result<Results> {
    let results = Results::read(folder)?;
    ensure!(!results.cases.is_empty(), "{}: no run in it finished\n  help: measure again", folder.display());
    Ok(results)
}
