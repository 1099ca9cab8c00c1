//! Writes the mended faces back into surfaces, and into the parts that point at them.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::stitch::attributes;
use super::stitch::mesh::{Face, Mesh, NONE};
use crate::brep::polyhedron::Polyhedron;
use crate::solid::surface::Surface;

pub(super) fn of(mesh: &Mesh, parts: &[Vec<u32>]) -> (Vec<Surface>, Vec<Polyhedron>) {
    let mut faces = parts.concat();
    faces.sort_unstable_by_key(|&face| (mesh.face(face).surface, face));
    let (mut surfaces, mut sources) = (Vec::new(), vec![[NONE; 2]; mesh.faces.len()]);
    for of_surface in faces.chunk_by(|&a, &b| mesh.face(a).surface == mesh.face(b).surface) {
        for (triangle, &face) in (0..).zip(of_surface) {
            sources[face as usize] = [surfaces.len() as u32, triangle];
        }
        surfaces.push(surface(mesh, of_surface));
    }

    // No two parts share a point.
    let mut numbers = vec![NONE; mesh.points.len()];
    let close = |faces: &Vec<u32>| {
        let mut part = Polyhedron::default();
        for &face in faces {
            let triangle = mesh.face(face).points.map(|point| {
                if numbers[point as usize] == NONE {
                    numbers[point as usize] = part.points.len() as u32;
                    part.points.push(mesh.at(point));
                }
                numbers[point as usize]
            });
            part.triangles.push(triangle);
            part.sources.push(Some(sources[face as usize]));
        }
        debug_assert!(uses_each_edge_once_each_way(&part));
        part
    };
    (surfaces, parts.iter().map(close).collect())
}

/// Builds the output surface of faces that came from one input surface. A vertex is copied where the faces disagree on
/// its position or its side.
fn surface(mesh: &Mesh, faces: &[u32]) -> Surface {
    let old = &mesh.surfaces[mesh.face(faces[0]).surface as usize];
    let mut new = Surface { material: old.material, ..Surface::default() };
    let mut first_copies = vec![None; old.positions.len()];
    let mut later_copies = HashMap::<(u32, u32, bool), u32, FixedState>::default();
    for &face in faces {
        let (Face { points, vertices, .. }, is_turned) = (*mesh.face(face), has_normals_behind(mesh, old, face));
        let triangle = std::array::from_fn(|corner| {
            let (vertex, point) = (vertices[corner], points[corner]);
            let mut copy = || {
                attributes::copy(old, vertex as usize, mesh.at(point), is_turned, &mut new);
                new.positions.len() as u32 - 1
            };
            match *first_copies[vertex as usize].get_or_insert_with(|| ((point, is_turned), copy())) {
                (made_for, first) if made_for == (point, is_turned) => first,
                _ => *later_copies.entry((vertex, point, is_turned)).or_insert_with(copy),
            }
        });
        new.triangles.push(triangle);
    }
    new
}

/// Returns whether a flipped face's vertex normals must be reversed. The face may have been wound wrongly under normals
/// that were right all along.
fn has_normals_behind(mesh: &Mesh, surface: &Surface, face: u32) -> bool {
    let normal = |&vertex: &u32| surface.normals[vertex as usize].as_dvec3();
    // Without normals of its own, a face's normal turns with it.
    mesh.face(face).is_flipped
        && if surface.normals.is_empty() {
            !surface.tangents.is_empty()
        } else {
            mesh.face(face).vertices.iter().map(normal).sum::<DVec3>().dot(mesh.normal(face)) < 0.0
        }
}

fn uses_each_edge_once_each_way(part: &Polyhedron) -> bool {
    let mut edges: Vec<[u32; 2]> = part.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.sort_unstable();
    edges.is_sorted_by(|a, b| a < b) && edges.iter().all(|&[a, b]| a != b && edges.binary_search(&[b, a]).is_ok())
}
