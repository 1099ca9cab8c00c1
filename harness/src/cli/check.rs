use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shatterbench_assets::{Asset, Choices, is_model};
use shatterbench_fracture::Repair;
use shatterbench_replay::SceneFiles;
use shatterbench_scene::{Kind, kind_of, load_profile, load_scene};

use crate::catalog::{Catalog, PROFILES, SCENES, find_source};
use crate::solid_flags::SolidFlags;
use crate::{console, memory};

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench check shop-front.toml handheld.toml vase.glb")]
pub(super) struct Args {
    /// Scenes and profiles (TOML files or built-in names), and meshes (glTF, GLB, FBX, OBJ or STL)
    #[arg(id = "mesh", value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    solid: SolidFlags,
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<()> {
    let mut faulty = 0;
    for file in &args.files {
        let description =
            if is_model(file) { describe_mesh(file, args.solid.choices()) } else { describe(file, catalog) };
        match description {
            Ok(description) => console::result(format_args!("{}: ok: {description}", file.display()))?,
            Err(error) => {
                faulty += 1;
                console::note(format_args!("error: {error}"));
            }
        }
    }
    ensure!(faulty == 0, "{faulty} of {} failed the check", args.files.len());
    Ok(())
}

fn describe(file: &Path, catalog: &Catalog) -> Result<String> {
    let source = find_source(file, "scene or profile", &[SCENES, PROFILES].concat())?;
    Ok(match kind_of(&source)? {
        Kind::Scene => {
            let scene = load_scene(&source, &[], &catalog.method_names())?;
            let files = SceneFiles::load(&scene)?;
            console::warn(files.warnings.iter().cloned().chain(memory::warning(&scene, &files)));
            let breakable = scene.objects.iter().filter(|object| object.breakable).count();
            let (name, frames, objects, shots) = (&scene.name, scene.frames(), scene.objects.len(), scene.shots.len());
            format!("scene `{name}` (frames: {frames}, objects: {objects}, breakable: {breakable}, shots: {shots})")
        }
        Kind::Profile => {
            let profile = load_profile(&source, &[])?;
            format!(
                "profile `{}` (target: {} FPS, threads here: {})",
                profile.name,
                profile.target_fps,
                profile.threads.on_host()
            )
        }
    })
}

fn describe_mesh(file: &Path, choices: Choices) -> Result<String> {
    let Asset { model, solid, repairs, .. } = Asset::load(file, choices)?;
    console::warn(&model.warnings);
    let state = if repairs.iter().any(Repair::was_open) { "mesh, not closed but mended" } else { "closed mesh" };
    let size = solid.bounds().size().to_array().map(console::significant).join(" x ");
    let units = if model.likely_unit_m() == 1.0 { "" } else { ", likely in millimetres" };
    let triangles = match (model.triangle_count(), solid.triangle_count()) {
        (read, mended) if read == mended => read.to_string(),
        (read, mended) => format!("{read} in the file and {mended} in the solid"),
    };
    let (parts, volume) = (solid.part_count(), console::significant(solid.volume()));
    let materials = model.materials.iter().filter(|material| !material.is_default).count();
    Ok(format!(
        "{state} (triangles: {triangles}, parts: {parts}, materials: {materials}, volume: {volume}, size: {size}{units})"
    ))
}
