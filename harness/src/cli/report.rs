use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shatterbench_report::Report;
use shatterbench_results::costs::{Costs, holds_costs, is_merge, write_merge};
use shatterbench_results::{Results, Seeds, write_ratios_csv, write_summary_csv};

use crate::console;

/// The most folders in one report. More machines would not fit side by side.
const MAX_FOLDERS: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench report reports/laptop reports/desktop --out reports/both")]
pub(super) struct Args {
    /// Result folders that `run`, `import` or `costs` wrote
    #[arg(value_name = "RESULTS", required = true, num_args = 1..=MAX_FOLDERS)]
    folders: Vec<PathBuf>,
    /// A new or empty folder for the report [default: the result folder itself, or for several a new one in reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let is_same = |a: &Path, b: &Path| a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
    let out = || match &args.folders[..] {
        [own] if args.out.as_ref().is_none_or(|out| is_same(out, own)) => Ok(own.clone()),
        _ => super::output_folder(args.out.clone(), "-report"),
    };
    if let [only] = &args.folders[..]
        && Seeds::are_in(only)
    {
        return super::seeds::publish(only, &out()?).map(drop);
    }
    if args.folders.iter().any(|folder| holds_costs(folder)) {
        let costs = Costs::read(&args.folders)?;
        return publish_costs(&costs, &args.folders, &out()?);
    }
    let results = Results::read_side_by_side(&args.folders)?;
    publish(&results, &out()?)
}

/// Writes the report of `costs` folders. Then fails if any prop's runs are damaged, or if a merge lacks a shard or a
/// prop, since a merge stands for the whole library.
fn publish_costs(costs: &Costs, folders: &[PathBuf], out: &Path) -> Result<()> {
    super::costs::publish(costs, out)?;
    if folders.iter().all(|folder| folder != out) {
        write_merge(folders, out)?;
    }
    let (is_merge, absent) = (is_merge(out), costs.absent_shards.len());
    ensure!(
        !is_merge || absent == 0,
        "shards missing from the merge: {absent}, as listed above\n  \
         help: price them, and give their folders to `report` with {}",
        out.display()
    );
    let lacking = costs.assets.iter().filter(|asset| asset.is_damaged || (is_merge && asset.is_unfinished)).count();
    ensure!(
        lacking == 0,
        "props whose runs are damaged or were never made: {lacking} of {}, as listed above\n  \
         help: `costs`, with the job's options and its folder as --out, prices only those",
        costs.assets.len()
    );
    Ok(())
}

/// Prints the verdicts, and then writes the files, so that a full disk does not hide the verdicts.
pub(super) fn publish(results: &[Results], folder: &Path) -> Result<()> {
    let report = Report::new(results);
    let printed = console::result(report.text());
    if let [only] = results {
        write_summary_csv(folder, &only.cases)?;
        write_ratios_csv(folder, &only.cases)?;
    }
    let page = report.write(folder)?;
    printed.and(console::result(format_args!("Report: {}", page.display())))
}
