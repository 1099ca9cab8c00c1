//! The scene that `--mesh` stands for: the window test, with the user's asset in place of the pane of glass.
//!
//! Everything scales with the asset, so that a ring and a pillar are framed and struck alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use shatterbench_assets::{Asset, LoadOptions, Model};
use shatterbench_fracture::{DVec3, Solid};
use shatterbench_scene::{DEFAULT_MATERIAL, Material, Materials, SIZES, Source, usable_name_from};

use crate::catalog;
use crate::solid_flags::SolidFlags;

/// The diagonal of the glass in the scene `window`.
const WINDOW_DIAGONAL_M: f64 = 2.5;
/// The speed of the ball in the scene `window`, in m/s.
const WINDOW_SPEED: f64 = 50.0;
/// The ball's radius and mass, as a share of the target's diagonal and mass. The share is that of the scene `window`.
const BALL_SHARE: f64 = 0.04;
/// The least ratio of the ball's energy to the energy that breaks the asset, so that a piece that moves away from the
/// ball breaks too.
const ENERGY_MARGIN: f64 = 20.0;
/// The ball's lowest speed, in m/s. A slower ball would not arrive before the asset's pieces had fallen.
const LEAST_SPEED: f64 = 1.0;
/// The ball's flight time. It is about that of a rocket or a thrown object, in which a game can predict the hit.
const FLIGHT_S: f64 = 0.2;
/// The distance from the origin, in diagonals, beyond which a mesh is recentred as it is read, before the engine's
/// `f32` rounds it.
const FAR_DIAGONALS: f64 = 100.0;
/// The range of an asset's diagonal, in metres, that the limits of a scene leave room for.
const DIAGONALS: std::ops::RangeInclusive<f64> = 0.004..=200.0;

/// An asset to run with no scene file.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
pub(crate) struct MeshOptions {
    /// A glTF, GLB, FBX, OBJ or STL file to use instead of a scene. It is put on the ground and shot twice
    #[arg(long, value_name = "FILE")]
    pub mesh: Option<PathBuf>,
    /// What the mesh is made of [default: concrete]
    #[arg(long, value_name = "NAME", requires = "mesh")]
    pub material: Option<String>,
    /// Metres in one of the mesh's units [default: 1, or 0.001 if the mesh looks to be in millimetres]
    #[arg(long, value_name = "METRES", requires = "mesh", value_parser = crate::flag_values::positive)]
    scale: Option<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub solid: SolidFlags,
    /// A pre-fractured version of the mesh, with a node for each piece, for the prefab method to swap in
    #[arg(long, value_name = "FILE", requires = "mesh")]
    pub prefab_mesh: Option<PathBuf>,
}

/// The ball of both shots.
struct ScaledBall {
    radius_m: f64,
    mass_kg: f64,
    speed: f64,
}

impl ScaledBall {
    fn for_asset(diagonal_m: f64, asset_kg: f64) -> Self {
        let share_kg = BALL_SHARE * asset_kg;
        let mass_kg = share_kg.clamp(0.0001, 100_000.0);
        // The speed grows with the square root of the size, because so does the time to fall through that size. A ball
        // whose mass was clamped upwards is slowed, or it would fling the pieces out of the second ball's reach.
        let speed = WINDOW_SPEED * (diagonal_m / WINDOW_DIAGONAL_M).sqrt() * (share_kg / mass_kg).min(1.0);
        Self { radius_m: (BALL_SHARE * diagonal_m).clamp(0.0005, 10.0), mass_kg, speed: speed.max(LEAST_SPEED) }
    }

    /// Returns the ball's keys for a `[[shot]]`.
    fn keys(&self) -> String {
        format!("speed = {:?}\nmass = {:?}\nradius = {:?}", self.speed, self.mass_kg, self.radius_m)
    }

    /// Returns the keys of `[material]` that let the ball break every material, since `--set` may choose another.
    fn thresholds(&self) -> String {
        let (materials, energy_j) =
            (Materials::default(), self.mass_kg * self.speed * self.speed / 2.0 / ENERGY_MARGIN);
        let threshold = |material: Material| {
            format!("{}.break_energy_j = {:?}\n", material.name, material.break_energy_j.min(energy_j))
        };
        materials.names().filter_map(|name| materials.get(name)).map(threshold).collect()
    }
}

