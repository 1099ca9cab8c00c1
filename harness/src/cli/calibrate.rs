use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use shatterbench_report::{printable, warning_text, warning_texts};
use shatterbench_results::{Manifest, Results, replace_file};
use shatterbench_scene::{Profile, usable_name_from};

use super::measuring::{DEFAULT_TIMEOUT_S, RendererChoice};
use crate::calibrate::{Device, fitted_profile};
use crate::catalog::Catalog;
use crate::console;
use crate::loading;
use crate::runner::{self, Job, Launcher, interrupt, probe};
use crate::workload::convert;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Example: shatterbench calibrate from-laptop --out laptop.toml")]
pub(super) struct Args {
    /// The folder that `shatterbench run --profile native` wrote on the device
    #[arg(value_name = "DEVICE_RESULTS")]
    results: PathBuf,
    /// The profile to write, which must be a new file. The profile is named after the file
    #[arg(long, value_name = "FILE.toml")]
    out: PathBuf,
    /// The folder that the scenes' mesh and texture paths are relative to
    #[arg(long, value_name = "DIR", default_value = ".")]
    files: PathBuf,
    /// Runs of each scene and method on this machine
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// The renderer on this machine. Use the one that the profile will be run with
    #[arg(long, value_enum, default_value_t = RendererChoice::Auto)]
    renderer: RendererChoice,
    /// Stop a run that takes this long to load, or to finish one frame
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_S, value_parser = value_parser!(u64).range(2..=86_400))]
    timeout: u64,
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<()> {
    let out = args.out.display();
    let check_new = || {
        ensure!(
            !args.out.exists(),
            "{out}: it exists\n  help: choose a new file with --out; nothing is ever overwritten"
        );
        Ok(())
    };
    check_new()?;
    let device = Device::read(&args.results)?;
    loading::limit_to(Duration::from_secs(args.timeout));
    let workload = device.workload(&args.files, catalog)?;

    interrupt::watch();
    let launcher = Launcher::new(runner::this_executable()?, Duration::from_secs(args.timeout));
    let renderer = args.renderer.choose(&probe(&launcher)?)?;
    let job = Job::plain(workload, args.runs, device.results.manifest.seed, renderer);
    job.check_size()?;
    console::note(format_args!("Measuring {} runs with renderer {renderer}. Keep the machine idle.", job.plan().len()));
    let scratch = tempfile::tempdir()?;
    if let Some(failure) = runner::measure_trial(&job, &launcher, scratch.path())? {
        bail!("a replay of the device's scenes gave no result: {failure}");
    }
    let here = Results::read(scratch.path())?;

    let name = usable_name_from(&args.out.file_stem().unwrap_or_default().to_string_lossy());
    let (profile, warnings) = fitted_profile(&device, &here, &name)?;
    check_new()?;
    replace_file(&args.out, convert::<Profile>(&profile)?.to_toml()?.as_bytes())?;
    console::warn(warnings.iter().map(|warning| printable(&warning_text(warning))));
    let estimate = warning_texts(&Manifest { profiles: vec![profile], ..here.manifest }.emulations()).join("\n");
    console::result(printable(&format!("{estimate}\n\nProfile: {out}\nUse it with: shatterbench run --profile {out}")))
}
