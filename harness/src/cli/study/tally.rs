use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use shatterbench_report::TallyReport;
use shatterbench_results::study::Tally;

use crate::console;

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench study tally answers --key study-key.json --out reports/study")]
pub(super) struct Args {
    /// The answer files that viewers saved from the page, or folders of them
    #[arg(value_name = "ANSWERS", required = true)]
    answers: Vec<PathBuf>,
    /// The key file that `study new` wrote beside the study's folder
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Go on without the files that are damaged or of another study, and list them in the tally
    #[arg(long)]
    skip_refused: bool,
    /// A new or empty folder for the tables and plots [default: a new one in reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let tally = Tally::read(&args.key, &args.answers)?;
    for path in &tally.copies {
        note("warning", format_args!("{}: repeats another file, and is not counted again", path.display()));
    }
    for path in &tally.passed_over {
        note("warning", format_args!("{}: not read; if it holds answers, end its name with .json", path.display()));
    }
    tally.refused.iter().for_each(|error| note(if args.skip_refused { "warning" } else { "error" }, error));
    ensure!(
        tally.refused.is_empty() || args.skip_refused,
        "nothing was tallied; files refused: {}\n  help: take them away, or pass --skip-refused",
        tally.refused.len()
    );
    ensure!(
        !tally.viewers.is_empty(),
        "there are no answers to tally\n  help: name the files that viewers saved from the page, or their folder"
    );

    let folder = crate::cli::output_folder(args.out, "-study")?;
    let report = TallyReport::new(&tally);
    let printed = console::result(report.text());
    tally.write_csv(&folder)?;
    let page = report.write(&folder)?;
    printed.and(console::result(format_args!("\nTally: {}", page.display())))
}

/// Prints a note without control characters, because the files' names and text come from other people.
fn note(level: &str, text: impl Display) {
    console::note(shatterbench_report::printable(&format!("{level}: {text}")));
}
