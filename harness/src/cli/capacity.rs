use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::value_parser;
use shatterbench_report::CapacityReport;
use shatterbench_results::capacity::{Capacity, CapacityStop, Curve};

use super::measuring::MeasuringArgs;
use crate::capacity::{CapacitySearch, VariedKey, empty_curves};
use crate::catalog::Catalog;
use crate::console;
use crate::loading;
use crate::runner::{self, Launcher, WorkerLimits, interrupt};

const DEFAULT_RUNS: u32 = 3;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench capacity window --vary fracture.pieces --profile native",
    mut_arg("scenes", |arg| arg.help("A built-in name or a TOML file")),
    mut_arg("runs", |arg| arg.help("Runs at each value [default: 3, then 9 if an outlier may have made it borderline]")),
    mut_arg("no_stills", |arg| arg.hide(true))
)]
pub(super) struct Args {
    /// The scene's key to search, as --set names it. It must be a whole number
    #[arg(long, value_name = "KEY")]
    vary: String,
    /// The least value to try [default: the least that the scene accepts]
    #[arg(long, value_name = "N")]
    from: Option<u32>,
    /// The greatest value to try [default: the greatest that the scene accepts]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    /// Stop the whole search after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = value_parser!(u64).range(1..=604_800))]
    max_seconds: u64,
    /// Stop a search whose run takes more memory than this [default: half of the machine's]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..))]
    max_memory_mb: Option<u64>,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub(super) fn execute(mut args: Args, catalog: &Catalog) -> Result<()> {
    args.measuring.no_stills = true;
    let measuring = &args.measuring;
    let seeds = measuring.seeds()?;
    loading::limit_to(measuring.timeout());
    let key = VariedKey::new(args.vary.trim(), &measuring.selection, catalog)?;
    let range = key.range(args.from, args.to)?;
    let workload = key.workload(*range.start())?;

    interrupt::watch();
    let mut launcher = Launcher::new(runner::this_executable()?, measuring.timeout());
    let job = measuring.job(workload, DEFAULT_RUNS, &launcher)?;
    let folder = super::output_folder(measuring.out.clone(), "-capacity")?;
    launcher.limits = WorkerLimits {
        deadline: Some(Instant::now() + Duration::from_secs(args.max_seconds)),
        memory_mb: args.max_memory_mb.or_else(|| Some(crate::memory::usable_mb()? / 2)),
    };

    let (from, to) = (range.start(), range.end());
    console::note_wrapped(format_args!(
        "Searching {} from {from} to {to} with renderer {}, for at most {} s. Keep the machine idle.",
        key.name, job.renderer, args.max_seconds
    ));
    let mut capacity = Capacity {
        key: key.name.into(),
        ends_at_keys_limit: !key.accepts(u64::from(*to) + 1),
        curves: empty_curves(&job.workload, &key, &range)?,
        range,
        seeds,
        manifest: job.manifest(),
    };
    console::warn(&capacity.manifest.warnings);
    let settles = measuring.runs.is_none();
    let search = CapacitySearch {
        key: &key,
        job: &job,
        launcher: &launcher,
        limit_s: args.max_seconds,
        settles,
        folder: &folder,
    };
    search.run(&mut capacity).map_err(|error| anyhow!("{error}{}", what_is_kept(&capacity.curves, &folder)))?;

    let report = CapacityReport(&capacity);
    let printed = console::result(report.text());
    let page = report.write(&folder)?;
    printed.and(console::result(format_args!("\nReport: {}", page.display())))?;
    check_whole(&capacity, &folder)
}

fn what_is_kept(curves: &[Curve], folder: &Path) -> String {
    if curves.iter().all(|curve| curve.points.is_empty()) {
        return String::new();
    }
    format!("; the values that were measured are in {}", folder.display())
}

/// Fails if a search was interrupted, met a fault or has nothing to show. Reaching a limit that the user set is no
/// error.
fn check_whole(Capacity { key, curves, .. }: &Capacity, folder: &Path) -> Result<()> {
    let kept = what_is_kept(curves, folder);
    let has_failed = |curve: &Curve| matches!(curve.stop, Some(CapacityStop::Failed { .. }));
    ensure!(!interrupt::has_come(), "interrupted{kept}");
    ensure!(
        !curves.iter().any(has_failed),
        "a run failed, as said above{kept}\n  help: keep clear of that value with --from or --to"
    );
    ensure!(
        !curves.iter().any(|curve| matches!(curve.stop, Some(CapacityStop::Busy { .. }))),
        "the machine was too busy to finish a search{kept}\n  help: close the other programs, and search again"
    );
    ensure!(
        curves.iter().all(|curve| !curve.points.is_empty()),
        "a search stopped before its first value, as said above\n  help: raise that limit"
    );
    ensure!(
        !curves.iter().all(|curve| curve.stop.is_none() && curve.is_unaffected()),
        "--vary {key}: this key had no effect: every value ended in the same state\n  \
         help: choose another key, or other values with --from and --to"
    );
    Ok(())
}
