//! The options that `run`, `capacity`, `tune` and `gate` share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{ValueEnum, value_parser};
use shatterbench_results::Renderer;

use crate::protocol::Renderers;
use crate::runner::{ADAPTER_VARIABLE, Job, Launcher, named_adapter, probe};
use crate::workload::{Selection, Workload};

pub(super) const DEFAULT_TIMEOUT_S: u64 = 120;
const MAX_LABEL_CHARS: usize = 64;

#[derive(clap::Args)]
pub(super) struct MeasuringArgs {
    #[command(flatten)]
    pub selection: Selection,
    /// Runs of each scene, method and profile [default: 15, and more for up to a minute in all if a ratio's interval is
    /// wide]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    pub runs: Option<u32>,
    /// The random seed of the crack patterns and of the order of runs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Measure this many seeds, from --seed up, each with its own runs. The worst seed decides the verdict
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// The renderer of the timed frames
    #[arg(long, value_enum, default_value_t = RendererChoice::Auto)]
    renderer: RendererChoice,
    /// This machine's name in reports [default: its processor's]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    pub label: Option<String>,
    /// A new or empty folder for the results [default: a new one in reports/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Stop if a mesh or a run takes this long to load, or a frame takes this long. Compiling shaders does not count
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_S, value_parser = value_parser!(u64).range(2..=86_400))]
    timeout: u64,
    /// Leave the rendered stills out of the report
    #[arg(long)]
    pub no_stills: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum RendererChoice {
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
            format!("--seeds {seeds}: counting up from {seed} passes the largest seed\n  help: lower --seed")
        })?;
        Ok((seed..=last).collect())
    }

    /// Refuses the options that only a timed run can follow.
    pub(super) fn check_for_counting(&self) -> Result<()> {
        ensure!(
            self.runs.is_none(),
            "--runs: instruction counts are repeatable, so one run is enough\n  help: leave it out"
        );
        ensure!(
            [RendererChoice::Auto, RendererChoice::None].contains(&self.renderer),
            "--renderer: instructions are counted with renderer none\n  help: leave it out, or use the timed gate"
        );
        Ok(())
    }

    /// Builds the job, and probes the machine's renderers if it needs one. `runs` is the default for `--runs`.
    pub(super) fn job(&self, workload: Workload, runs: u32, launcher: &Launcher) -> Result<Job> {
        let plain = Job::plain(workload, self.runs.unwrap_or(runs), self.seed, Renderer::None);
        let mut job = Job { label: self.label.clone(), ..plain };
        job.check_size()?;
        if self.renderer != RendererChoice::None || !self.no_stills {
            let found = probe(launcher)?;
            job.renderer = self.renderer.choose(&found)?;
            job.stills_renderer = found.available.first().copied().filter(|_| !self.no_stills).unwrap_or_default();
            let fell_back = self.renderer == RendererChoice::Auto && job.renderer == Renderer::None;
            job.why_no_gpu = found.why_no_gpu.filter(|_| fell_back);
        }
        Ok(job)
    }
}

impl RendererChoice {
    pub(super) fn choose(self, found: &Renderers) -> Result<Renderer> {
        let has = |renderer| found.available.contains(&renderer);
        Ok(match self {
            Self::Auto | Self::Gpu if has(Renderer::Gpu) => Renderer::Gpu,
            Self::Software if has(Renderer::Software) => Renderer::Software,
            // The user has named a software adapter, and only adapters of that name are available.
            Self::Auto if has(Renderer::Software) && named_adapter().is_some() => Renderer::Software,
            Self::Auto | Self::None => Renderer::None,
            Self::Gpu => bail!(
                "--renderer gpu: no hardware adapter was found{}\n  \
                 help: install the GPU's driver, or use --renderer none; `shatterbench list` shows the adapters",
                found.why_no_gpu.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
            ),
            Self::Software => bail!(
                "--renderer software: no software rasteriser was found{}\n  \
                 help: install lavapipe (Debian: mesa-vulkan-drivers), or use --renderer none",
                named_adapter()
                    .map(|name| format!(" with {ADAPTER_VARIABLE}, {name:?}, in its name"))
                    .unwrap_or_default()
            ),
        })
    }
}

/// Returns the best renderer that draws pictures. `asker` is the command or option that needs it, for the error.
pub(super) fn drawing_renderer(launcher: &Launcher, asker: &str) -> Result<Renderer> {
    probe(launcher)?.available.into_iter().find(|renderer| *renderer != Renderer::None).with_context(|| {
        format!(
            "{asker}: no graphics adapter was found, and a clip has to be drawn\n  \
             help: install the GPU's driver, or a software rasteriser such as lavapipe (Debian: mesa-vulkan-drivers)"
        )
    })
}
