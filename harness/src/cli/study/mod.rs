//! `study new` and `study tally`.

mod new;
mod tally;

use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  shatterbench study new prefab.gif voronoi.gif --out study
  shatterbench study tally answers --key study-key.json")]
pub(super) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Write a page that shows two clips as A and B and asks five questions, and a key that says which is which
    New(new::Args),
    /// Read the viewers' answer files with the key, and test which clip they prefer
    Tally(tally::Args),
}

pub(super) fn execute(args: Args) -> Result<()> {
    match args.step {
        Step::New(args) => new::execute(args),
        Step::Tally(args) => tally::execute(args),
    }
}
