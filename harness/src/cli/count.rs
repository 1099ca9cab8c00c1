use anyhow::{Result, anyhow};
use shatterbench_report::counts_text;

use super::measuring::MeasuringArgs;
use crate::catalog::Catalog;
use crate::counting::{Counter, Valgrind};
use crate::runner::{Launcher, interrupt, this_executable};
use crate::{console, loading};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench count my-scene.toml --seeds 8 --out baseline",
    mut_arg("profiles", |arg| arg.default_values(["native"])),
    mut_arg("seeds", |arg| arg.help("Count this many seeds, from --seed up. It takes 5 or more to judge a change that makes the pieces fall another way")),
    mut_arg("runs", |arg| arg.hide(true)),
    mut_arg("renderer", |arg| arg.hide(true)),
    mut_arg("no_stills", |arg| arg.hide(true))
)]
pub(super) struct Args {
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub(super) fn execute(Args { measuring }: Args, catalog: &Catalog) -> Result<()> {
    measuring.check_for_counting()?;
    let (valgrind, seeds) = (Valgrind::find()?, measuring.seeds()?);
    loading::limit_to(measuring.timeout());
    let workload = measuring.selection.resolve(catalog)?;
    let folder = super::output_folder(measuring.out.clone(), "-counts")?;

    interrupt::watch();
    let launcher = Launcher::new(this_executable()?, measuring.timeout());
    let mut counter = Counter::new(valgrind, &launcher, workload, seeds[0], measuring.label.clone());
    counter.plan(&counter.cases(), seeds.len());
    for seed in seeds {
        for case in counter.cases() {
            console::note(format_args!("Counting {case}, seed {seed}"));
            counter.count(&case, seed).map_err(|error| anyhow!("{case}: {error}"))?;
            counter.store(&folder)?;
        }
    }
    console::warn(&counter.counts.manifest.warnings);
    console::result(format_args!("{}\n\nCounts: {}", counts_text(&counter.counts), folder.display()))
}
