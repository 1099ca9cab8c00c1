mod timing;

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use shatterbench_report::clip::PlaybackRate;
use shatterbench_results::{Renderer, replace_file};
use shatterbench_scene::FRAMES_PER_SECOND;

use super::measuring::drawing_renderer;
use crate::catalog::Catalog;
use crate::console;
use crate::loading;
use crate::mesh_scene::MeshOptions;
use crate::protocol::Assignment;
use crate::runner::{self, Filming, Launcher, interrupt};
use crate::workload::{Selection, Workload};
use timing::Timing;

/// The profile that sets the quality of a clip's picture. Nothing is timed under it.
const DRAWING_PROFILE: &str = "high-spec";
const DEFAULT_SIZE: [u32; 2] = [640, 360];
const SIDES: RangeInclusive<u32> = 16..=4096;
const SLOWDOWNS: RangeInclusive<f64> = 1.0..=100.0;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench record window --method voronoi --out voronoi.gif --slow 4 --from 0.4 --to 1.6"
)]
pub(super) struct Args {
    /// The scene: a built-in name or a TOML file [default: window]
    #[arg(conflicts_with = "mesh")]
    scene: Option<PathBuf>,
    /// The GIF file to write
    #[arg(long, value_name = "FILE.gif")]
    out: PathBuf,
    /// The method to show; repeat to show several side by side, with captions [default: the scene's methods]
    #[arg(long = "method", value_name = "METHOD")]
    methods: Vec<String>,
    #[command(flatten)]
    asset: MeshOptions,
    /// Override a scene's key (camera.position=[0,1.5,3]) or a graphics setting (profile.shadows=false); repeat for
    /// more
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// The random seed of the crack patterns
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The size of each method's picture, in pixels [default: 640x360]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Play this many times slower, from 1 to 100
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = slowdown)]
    slow: f64,
    /// The GIF's highest frame rate. A lower one makes a smaller file
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=50))]
    fps: u32,
    /// Start at this time of the scene
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    from: f64,
    /// End at this time of the scene [default: its end]
    #[arg(long, value_name = "SECONDS", value_parser = super::positive)]
    to: Option<f64>,
    /// Show each frame for as long as it took in this result folder, as a 60 Hz display would
    #[arg(long, value_name = "RESULTS")]
    timing: Option<PathBuf>,
    /// The profile to take the times from, if the folder of --timing has several
    #[arg(long, value_name = "NAME", requires = "timing")]
    profile: Option<String>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Stop if the scene takes this long to load, or to finish one frame
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = value_parser!(u64).range(2..=86_400))]
    timeout: u64,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("write a width and a height from {} to {}, as in 640x360", SIDES.start(), SIDES.end()))
}

