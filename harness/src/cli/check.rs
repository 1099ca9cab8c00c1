use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use shatterbench_assets::{Asset, LoadOptions, is_model};
use shatterbench_fracture::Repair;
use shatterbench_replay::{SceneFiles, unheld_warning};
use shatterbench_report::printable;
use shatterbench_results::MeshRecord;
use shatterbench_scene::{Kind, kind_of, load_profile, load_scene};

use super::measuring::DEFAULT_TIMEOUT_S;
use crate::catalog::{Catalog, PROFILES, SCENES, find_source};
use crate::solid_flags::SolidFlags;
use crate::{console, loading, memory};

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench check shop-front.toml handheld.toml vase.glb")]
pub(super) struct Args {
    /// Scenes and profiles (TOML files or built-in names), and meshes (glTF, GLB, FBX, OBJ or STL)
    #[arg(id = "mesh", value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    solid: SolidFlags,
    /// Stop if a mesh takes this long to mend and hollow
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_S, value_parser = clap::value_parser!(u64).range(2..=86_400))]
    timeout: u64,
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<()> {
    loading::limit_to(Duration::from_secs(args.timeout));
    let mut faulty = 0;
    for file in &args.files {
        let description =
            if is_model(file) { describe_mesh(file, args.solid.choices()) } else { describe(file, catalog) };
        match description {
            Ok(description) => console::result(format_args!("{}: ok: {description}", file.display()))?,
            Err(error) if loading::was_stopped() => return Err(error),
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
            let foreseen = unheld_warning(&scene, &files).into_iter().chain(memory::warning(&scene, &files));
            console::warn(scene.warnings.iter().chain(&files.warnings).cloned().chain(foreseen));
            list_repairs(MeshRecord::repairs_lines(&files.sizes).into_iter());
            let breakable = scene.objects.iter().filter(|object| object.breakable).count();
            let (name, frames, objects, shots) =
                (&scene.name, scene.frames(), scene.objects.len(), scene.count_rounds());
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

fn describe_mesh(file: &Path, choices: LoadOptions) -> Result<String> {
    let Asset { model, solid, repairs, .. } = Asset::load(file, choices)?;
    console::warn(&model.warnings);
    list_repairs(model.routine_repairs.iter().map(|repair| format!("{}: {repair}", file.display())));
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

fn list_repairs(lines: impl Iterator<Item = String>) {
    lines.for_each(|line| console::note(format_args!("mended: {}", printable(&line))));
}
