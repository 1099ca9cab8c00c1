//! The options that `run`, `capacity` and `gate` share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{ValueEnum, value_parser};
use shatterbench_results::Renderer;

use crate::console;
use crate::runner::{Failure, Job, Launcher};
use crate::workload::{Selection, Workload};

const MAX_LABEL_CHARS: usize = 64;

#[derive(clap::Args)]
pub(super) struct MeasuringArgs {
    #[command(flatten)]
    pub selection: Selection,
    /// Runs of each scene, method and profile [default: 15]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    pub runs: Option<u32>,
    /// The seed of the crack patterns and of the order of runs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Measure this many seeds, from --seed up, each with its own runs. The verdict takes the worst
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// What draws the timed frames
    #[arg(long, value_enum, default_value_t = RendererChoice::Auto)]
    renderer: RendererChoice,
    /// This machine's name in reports [default: its processor's]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    label: Option<String>,
    /// A new or empty folder for the results [default: a new one in reports/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Stop a run that takes this long to load, or to finish one frame
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = value_parser!(u64).range(2..=86_400))]
    timeout: u64,
    /// Leave the rendered stills out of the report
    #[arg(long)]
    pub no_stills: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RendererChoice {
    /// gpu if there is one, else none
    Auto,
    /// A hardware adapter, off screen
    Gpu,
    /// A rasteriser on the CPU (lavapipe, WARP)
    Software,
    /// Bevy's CPU work runs, and nothing is drawn; needs no driver
    None,
}

pub(super) fn parse_label(text: &str) -> Result<String, String> {
    let label = text.trim();
    let is_usable = (1..=MAX_LABEL_CHARS).contains(&label.chars().count()) && !label.contains(char::is_control);
    is_usable.then(|| label.into()).ok_or(format!("use 1 to {MAX_LABEL_CHARS} characters on one line"))
}

impl MeasuringArgs {
    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout)
    }

    pub(super) fn seeds(&self) -> Result<Vec<u64>> {
        let Self { seed, seeds, .. } = *self;
        let last = seed.checked_add(seeds - 1).with_context(|| {
            format!("--seeds {seeds}: there are not so many seeds from {seed} up\n  help: lower --seed")
        })?;
        Ok((seed..=last).collect())
    }

    /// `runs` stands in for an absent `--runs`. The launcher is asked what the machine can draw with.
    pub(super) fn job(&self, workload: Workload, runs: u32, launcher: &Launcher) -> Result<Job> {
        let (runs, label) = (self.runs.unwrap_or(runs), self.label.clone());
        let mut job = Job {
            workload,
            runs,
            seed: self.seed,
            renderer: Renderer::None,
            stills_renderer: Renderer::None,
            clips_renderer: None,
            label,
        };
        job.check_size()?;
        if self.renderer != RendererChoice::None || !self.no_stills {
            let available = probe(launcher)?;
            job.renderer = self.choose_renderer(&available)?;
            job.stills_renderer = available.first().copied().filter(|_| !self.no_stills).unwrap_or(Renderer::None);
        }
        Ok(job)
    }

    fn choose_renderer(&self, available: &[Renderer]) -> Result<Renderer> {
        Ok(match self.renderer {
            RendererChoice::Auto | RendererChoice::Gpu if available.contains(&Renderer::Gpu) => Renderer::Gpu,
            RendererChoice::Software if available.contains(&Renderer::Software) => Renderer::Software,
            RendererChoice::Auto | RendererChoice::None => Renderer::None,
            RendererChoice::Gpu => bail!(
                "--renderer gpu: no hardware adapter was found\n  help: install the GPU's driver, or use --renderer none"
            ),
            RendererChoice::Software => bail!(
                "--renderer software: no software rasteriser was found\n  \
                 help: install lavapipe (Debian: mesa-vulkan-drivers), or use --renderer none"
            ),
        })
    }
}

/// The best renderer that makes pictures. `asker` is the command or option that needs it.
pub(super) fn drawing_renderer(launcher: &Launcher, asker: &str) -> Result<Renderer> {
    probe(launcher)?.into_iter().find(|renderer| *renderer != Renderer::None).with_context(|| {
        format!(
            "{asker}: no graphics adapter was found, and a clip has to be drawn\n  \
             help: install the GPU's driver, or a software rasteriser such as lavapipe (Debian: mesa-vulkan-drivers)"
        )
    })
}

/// In a process of its own, because a broken driver can crash whoever loads it.
fn probe(launcher: &Launcher) -> Result<Vec<Renderer>> {
    match launcher.start().and_then(|mut worker| worker.probe()) {
        Ok(available) => Ok(available),
        Err(Failure::Interrupted) => bail!("interrupted before the first run"),
        Err(failure) => {
            console::note(format_args!("warning: the search for graphics adapters failed: {failure}"));
            Ok(Vec::new())
        }
    }
}