fn slowdown(text: &str) -> Result<f64, String> {
    let factor = text.trim().parse().ok().filter(|factor| SLOWDOWNS.contains(factor));
    factor.ok_or(format!(
        "write a number from {} to {}; 4 is a quarter of the speed",
        SLOWDOWNS.start(),
        SLOWDOWNS.end()
    ))
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<()> {
    check_destination(&args.out, args.force)?;
    loading::limit_to(Duration::from_secs(args.timeout));
    let workload = args.selection().resolve(catalog)?;
    let (takes, frames) = (args.takes(&workload), args.frames(&workload)?);
    let timing =
        args.timing.as_deref().map(|folder| Timing::read(folder, args.profile.as_deref(), &takes)).transpose()?;
    let timelines_ms = timing.as_ref().map_or(vec![Vec::new(); takes.len()], |timing| timing.timelines_ms.clone());
    let rate = PlaybackRate { slow: args.slow, max_fps: args.fps };
    let filming = Filming::plan(takes, &timelines_ms, frames, rate)?;

    interrupt::watch();
    let launcher = Launcher::new(runner::this_executable()?, Duration::from_secs(args.timeout));
    let renderer = drawing_renderer(&launcher, "record")?;

    console::warn(workload.warnings.iter().chain(timing.iter().flat_map(|timing| &timing.warnings)));
    console::note(format_args!("Recording {} with renderer {renderer}.", workload.scenes[0].name));

    let speed = (args.slow > 1.0).then(|| format!("{} times slower", args.slow));
    let notes: Vec<String> = speed.into_iter().chain(timing.map(|timing| timing.source)).collect();
    let filmed = filming.make(&launcher, renderer, &notes.join("; "))?;
    // Another program may have made the file in the meantime.
    replace_file(&check_destination(&args.out, args.force)?, &filmed.gif)?;
    let facts = format!("{:.2} s, {} kB", filming.schedule.seconds(), filmed.gif.len().div_ceil(1000));
    let lines = [vec![facts], notes, vec![format!("drawn by {}", filmed.drawn_by)]];
    console::result(format_args!("{}: {}", args.out.display(), lines.concat().join("; ")))
}

impl Args {
    fn selection(&self) -> Selection {
        let resolution = |size: [u32; 2]| format!("profile.resolution={size:?}");
        let overrides = [resolution(DEFAULT_SIZE)].into_iter().chain(self.overrides.clone());
        Selection {
            scenes: self
                .scene
                .clone()
                .or_else(|| self.asset.mesh.is_none().then(|| "window".into()))
                .into_iter()
                .collect(),
            asset: self.asset.clone(),
            methods: self.methods.clone(),
            profiles: vec![DRAWING_PROFILE.into()],
            overrides: overrides.chain(self.size.map(resolution)).collect(),
        }
    }

    /// Returns an assignment for each method, with no renderer yet.
    fn takes(&self, workload: &Workload) -> Vec<Assignment> {
        let take = |method: String| Assignment {
            places: Default::default(),
            scene: workload.scenes[0].clone(),
            profile: workload.profiles[0].clone(),
            method,
            renderer: Renderer::None,
            seed: self.seed,
            core: None,
            folder: workload.folders.values().next().cloned().unwrap_or_default(),
        };
        workload.cases().map(|(case, _)| take(case.method)).collect()
    }

    fn frames(&self, workload: &Workload) -> Result<Range<u32>> {
        let all = workload.cases().next().map_or(0.0, |(_, frames)| frames as f64);
        let frame_at = |time_s: f64| (time_s * FRAMES_PER_SECOND).round();
        let (first, end) = (frame_at(self.from), self.to.map_or(all, frame_at));
        let duration_s = console::significant(all / FRAMES_PER_SECOND);
        ensure!(
            self.from >= 0.0 && first < end && end <= all,
            "--from {} --to {}: this is not a range of time within the scene, which lasts {duration_s} s\n  \
             help: give times from 0 to {duration_s}, in order and at least a frame apart; `--set duration_s=` makes it longer",
            self.from,
            self.to.map_or(duration_s.clone(), |to| to.to_string())
        );
        Ok(first as u32..end as u32)
    }
}

/// Checks that the GIF can be written, and returns its absolute path with any link resolved.
fn check_destination(out: &Path, force: bool) -> Result<PathBuf> {
    let refuse = |cause: &str, help: &str| anyhow!("--out {}: {cause}\n  help: {help}", out.display());
    let is_gif = out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"));
    ensure!(is_gif, refuse("record writes a GIF file", "end the name with .gif"));
    let exists = out.symlink_metadata().is_ok();
    ensure!(!exists || out.is_file(), refuse("this is not a file", "choose another name"));
    ensure!(!exists || force, refuse("the file exists", "choose another name, or add --force to replace it"));

    let path = if exists { out.canonicalize()? } else { std::path::absolute(out)? };
    tempfile::tempfile_in(path.parent().context("--out names no file")?).map_err(|error| {
        let cause = format!("its folder cannot be written to: {}", error.kind());
        refuse(&cause, "name a file in a folder that exists and that you may write to")
    })?;
    Ok(path)
}
