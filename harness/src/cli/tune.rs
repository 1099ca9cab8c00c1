use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use shatterbench_report::TuneReport;
use shatterbench_results::tune::{Tuning, TuningStop};
use shatterbench_results::{Outcome, Renderer};
use shatterbench_scene::SceneText;

use super::measuring::MeasuringArgs;
use crate::catalog::{self, Catalog};
use crate::runner::{self, Job, Launcher, interrupt};
use crate::tune::{Tuner, default_method};
use crate::workload::Selection;
use crate::{console, loading};

const DEFAULT_RUNS: u32 = 3;
const NOTHING_FITS: u8 = 1;
const INCONCLUSIVE: u8 = 3;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench tune barrage --out tuned",
    mut_arg("scenes", |arg| arg.help("A built-in name or a TOML file")),
    mut_arg("methods", |arg| arg.help("The method to start from; repeat to tune each [default: the scene's first that fractures at the hit]")),
    mut_arg("profiles", |arg| arg.default_value("high-spec").help("The target to hold: a built-in name or a TOML file; repeat to tune for each")),
    mut_arg("runs", |arg| arg.help("Runs of each seed that confirms [default: 3, then 9 if an outlier may have made it borderline]")),
    mut_arg("seed", |arg| arg.help("The seed of the crack patterns that the search starts with")),
    mut_arg("seeds", |arg| arg.default_value("3").help("Confirm the result on this many other seeds")),
    mut_arg("no_stills", |arg| arg.hide(true))
)]
pub(super) struct Args {
    /// Stop after this long, and keep the best so far
    #[arg(long, value_name = "SECONDS", default_value_t = 570, value_parser = value_parser!(u64).range(1..=604_800))]
    max_seconds: u64,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub(super) fn execute(mut args: Args, catalog: &Catalog) -> Result<ExitCode> {
    args.measuring.no_stills = true;
    let (measuring, selection) = (&args.measuring, &args.measuring.selection);
    let seeds_to_confirm = measuring.seeds()?.len();
    loading::limit_to(measuring.timeout());
    ensure!(
        selection.scenes.len() + usize::from(selection.asset.mesh.is_some()) == 1,
        "tune changes one scene\n  help: give one SCENE or --mesh, and run it again for another"
    );
    let workload = selection.resolve(catalog)?;
    let source = match selection.asset.scene(&mut Vec::new())? {
        Some(source) => source,
        None => catalog::scene_source(&selection.scenes[0])?,
    };
    let text = SceneText::load(&source, &selection.parse_overrides()?, &catalog.method_names())?;

    interrupt::watch();
    let mut launcher = Launcher::new(runner::this_executable()?, measuring.timeout());
    let job = measuring.job(workload, DEFAULT_RUNS, &launcher)?;
    let methods = methods_to_tune(&job, selection, catalog)?;
    let folder = super::output_folder(measuring.out.clone(), "-tune")?;
    launcher.limits.memory_mb = crate::memory::usable_mb().map(|usable| usable / 2);
    let mut manifest = job.manifest();
    console::warn(&manifest.warnings);

    let tuner = Tuner {
        text: &text,
        methods: &methods,
        selection,
        catalog,
        job: &job,
        seeds_to_confirm,
        settles: measuring.runs.is_none(),
        time: Duration::from_secs(args.max_seconds),
        folder: &folder,
    };
    let (tunings, warnings) = tuner.run(&mut launcher)?;
    warnings.iter().for_each(|warning| _ = manifest.warn(warning));
    let commands: Vec<String> = tunings.iter().map(|tuning| run_command(tuning, selection, &folder)).collect();
    let report = TuneReport { tunings: &tunings, commands: &commands, manifest: &manifest };
    let printed = console::result(report.text());
    let page = report.write(&folder)?;
    printed.and(console::result(format_args!("\nReport: {}", page.display())))?;
    status(&tunings, &folder)
}

/// Returns the methods that the command names, or else one of the scene's.
fn methods_to_tune(job: &Job, selection: &Selection, catalog: &Catalog) -> Result<Vec<String>> {
    let mut names: Vec<&str> = job.workload.scenes.iter().flat_map(|scene| scene.methods()).collect();
    if selection.methods.is_empty() {
        names = Vec::from_iter(default_method(catalog, &names));
    }
    for name in &names {
        ensure!(
            job.renderer != Renderer::None || !catalog.method(name)?.abilities().works_on_gpu,
            "`{name}` cannot be tuned here: its cost lies on the GPU, and the renderer `none` draws nothing\n  \
             help: use --renderer gpu, or another --method"
        );
    }
    Ok(names.into_iter().map(String::from).collect())
}

/// The command that measures a tuned scene again. A scene cannot hold its profile, so that is repeated.
fn run_command(tuning: &Tuning, selection: &Selection, folder: &Path) -> String {
    let is_its_profile = |path: &&std::path::PathBuf| {
        let overrides = selection.parse_overrides().unwrap_or_default();
        catalog::profile(path, &overrides).is_ok_and(|profile| profile.name == tuning.profile.name)
    };
    let mut words = vec!["shatterbench".into(), "run".into(), folder.join(&tuning.file).display().to_string()];
    words.extend(
        selection
            .profiles
            .iter()
            .find(is_its_profile)
            .into_iter()
            .flat_map(|path| ["--profile".into(), path.display().to_string()]),
    );
    let of_profiles = selection.overrides.iter().filter(|set| set.trim_start().starts_with("profile."));
    words.extend(of_profiles.flat_map(|set| ["--set".into(), set.clone()]));
    let for_shell = |word: String| {
        let is_plain =
            word.chars().all(|c| c.is_alphanumeric() || "-_./=:".contains(c) || c == std::path::MAIN_SEPARATOR);
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.into_iter().map(for_shell).collect::<Vec<_>>().join(" ")
}

fn status(tunings: &[Tuning], folder: &Path) -> Result<ExitCode> {
    if interrupt::has_come() {
        let saved = tunings.iter().rfind(|tuning| tuning.best().is_some()).map(|tuning| folder.join(&tuning.file));
        bail!(
            "interrupted{}",
            saved.map(|file| format!("; the best so far is {}", file.display())).unwrap_or_default()
        );
    }
    ensure!(
        !tunings.iter().any(|tuning| matches!(tuning.stop, Some(TuningStop::Failed(_)))),
        "a search failed, as said above\n  help: tune needs a scene that `shatterbench run` can finish"
    );
    ensure!(
        tunings.iter().all(|tuning| tuning.best().is_some()),
        "the time was up before the first run had finished\n  help: raise --max-seconds"
    );
    let misses = |tuning: &Tuning| tuning.outcome() == Some(Outcome::Misses) && tuning.stop.is_none();
    Ok(match tunings {
        _ if tunings.iter().any(misses) => NOTHING_FITS.into(),
        _ if tunings.iter().all(|tuning| tuning.outcome() == Some(Outcome::Holds)) => ExitCode::SUCCESS,
        _ => INCONCLUSIVE.into(),
    })
}
