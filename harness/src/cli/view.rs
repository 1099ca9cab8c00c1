use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::slice;

use anyhow::{Context, Result};
use clap::ValueEnum;
use shatterbench_replay::{SceneFiles, Setup};
use shatterbench_results::Renderer;
use shatterbench_viewer::{Options, ViewerError, choose_renderer};

use crate::catalog::Catalog;
use crate::console;
use crate::mesh_scene::MeshOptions;
use crate::runner::{ADAPTER_VARIABLE, named_adapter, this_executable};
use crate::workload::{Selection, convert, methods_of, scene_of};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = "Example: shatterbench view window --method voronoi")]
pub(super) struct Args {
    /// The scene: a built-in name or a TOML file [default: window]
    #[arg(conflicts_with = "mesh")]
    scene: Option<PathBuf>,
    #[command(flatten)]
    asset: MeshOptions,
    /// The method to start with [default: the scene's first]
    #[arg(long)]
    method: Option<String>,
    /// The profile: a built-in name or a TOML file
    #[arg(long, default_value = "native")]
    profile: PathBuf,
    /// Override a scene's key (ball.speed=20) or a profile's (profile.msaa=4); repeat for more
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// The random seed of the crack patterns
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The renderer of the window
    #[arg(long, value_enum, default_value_t = WindowRenderer::Auto)]
    renderer: WindowRenderer,
    /// The folder that scenes are saved in. No file in it is overwritten
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum WindowRenderer {
    /// gpu if there is one, else software
    Auto,
    /// A hardware adapter
    Gpu,
    /// A rasteriser on the CPU (lavapipe, WARP)
    Software,
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<ExitCode> {
    let default_scene = args.asset.mesh.is_none().then(|| "window".into());
    let selection = Selection {
        scenes: args.scene.or(default_scene).into_iter().collect(),
        asset: args.asset,
        methods: Vec::new(),
        profiles: vec![args.profile],
        overrides: args.overrides,
    };
    let mut workload = selection.resolve(catalog)?;
    console::warn(&workload.warnings);
    let record = workload.scenes.pop().context("there is no scene")?;
    let folder = workload.folders.remove(&record.name).unwrap_or_default();
    let (scene, profile) = (scene_of(record, folder)?, convert(&workload.profiles[0])?);

    let files = SceneFiles::load(&scene)?;
    let method = catalog.method(&methods_of(&scene, &files, args.method.as_slice(), catalog)?[0])?.clone();
    let mut methods = catalog.methods().to_vec();
    methods.retain(|method| methods_of(&scene, &files, slice::from_ref(&method.name().into()), catalog).is_ok());
    let renderer = choose_renderer(match args.renderer {
        WindowRenderer::Auto => &[Renderer::Gpu, Renderer::Software],
        WindowRenderer::Gpu => &[Renderer::Gpu],
        WindowRenderer::Software => &[Renderer::Software],
    })?;
    let setup = Setup { scene, profile, method, other_methods: catalog.methods().into(), renderer, seed: args.seed };
    match shatterbench_viewer::view(Options { setup, methods, folder: args.out }, |line| console::note(line)) {
        Err(ViewerError::CannotPresent { adapter, able: Some(able) }) if named_adapter().is_none() => {
            console::note(format_args!("{adapter} cannot present to this display, so {able} draws."));
            // A process can create only one event loop, so the second try needs a new process.
            let mut again = Command::new(this_executable()?);
            let status = again.args(std::env::args_os().skip(1)).env(ADAPTER_VARIABLE, able).status()?;
            Ok(ExitCode::from(if status.success() { 0 } else { crate::COULD_NOT_RUN }))
        }
        viewed => Ok(viewed.map(|()| ExitCode::SUCCESS)?),
    }
}
