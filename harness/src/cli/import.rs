use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use shatterbench_captures::{Import, ImportOptions};
use shatterbench_results::{Results, claim_folder};

use super::measuring::parse_label;
use crate::console;

const TARGET_FPS: RangeInclusive<f64> = 1.0..=1000.0;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench import first.csv second.csv --process MyGame.exe --out reports/my-game"
)]
pub(super) struct Args {
    /// Files of PresentMon, OCAT, CapFrameX, FrameView, MangoHud, FRAPS or Unreal's CSV profiler, or CSV with each frame's time; each is a run
    #[arg(value_name = "CAPTURE", required = true)]
    captures: Vec<PathBuf>,
    /// The name or ID of the game's process, where a capture holds several
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    process: Option<String>,
    /// The frame rate to hold
    #[arg(long, value_name = "FPS", default_value_t = 60.0, value_parser = parse_target)]
    target_fps: f64,
    /// The scene's name in the results [default: the process's, or else game]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    scene: Option<String>,
    /// The captured machine's name in reports [default: its processor's, if the capture says]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    label: Option<String>,
    /// A new or empty folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

fn parse_target(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| TARGET_FPS.contains(fps));
    fps.ok_or(format!("use a number from {} to {}", TARGET_FPS.start(), TARGET_FPS.end()))
}

pub(super) fn execute(args: Args) -> Result<()> {
    let Args { captures, process, target_fps, scene, label, out } = args;
    // Every capture is checked before any folder is made.
    let import = Import::read(&captures, &ImportOptions { process, scene, label, target_fps })?;
    claim_folder(&out)?;
    console::warn(import.notes());
    import.write(&out)?;
    super::report::publish(&[Results::read(&out)?], &out)
}