impl MeshOptions {
    /// Generates the scene, if a mesh was given. Whatever had to be guessed is added to `warnings`.
    pub(crate) fn scene(&self, warnings: &mut Vec<String>) -> Result<Option<Source>> {
        let Some(path) = &self.mesh else { return Ok(None) };
        let material = catalog::material(&Materials::default(), self.material.as_deref().unwrap_or(DEFAULT_MATERIAL))?;
        let Asset { model, solid, .. } = Asset::load(path, self.solid.choices())?;
        let scale = self.scale_of(path, &model, &solid, warnings)?;
        let size = solid.bounds().diagonal() * scale;
        let bounds = solid.bounds();
        let foot = bounds.centre().with_y(bounds.min.y);
        let is_far = foot.length() * scale > (FAR_DIAGONALS * size).min(*SIZES.end());
        let position = -foot * scale;
        let facing = broad_side(&solid);
        let target = target_on(&solid, facing) * scale + position;
        let middle = DVec3::Y * bounds.size().y * scale / 2.0;
        let aside = DVec3::Y.cross(facing).normalize();
        let camera = middle + (facing + aside * 0.45 + DVec3::Y * 0.35).normalize() * size * 1.4;

        let ball = ScaledBall::for_asset(size, solid.volume() * scale.powi(3) * material.density_kg_m3);
        let range = (ball.speed * FLIGHT_S).max(size);
        let first_from = target + facing * range;
        let second_from = middle + (facing + DVec3::Y).normalize() * range;
        let (ground, min_size) = (45.0 * size, (0.02 * size).max(0.001));

        let folder = path.parent().unwrap_or(Path::new(""));
        let mut asset_keys = format!("mesh = {}\nscale = {scale:?}\n", quoted_path(path, folder)?);
        let LoadOptions { node, thickness, hollow } = self.solid.choices();
        for (key, length) in [("thickness", thickness), ("hollow", hollow)] {
            asset_keys.extend(length.map(|length| format!("{key} = {length:?}\n")));
        }
        if let Some(node) = node {
            asset_keys += &format!("node = {}\n", quoted(node)?);
        }
        let (key, point) = if is_far { ("origin", foot) } else { ("position", position) };
        asset_keys += &format!("{key} = {:?}\n", point.to_array());
        if let Some(pieces) = &self.prefab_mesh {
            asset_keys += &format!("prefab_mesh = {}\n", quoted_path(pieces, folder)?);
        }
        let [target, middle, camera, first_from, second_from] =
            [target, middle, camera, first_from, second_from].map(|point| point.to_array());
        let (ball, thresholds, material) = (ball.keys(), ball.thresholds(), material.name);
        let text = format!(
            r#"format = 1
description = "One asset, shot twice"
duration_s = 3.0
camera = {{ position = {camera:?}, look_at = {middle:?} }}
fracture = {{ min_size = {min_size:?} }}
expect = {{ min_breaks = 1 }}

[material]
{thresholds}floor.colour = [0.5, 0.53, 0.56]

[[object]]
name = "ground"
box = [{ground:?}, {size:?}, {ground:?}]
position = [0.0, {:?}, 0.0]
material = "floor"

[[object]]
name = "asset"
{asset_keys}material = "{material}"
breakable = true

[[shot]]
time_s = 0.3
from = {first_from:?}
at = {target:?}
{ball}

[[shot]]
time_s = 1.0
from = {second_from:?}
at = {{ piece = "largest", of = "asset" }}
{ball}
"#,
            -size / 2.0
        );
        let name = usable_name_from(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Some(Source::generated(format!("the scene for {}", path.display()), name, text, folder.into())))
    }

    /// Returns the metres in one of the mesh's units.
    fn scale_of(&self, path: &Path, model: &Model, solid: &Solid, warnings: &mut Vec<String>) -> Result<f64> {
        let scale = self.scale.unwrap_or_else(|| model.likely_unit_m());
        if self.scale.is_none() && scale != 1.0 {
            let length = solid.bounds().size().max_element();
            warnings.push(format!(
                "{}: it is {length:.0} units long, so they are taken as millimetres; --scale sets another unit",
                path.display()
            ));
        }
        let size = solid.bounds().diagonal() * scale;
        ensure!(
            DIAGONALS.contains(&size),
            "{}: it is {size:.2e} m across, and --mesh frames {} to {} m\n  help: set --scale to the metres in one of its units",
            path.display(),
            DIAGONALS.start(),
            DIAGONALS.end()
        );

        Ok(scale)
    }
}

/// Returns the path as a TOML string, relative to `folder` if it lies in that folder.
fn quoted_path(path: &Path, folder: &Path) -> Result<String> {
    let path = match path.strip_prefix(folder) {
        Ok(relative) => relative.into(),
        Err(_) => std::path::absolute(path)?,
    };
    let text = path
        .to_str()
        .with_context(|| format!("{}: the name is not Unicode\n  help: rename the file", path.display()))?;
    quoted(text)
}

pub(crate) fn quoted(text: &str) -> Result<String> {
    // JSON's escapes are all TOML's too.
    Ok(serde_json::to_string(text)?)
}

/// Returns the direction to shoot from: the front, unless the asset shows far more area from the side or from above.
fn broad_side(solid: &Solid) -> DVec3 {
    let shown: DVec3 = solid.triangles().map(|[a, b, c]| (b - a).cross(c - a).abs()).sum();
    let ways = [DVec3::new(1.0, 0.1, 0.0), DVec3::new(0.0, 1.0, 0.7), DVec3::new(0.0, 0.1, 1.0)];
    ways[(shown * DVec3::new(0.8, 0.5, 1.0)).max_position()].normalize()
}

/// Returns the point to aim at: the middle of the facing triangle that is nearest to the line through the centroid.
/// A shot straight at the centroid could pass through a hole in the mesh.
fn target_on(solid: &Solid, facing: DVec3) -> DVec3 {
    let centroid = solid.centroid();
    let is_facing = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(facing) > 0.3;
    let middles = solid.triangles().filter(is_facing).map(|corners| corners.iter().sum::<DVec3>() / 3.0);
    let off_line = |point: &DVec3| (point - centroid).reject_from_normalized(facing).length_squared();
    middles.min_by(|a, b| off_line(a).total_cmp(&off_line(b))).unwrap_or(centroid)
}
