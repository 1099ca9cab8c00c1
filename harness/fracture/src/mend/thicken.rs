//! Makes a solid of a sheet: a front, a back and a wall along each rim.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DMat3, DVec3};

use super::mesh::{Face, Mesh, NONE, area_vector, half_edges, next};
use super::repair::Log;
use super::shells::{Shell, THINNEST};
use super::{MeshError, attributes};

/// The farthest that a point moves, in half thicknesses. A sharper crease than 29 degrees gets thinner
/// rather than a spike.
const MITRE: f64 = 4.0;
/// Keeps a point from sliding along a sheet that is nearly flat there.
const DAMPING: f64 = 0.01;
/// Each step leaves a fiftieth of the error at a right angle.
const STEPS: usize = 6;

/// Thickens the shells that are open. Their faces' twins mean nothing afterwards.
pub(super) fn sheets(mesh: &mut Mesh, shells: &mut [Shell], thickness: f64, log: &mut Log) -> Result<(), MeshError> {
    for shell in shells {
        let rim: Vec<u32> = shell.open_edges(mesh).collect();
        if rim.is_empty() {
            continue;
        }
        if thickness < THINNEST * shell.bounds.diagonal() {
            return Err(MeshError::Thickness { thickness });
        }
        log.thickened.add(mesh.at(mesh.start(rim[0])), shell.area);
        let first_added = mesh.faces.len() as u32;
        let backs = move_apart(mesh, shell, thickness);
        for &face in &shell.faces {
            let front = *mesh.face(face);
            let points = front.points.map(|point| backs[&point]);
            mesh.faces.push(Face { points, twins: [NONE; 3], is_added: true, ..front });
            mesh.flip(mesh.faces.len() as u32 - 1);
        }
        for half_edge in rim {
            add_wall(mesh, half_edge, mesh.ends(half_edge).map(|point| backs[&point]));
        }
        let faces = shell.faces.iter().copied().chain(first_added..mesh.faces.len() as u32).collect();
        *shell = Shell { is_thickened: true, ..Shell::new(mesh, faces) };
    }
    Ok(())
}

/// Moves each point to the front, and returns the new point behind it.
fn move_apart(mesh: &mut Mesh, shell: &Shell, thickness: f64) -> HashMap<u32, u32, FixedState> {
    let mut corners: Vec<(u32, u32)> = half_edges(&shell.faces).map(|corner| (mesh.start(corner), corner)).collect();
    corners.sort_unstable();
    let offsets: Vec<(u32, DVec3)> = corners
        .chunk_by(|a, b| a.0 == b.0)
        .map(|fan| (fan[0].0, offset(mesh, fan.iter().map(|entry| entry.1)) * thickness / 2.0))
        .collect();
    let part = |(point, offset): (u32, DVec3)| {
        let back = mesh.add_point(mesh.at(point) - offset);
        mesh.points[point as usize] += offset;
        (point, back)
    };
    offsets.into_iter().map(part).collect()
}

/// The move that comes nearest to lifting each face at a point by one unit: least squares, with the
/// faces weighted by their angles there.
fn offset(mesh: &Mesh, corners: impl Iterator<Item = u32>) -> DVec3 {
    let (mut matrix, mut sum, mut weight) = (DMat3::ZERO, DVec3::ZERO, 0.0);
    for corner in corners {
        let [at, after, before] = [corner, next(corner), next(next(corner))].map(|side| mesh.at(mesh.start(side)));
        let across = area_vector([at, after, before]);
        // The normal of a face whose corners are in a row is noise.
        if across.length() > THINNEST * at.distance_squared(after).max(at.distance_squared(before)) {
            let (normal, angle) = (across.normalize(), across.length().atan2((after - at).dot(before - at)));
            matrix += DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z) * angle;
            (sum, weight) = (sum + normal * angle, weight + angle);
        }
    }
    if weight == 0.0 {
        return DVec3::ZERO;
    }
    let (matrix, mean) = (matrix / weight, sum / weight);
    let inverse = (matrix + DMat3::IDENTITY * DAMPING).inverse();
    let step = |offset: DVec3, _| offset + inverse * (mean - matrix * offset);
    (0..STEPS).fold(mean.normalize_or_zero(), step).clamp_length_max(MITRE)
}

/// The wall has the attributes of the sheet's edge, drawn across it.
fn add_wall(mesh: &mut Mesh, half_edge: u32, [back_from, back_to]: [u32; 2]) {
    let [from, to] = mesh.ends(half_edge);
    let (points, surface) = ([to, from, back_from, back_to], mesh.face(half_edge / 3).surface);
    let [a, b, c, d] = points.map(|point| mesh.at(point));
    let vertices = [next(half_edge), half_edge, half_edge, next(half_edge)].map(|corner| {
        let model = mesh.vertex(corner);
        attributes::add_facing(&mut mesh.surfaces[surface as usize], model, (c - a).cross(d - b))
    });
    for triangle in [[0, 1, 2], [0, 2, 3]] {
        let face = Face::new(triangle.map(|corner| points[corner]), surface, triangle.map(|corner| vertices[corner]));
        mesh.faces.push(Face { is_added: true, ..face });
    }
}
