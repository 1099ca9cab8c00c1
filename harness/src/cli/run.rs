use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use shatterbench_results::{Results, Seeds};

use super::measuring::{MeasuringArgs, drawing_renderer};
use crate::catalog::Catalog;
use crate::runner::{self, Job, Launcher, interrupt};
use crate::{console, loading};

const DEFAULT_RUNS: u32 = 15;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench run window --profile native --set fracture.pieces=100"
)]
pub(super) struct Args {
    #[command(flatten)]
    measuring: MeasuringArgs,
    /// Show each scene's methods side by side in an animated clip; needs a GPU or a software rasteriser
    #[arg(long)]
    clips: bool,
    /// Split the worst frame into its parts and objects, in one more run, and write trace.json for Perfetto
    #[arg(long)]
    trace: bool,
}

pub(super) fn execute(Args { measuring, clips, trace }: Args, catalog: &Catalog) -> Result<()> {
    let seeds = measuring.seeds()?;
    loading::limit_to(measuring.timeout());
    let workload = measuring.selection.resolve(catalog)?;
    interrupt::watch();
    let launcher = Launcher::new(runner::this_executable()?, measuring.timeout());
    let mut job = measuring.job(workload, DEFAULT_RUNS, &launcher)?;
    job.adds_rounds = measuring.runs.is_none() && seeds.len() == 1;
    job.traces = trace;
    job.clips_renderer = clips.then(|| drawing_renderer(&launcher, "--clips")).transpose()?;
    let folder = super::output_folder(measuring.out, "")?;

    // Whatever stopped the job, the runs that it finished are still shown.
    let (measured, shown) = if seeds.len() == 1 {
        (runner::measure(&job, &launcher, &folder), show_one_seed(&folder))
    } else {
        (super::seeds::measure(&job, &seeds, &launcher, &folder), show_seeds(&job, &folder))
    };
    console::print_deferred_warnings();
    let missing = measured.and(shown).map_err(|error| {
        if !has_finished_run(&folder) {
            return error;
        }
        let folder = folder.display();
        anyhow!("{error}\n  The runs that finished are kept: `shatterbench report {folder}` makes their report.")
    })?;
    if missing > 0 {
        let kept = if has_finished_run(&folder) {
            format!("the finished ones are in {}", folder.display())
        } else {
            "none finished".into()
        };
        bail!("runs are missing: {missing}, as listed above; {kept}");
    }
    ensure!(!interrupt::has_come(), "interrupted; every run is in {}", folder.display());
    Ok(())
}

fn has_finished_run(folder: &Path) -> bool {
    let seeds = Seeds::read_plan(folder).map(|seeds| Vec::from_iter(seeds.started_in(folder))).unwrap_or_default();
    let mut folders = seeds.into_iter().chain([folder.into()]);
    folders.any(|folder| Results::read(&folder).is_ok_and(|results| !results.manifest.runs.is_empty()))
}

/// Prints and writes the report of a job with one seed, and returns the number of missing runs.
fn show_one_seed(folder: &Path) -> Result<usize> {
    let results = Results::read(folder)?;
    let missing = results.manifest.missing.len();
    super::report::publish(&[results], folder).map(|()| missing)
}

/// Prints and writes the report of several seeds, and returns the number of missing runs, including those of the seeds
/// that were never started.
fn show_seeds(job: &Job, folder: &Path) -> Result<usize> {
    let seeds = super::seeds::publish(folder, folder)?;
    let finished: usize = seeds.manifests.iter().map(|manifest| manifest.runs.len()).sum();
    Ok((seeds.planned.len() * job.plan().len()).saturating_sub(finished))
}
