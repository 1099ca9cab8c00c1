use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use serde::de::{DeserializeOwned, IntoDeserializer};
use shatterbench_assets::{Asset, BakedPiece, PbrMaterial, write_glb};
use shatterbench_fracture::{Axes, DVec3, FractureError, InsideUvs, Recipe, Solid};
use shatterbench_replay::bevy::color::{ColorToComponents, LinearRgba, Srgba};
use shatterbench_report::warning_text;
use shatterbench_results::Warning;
use shatterbench_scene::{Cutting, DEFAULT_MATERIAL, DEFAULT_PIECES, Finish, Grain, Material, PIECES, PatternName};

use super::measuring::DEFAULT_TIMEOUT_S;
use super::positive;
use crate::catalog::{self, Catalog};
use crate::runner::interrupt;
use crate::solid_flags::SolidFlags;
use crate::{console, loading};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Lengths and points are in the mesh's own units.\n\n\
                  Example: shatterbench bake vase.glb --out vase-broken.glb --pieces 40 --impact 0,0.2,0.1"
)]
pub(super) struct Args {
    /// A glTF, GLB, FBX, OBJ or STL file
    mesh: PathBuf,
    /// The GLB file to write, with a node for each piece
    #[arg(long, value_name = "FILE.glb")]
    out: PathBuf,
    /// How to cut the mesh: voronoi or slice
    #[arg(long, default_value = "voronoi", value_parser = named::<Cutting>)]
    method: Cutting,
    /// The material, which sets the crack pattern and the look of the cut faces
    #[arg(long, value_name = "NAME", default_value = DEFAULT_MATERIAL)]
    material: String,
    /// A scene file that defines the material, if it is not built in
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// The number of pieces. Pieces that fall apart into islands can up to double it [default: the material's, else 15]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(*PIECES.start())..=i64::from(*PIECES.end())))]
    pieces: Option<u32>,
    /// The point where the mesh is hit [default: none, so the pieces are spread through the whole volume]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    impact: Option<DVec3>,
    /// Break off only what lies within this distance of --impact, and keep the rest as one more node
    #[arg(long, value_name = "LENGTH", requires = "impact", value_parser = positive)]
    radius: Option<f64>,
    /// The crack pattern: even, crowded, radial, disc, chunks or splinters [default: the material's]
    #[arg(long, value_parser = named::<PatternName>)]
    pattern: Option<PatternName>,
    /// The axis that splinters lie along [default: the longest side]
    #[arg(long, value_name = "AXIS", value_parser = named::<Grain>)]
    grain: Option<Grain>,
    /// The axes that cuts may face along. With xy, every cut runs straight through the mesh along z
    #[arg(long, default_value = "xyz")]
    axes: Axes,
    #[command(flatten)]
    solid: SolidFlags,
    /// Metres in one of the mesh's units, which scales a material's sites and UVs [default: 1, or 0.001 if the mesh
    /// looks to be in millimetres]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    scale: Option<f64>,
    /// The random seed of the crack pattern
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop if a mesh takes this long to mend and hollow
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_S, value_parser = clap::value_parser!(u64).range(2..=86_400))]
    timeout: u64,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Parses a choice by the same name that a scene file uses for it.
fn named<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    T::deserialize(text.into_deserializer())
        .map_err(|error: serde::de::value::Error| error.to_string().replace("variant", "choice"))
}

fn point(text: &str) -> Result<DVec3, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
    point
        .filter(|point| point.is_finite())
        .ok_or("write three numbers with commas between them, as in 0,1.5,-0.2".into())
}

