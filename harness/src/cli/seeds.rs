//! `run --seeds`, and the report of the folder that it writes.

use std::path::Path;

use anyhow::Result;
use shatterbench_report::{Report, SeedsReport};
use shatterbench_results::{Results, Seeds, claim_folder, write_ratios_csv, write_summary_csv};

use crate::console;
use crate::runner::{self, Job, Launcher, interrupt};

/// Runs the whole job once for each seed, each into its own result folder inside `folder`.
pub(super) fn measure(job: &Job, seeds: &[u64], launcher: &Launcher, folder: &Path) -> Result<()> {
    Seeds::plan(folder, seeds)?;
    for (number, &seed) in (1..).zip(seeds).take_while(|_| !interrupt::has_come()) {
        console::note(format_args!("Seed {seed} ({number} of {})", seeds.len()));
        let own = folder.join(Seeds::folder_name(seed));
        claim_folder(&own)?;
        runner::measure(&Job { seed, ..job.clone() }, launcher, &own)?;
    }
    Ok(())
}

/// Prints the verdicts of the seeds in `source`, and writes every report into `out`.
pub(super) fn publish(source: &Path, out: &Path) -> Result<Seeds> {
    let mut seeds = Seeds::read_plan(source)?;
    // A full disk must not hide the verdicts.
    let mut written = Ok(());
    for own in seeds.started_in(source) {
        let results = [Results::read(&own)?];
        seeds.add(&results[0]);
        written = written.and_then(|()| {
            let folder = out.join(Seeds::folder_name(results[0].manifest.seed));
            write_summary_csv(&folder, &results[0].cases)?;
            write_ratios_csv(&folder, &results[0].cases)?;
            anyhow::Ok(Report::new(&results).write(&folder).map(drop)?)
        });
    }
    let report = SeedsReport(&seeds);
    let printed = console::result(report.text());
    written?;
    seeds.write_csv(out)?;
    let page = report.write(out)?;
    printed.and(console::result(format_args!("\nReport: {}", page.display())))?;
    Ok(seeds)
}
