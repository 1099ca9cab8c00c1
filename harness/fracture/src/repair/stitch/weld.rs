//! Vertex welding: makes one point of the vertices that are at one place.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DVec3, I64Vec3};

use super::edges::Edges;
use super::mesh::{Face, Mesh, NONE};
use crate::math::bounds::Bounds;
use crate::repair::report::Log;
use crate::solid::surface::Surface;

/// The least rounding error of a point, as a share of the mesh's diagonal. Text formats commonly keep six or seven
/// digits.
const ROUNDING: f64 = 1e-6;
/// The most rounding error that is assumed, as a share of the diagonal. Far from the origin an `f32` is coarser than
/// `ROUNDING`, but a real feature can be as small as this.
const WORST_ROUNDING: f64 = 1e-4;
/// The widest seam, as a share of the diagonal. Each side of a seam may have been rounded at several steps of an
/// export.
const SEAM: f64 = 1e-5;

pub(super) fn exactly(mut surfaces: Vec<Surface>, log: &mut Log) -> Mesh {
    let (mut points, mut faces) = (Vec::new(), Vec::new());
    let mut known = HashMap::<[u64; 3], u32, FixedState>::default();
    for (number, surface) in (0..).zip(&mut surfaces) {
        let mut welded = vec![NONE; surface.positions.len()];
        for vertices in std::mem::take(&mut surface.triangles) {
            let corners = vertices.map(|vertex| {
                let (point, position) = (&mut welded[vertex as usize], surface.positions[vertex as usize]);
                if *point == NONE {
                    // Adding zero turns -0 into 0.
                    *point = *known.entry((position + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                        points.push(position);
                        points.len() as u32 - 1
                    });
                }
                *point
            });
            faces.push(Face::new(corners, number, vertices));
        }
    }
    let bounds = Bounds::of(points.iter().copied());
    let (size, reach) = (bounds.diagonal(), bounds.min.abs().max(bounds.max.abs()).length());
    let rounding = (f64::from(f32::EPSILON) * reach).clamp(ROUNDING * size, WORST_ROUNDING * size);
    let mut mesh = Mesh { surfaces, points, faces, rounding, seam: (SEAM * size).max(2.0 * rounding) };
    drop_collapsed(&mut mesh, log);
    mesh
}

/// Welds the ends of open edges that nearly meet. Returns whether any did.
pub(super) fn seams(mesh: &mut Mesh, edges: &Edges, log: &mut Log) -> bool {
    // The points that stay are a seam's width apart, so a grid cell holds few. Each point links to the previous one in
    // its grid cell.
    let mut last_in_cell = HashMap::<I64Vec3, u32, FixedState>::default();
    let mut earlier = vec![NONE; mesh.points.len()];
    let mut targets: Vec<u32> = (0..mesh.points.len() as u32).collect();
    // Grid cells much wider than a seam leave most points only their own grid cell to search.
    let cell = |position: DVec3| (position / (8.0 * mesh.seam)).round().as_i64vec3();
    let mut has_moved = false;
    for point in edges.open_points(mesh) {
        let position = mesh.at(point);
        let (low, high) = (cell(position - mesh.seam), cell(position + mesh.seam));
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z))));
        let before = |&other: &u32| Some(earlier[other as usize]).filter(|&other| other != NONE);
        let nearest = cells
            .flat_map(|cell| std::iter::successors(last_in_cell.get(&cell).copied(), before))
            .map(|other| (mesh.at(other).distance(position), other))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        match nearest {
            Some((gap, other)) if gap <= mesh.seam => {
                (targets[point as usize], has_moved) = (other, true);
                if gap > mesh.rounding {
                    log.seams.add(position, gap);
                }
            }
            _ => earlier[point as usize] = last_in_cell.insert(cell(position), point).unwrap_or(NONE),
        }
    }
    if has_moved {
        for face in &mut mesh.faces {
            face.points = face.points.map(|point| targets[point as usize]);
        }
        drop_collapsed(mesh, log);
    }
    has_moved
}

/// Drops the faces that have two corners at one point. The other two sides of such a face cancel, so no edge opens. A
/// face with three collinear points stays, since its neighbours need it.
pub(super) fn drop_collapsed(mesh: &mut Mesh, log: &mut Log) {
    mesh.faces.retain(|&Face { points: [a, b, c], .. }| {
        let is_collapsed = a == b || b == c || c == a;
        if is_collapsed {
            log.degenerate.add(mesh.points[a as usize], 0.0);
        }
        !is_collapsed
    });
}
