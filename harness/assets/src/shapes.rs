//! The meshes of the built-in scenes, made from a few numbers.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, dvec2};
use sha2::{Digest, Sha256};
use shatterbench_fracture::Surface;

use crate::error::AssetError;
use crate::model::{Model, Node};
use crate::pbr::PbrMaterial;

/// The prefix that marks a path as the name of a built-in mesh.
const PREFIX: &str = "built-in:";

fn name_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(PREFIX)
}

/// Returns whether a path stands for a built-in mesh, as `built-in:vase` does, and not for a file.
pub fn is_built_in(path: &Path) -> bool {
    name_in(path).is_some()
}

/// Returns where a mesh is read from, if its path is relative to a folder. A built-in name stays as it is.
pub fn resolve_mesh_path(folder: &Path, mesh: &Path) -> PathBuf {
    if is_built_in(mesh) { mesh.into() } else { folder.join(mesh) }
}

/// Builds the built-in mesh that `path` names. Returns `None` for the path of a file.
pub(crate) fn read(path: &Path) -> Option<Result<Model, AssetError>> {
    let name = name_in(path)?;
    let Some(surface) = named(name) else {
        return Some(Err(AssetError::new(
            path.display(),
            "there is no such built-in mesh",
            "use `vase`, `plate` or `bracket`",
        )));
    };
    let coordinates: Vec<u8> =
        surface.positions.iter().flat_map(DVec3::to_array).flat_map(|value| (value as f32).to_le_bytes()).collect();
    Some(Ok(Model {
        nodes: vec![Node { name: name.into(), surfaces: vec![surface] }],
        materials: vec![PbrMaterial::default_grey(name)],
        sha256: format!("{:x}", Sha256::digest(coordinates)),
        has_units: true,
        file: path.display().to_string(),
        ..Model::default()
    }))
}

/// Returns the built-in mesh of this name, in metres and standing on the origin.
fn named(name: &str) -> Option<Surface> {
    match name {
        "vase" => {
            let radius = |share: f64| 0.085 + 0.06 * (5.6 * share - 0.3).sin() * (1.0 - 0.45 * share);
            let wall = |inset: f64| {
                (0..=16)
                    .map(move |step| f64::from(step) / 16.0)
                    .map(move |share| dvec2(radius(share) - inset, inset * (1.0 - share) + 0.45 * share))
            };
            Some(revolved(
                [DVec2::ZERO]
                    .into_iter()
                    .chain(wall(0.0))
                    .chain(wall(0.008).rev())
                    .chain([dvec2(0.0, 0.008)])
                    .collect(),
                32,
            ))
        }
        "plate" => {
            let profile = [(0.0, 0.0), (0.08, 0.0), (0.13, 0.015), (0.13, 0.022), (0.08, 0.007), (0.0, 0.007)];
            Some(revolved(profile.map(DVec2::from).into(), 24))
        }
        "bracket" => Some(of_blocks(
            &["###...###", "#.#...#.#", "###...###", "##.....##", "#########", "#.##.##.#", "#########"],
            0.12,
            0.25,
        )),
        _ => None,
    }
}

/// Revolves a profile of radii and heights about Y, with smooth normals. The profile starts and ends on the axis.
fn revolved(profile: Vec<DVec2>, sides: u32) -> Surface {
    let mut surface = Surface::new(Vec::new(), Vec::new());
    let count = profile.len() as u32;
    for side in 0..=sides {
        // The two rows of vertices at the seam have the same positions, and their own UVs.
        let round = DVec2::from_angle(TAU * f64::from(side % sides) / f64::from(sides));
        let place = |at: DVec2| DVec3::new(at.x * round.x, at.y, at.x * round.y) + 0.0;
        for (step, &at) in profile.iter().enumerate() {
            let along = profile[(step + 1).min(profile.len() - 1)] - profile[step.saturating_sub(1)];
            surface.positions.push(place(at));
            surface.normals.push(place(-along.perp().normalize()).as_vec3());
            surface.uvs.push(glam::vec2(side as f32 / sides as f32, step as f32 / (count - 1) as f32));
        }
    }
    for (side, step) in (0..sides).flat_map(|side| (0..count - 1).map(move |step| (side, step))) {
        let (a, d) = (side * count + step, (side + 1) * count + step);
        // At the axis, one triangle of the quad has no area.
        surface.triangles.extend((step + 2 < count).then_some([a, a + 1, d + 1]));
        surface.triangles.extend((step > 0).then_some([a, d + 1, d]));
    }
    surface
}

/// Returns the surface of a grid with a block for each `#`, and the first row on top.
fn of_blocks(rows: &[&str], side: f64, depth: f64) -> Surface {
    let is_filled = |at: DVec3| {
        let row = rows.iter().rev().nth(at.y as usize).filter(|_| at.min_element() >= 0.0 && at.z == 0.0);
        row.and_then(|row| row.as_bytes().get(at.x as usize)) == Some(&b'#')
    };
    let blocks = (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| DVec3::new(x as f64, y as f64, 0.0)));
    let (size, corner) = (DVec3::new(side, side, depth), DVec3::new(0.5 - rows[0].len() as f64 / 2.0, 0.5, 0.0));
    let mut surface = Surface::new(Vec::new(), Vec::new());
    for block in blocks.filter(|&block| is_filled(block)) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * if turn < 2 { sign } else { 1.0 });
            if !is_filled(block + out) {
                let first = surface.positions.len() as u32;
                surface
                    .positions
                    .extend([-u - v, u - v, u + v, v - u].map(|to| (corner + block + (out + to) / 2.0) * size));
                surface.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            }
        }
    }
    surface
}