pub(super) fn execute(args: Args, catalog: &Catalog) -> Result<()> {
    check_destination(&args.mesh, &args.out)?;
    let scene = args.scene.as_ref().map(|scene| catalog.scene(scene, &[])).transpose()?;
    let (materials, folder) = scene.map(|scene| (scene.materials, scene.folder)).unwrap_or_default();
    let material = catalog::material(&materials, &args.material)?;
    loading::limit_to(Duration::from_secs(args.timeout));
    let Asset { mut model, solid, .. } = Asset::load(&args.mesh, args.solid.choices())?;
    console::warn(&model.warnings);
    let routine = Warning::RoutineRepairs { files: vec![args.mesh.display().to_string()], meshes: 1 };
    console::warn((!model.routine_repairs.is_empty()).then(|| warning_text(&routine)));
    let unit_m = args.scale.unwrap_or_else(|| model.likely_unit_m());
    if args.scale.is_none() && unit_m != 1.0 {
        console::warn([format!(
            "{}: its units look like millimetres. The pieces keep them, though glTF means metres, so give both files one scale",
            args.mesh.display()
        )]);
    }
    let recipe = args.recipe(&material, unit_m, &solid)?;

    let start = Instant::now();
    let broken = match args.method {
        Cutting::Voronoi => solid.voronoi(&recipe),
        Cutting::Slice => solid.slice(&recipe),
    };
    let broken = broken.map_err(|error| {
        let help = match error {
            FractureError::VolumeChanged(_) => {
                "mend the places that `shatterbench check` names, or use a smaller --thickness"
            }
            FractureError::Position(..) => "give --impact a point on the mesh",
            _ if args.radius.is_some() => "use a larger --radius, or fewer --pieces",
            _ => "ask for fewer --pieces",
        };
        anyhow!("{}: {error}\n  help: {help}", args.mesh.display())
    })?;
    let uvs = InsideUvs { scale: material.inside_uvs.scale * unit_m, ..material.inside_uvs };
    let digits = broken.pieces.len().to_string().len().max(3);
    let loose = broken.pieces.iter().zip(1..).map(|(piece, number)| (format!("piece_{number:0digits$}"), piece));
    let solids: Vec<(String, &Solid)> = loose.chain(broken.rest.iter().map(|rest| ("rest".into(), rest))).collect();
    let bake = |(name, solid): &(String, &Solid)| BakedPiece {
        name: name.clone(),
        origin: solid.centroid(),
        surfaces: solid.surfaces_with(uvs),
    };
    let pieces: Vec<BakedPiece> = solids.iter().map(bake).collect();
    let fracture_ms = start.elapsed().as_secs_f64() * 1000.0;

    for pbr in model.materials.iter_mut().filter(|pbr| pbr.is_default) {
        *pbr = plain_material(material.name.clone(), material.outside);
    }
    let mut inside = plain_material(format!("{} inside", material.name), material.inside);
    inside.base_colour_texture =
        material.inside_texture.map(|path| model.add_texture(folder.join(path))).transpose()?;
    // Ctrl-C is deferred from here on, because it would otherwise leave half a file.
    interrupt::watch();
    write_glb(&args.out, &model, &pieces, &inside)?;

    let volume: f64 = solids.iter().map(|(_, solid)| solid.volume()).sum();
    let (count, islands, has_rest) = (pieces.len(), broken.islands, broken.rest.is_some());
    console::result(match args.format {
        Format::Json => serde_json::json!({
            "pieces": count, "islands": islands, "rest": has_rest,
            "volume": volume, "source_volume": solid.volume(), "fracture_ms": fracture_ms,
        })
        .to_string(),
        Format::Text => {
            let extras =
                [(islands > 0).then(|| format!(" + islands: {islands}")), has_rest.then(|| " + the rest".into())];
            let extras: String = extras.into_iter().flatten().collect();
            let made_of =
                if extras.is_empty() { extras } else { format!(" ({}{extras})", broken.pieces.len() - islands) };
            let volume = console::significant(volume);
            format!(
                "{}: {count} pieces{made_of}, volume {volume}, fractured in {fracture_ms:.2} ms",
                args.out.display()
            )
        }
    })
}

impl Args {
    fn recipe(&self, material: &Material, unit_m: f64, solid: &Solid) -> Result<Recipe> {
        let authored = material.sites.as_ref().filter(|_| self.pattern.is_none());
        ensure!(
            authored.is_none() || self.pieces.is_none(),
            "--pieces: the material `{}` lists its sites, which set the count\n  help: leave --pieces out, or add --pattern",
            material.name
        );
        let pieces = self.pieces.or(authored.map(|sites| sites.count())).or(material.pieces).unwrap_or(DEFAULT_PIECES);
        let mut recipe = Recipe::new(pieces as usize, self.seed);
        let named = self.pattern.unwrap_or(material.pattern);
        recipe.pattern = authored.map_or_else(|| named.pattern(self.grain), |sites| sites.pattern(unit_m));
        (recipe.hit, recipe.radius, recipe.axes) = (self.impact, self.radius, self.axes);

        let bounds = solid.bounds();
        if self.impact.is_some_and(|hit| hit.distance(hit.clamp(bounds.min, bounds.max)) > bounds.diagonal() / 2.0) {
            let [min, max] =
                [bounds.min, bounds.max].map(|corner| corner.to_array().map(console::significant).join(","));
            console::warn([format!(
                "--impact is far from the mesh, which spans {min} to {max}; its nearest point is struck"
            )]);
        }
        if self.impact.is_none()
            && self.pattern.is_some_and(|name| ![PatternName::Even, PatternName::Splinters].contains(&name))
        {
            console::warn([format!("the pattern `{named}` needs --impact; without it the sites spread evenly")]);
        }
        if self.grain.is_some() && named != PatternName::Splinters {
            console::warn(["--grain does nothing without `--pattern splinters` or `--material wood`"]);
        }
        if self.method == Cutting::Slice && self.pattern.is_some_and(|name| name != PatternName::Splinters) {
            console::warn(["--method slice ignores --pattern, except for the grain of `splinters`"]);
        }
        Ok(recipe)
    }
}

fn check_destination(mesh: &Path, out: &Path) -> Result<()> {
    let is_glb = out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"));
    ensure!(is_glb, "--out {}: bake writes a GLB file\n  help: end the name with .glb", out.display());
    let is_source = out.canonicalize().is_ok_and(|out| mesh.canonicalize().is_ok_and(|mesh| mesh == out));
    ensure!(
        !is_source,
        "--out {}: this is the mesh itself, which would be lost\n  help: choose another name",
        out.display()
    );
    Ok(())
}

fn plain_material(name: String, finish: Finish) -> PbrMaterial {
    PbrMaterial::plain(name, LinearRgba::from(Srgba::from_f32_array(finish.colour)).to_f32_array(), finish.roughness)
}
