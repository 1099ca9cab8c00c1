use std::path::PathBuf;

use anyhow::Result;
use shatterbench_report::TrendReport;
use shatterbench_results::Trend;

use crate::console;

/// The most folders in a trend: about one for each pixel of a plot.
const MAX_FOLDERS: usize = 1000;

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench trend reports/nightly-* --out reports/trend")]
pub(super) struct Args {
    /// Result folders that `run` or `import` wrote, or folders that `count` wrote, in the order to plot them
    #[arg(value_name = "RESULTS", required = true, num_args = 1..=MAX_FOLDERS)]
    folders: Vec<PathBuf>,
    /// A new or empty folder for the page, its plots and trend.csv [default: a new one in reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let trend = Trend::read(&args.folders)?;
    let folder = super::output_folder(args.out, "-trend")?;
    let report = TrendReport::new(&trend);
    let printed = console::result(report.text());
    trend.write_csv(&folder)?;
    let page = report.write(&folder)?;
    printed.and(console::result(format_args!("\nTrend: {}", page.display())))
}
