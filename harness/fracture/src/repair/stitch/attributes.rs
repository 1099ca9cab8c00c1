//! Vertex attributes during repair: replaces unusable ones, and makes those of new vertices.

use std::ops::{Add, Mul};

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::repair::report::Log;
use crate::solid::surface::Surface;

/// Replaces the values that a renderer cannot use, and gives normals and tangents unit length.
pub(crate) fn replace_unusable(surfaces: &mut [Surface], log: &mut Log) {
    for surface in surfaces {
        // For each vertex in use, the sum of the area vectors of its triangles.
        let mut facings = vec![None; surface.positions.len()];
        for triangle in &surface.triangles {
            let [a, b, c] = triangle.map(|vertex| surface.positions[vertex as usize]);
            for &vertex in triangle {
                *facings[vertex as usize].get_or_insert(DVec3::ZERO) += (b - a).cross(c - a);
            }
        }
        for (vertex, facing) in facings.into_iter().enumerate() {
            let Some(facing) = facing else { continue };
            for _ in 0..replace_at(surface, vertex, facing.normalize_or(DVec3::Y).as_vec3()) {
                log.attributes.add(surface.positions[vertex], 0.0);
            }
        }
    }
}

/// Replaces one vertex's unusable attributes, and returns how many there were.
fn replace_at(surface: &mut Surface, vertex: usize, mut facing: Vec3) -> usize {
    let unit = |vector: Vec3| if vector.is_normalized() { Some(vector) } else { vector.try_normalize() };
    let mut replaced = 0;
    if let Some(normal) = surface.normals.get_mut(vertex) {
        replaced += usize::from(unit(*normal).is_none());
        facing = unit(*normal).unwrap_or(facing);
        *normal = facing;
    }
    if let Some(tangent) = surface.tangents.get_mut(vertex) {
        let along = unit(tangent.truncate());
        replaced += usize::from(along.is_none() || !tangent.w.is_finite());
        let sign = if tangent.w < 0.0 { -1.0 } else { 1.0 };
        *tangent = along.unwrap_or_else(|| facing.any_orthonormal_vector()).extend(sign);
    }
    for uvs in [&mut surface.uvs, &mut surface.second_uvs] {
        if let Some(uv) = uvs.get_mut(vertex).filter(|uv| !uv.is_finite()) {
            (*uv, replaced) = (Vec2::ZERO, replaced + 1);
        }
    }
    if let Some(colour) = surface.colours.get_mut(vertex).filter(|colour| !colour.is_finite()) {
        (*colour, replaced) = (Vec4::ONE, replaced + 1);
    }
    replaced
}

/// Adds a vertex `share` of the way from one vertex to another.
pub(crate) fn add_between(surface: &mut Surface, ends: [u32; 2], share: f32) -> u32 {
    fn mix<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(list: &mut Vec<T>, [from, to]: [usize; 2], share: f32) {
        if !list.is_empty() {
            list.push(list[from] * (1.0 - share) + list[to] * share);
        }
    }
    let ends @ [from, to] = ends.map(|end| end as usize);
    let added = surface.positions.len();
    surface.positions.push(surface.positions[from].lerp(surface.positions[to], share.into()));
    mix(&mut surface.uvs, ends, share);
    mix(&mut surface.second_uvs, ends, share);
    mix(&mut surface.colours, ends, share);
    if let Some(&first) = surface.normals.get(from) {
        surface.normals.push(first.lerp(surface.normals[to], share).normalize_or(first));
    }
    if let Some(&first) = surface.tangents.get(from) {
        let along = first.lerp(surface.tangents[to], share).truncate().normalize_or(first.truncate());
        surface.tangents.push(along.extend(first.w));
    }
    added as u32
}

/// Adds a copy of a vertex, for a new face whose normal is along `facing`.
pub(crate) fn add_facing(surface: &mut Surface, vertex: u32, facing: DVec3) -> u32 {
    let added = add_between(surface, [vertex; 2], 0.0);
    if let Some(facing) = facing.try_normalize().map(|facing| facing.as_vec3()) {
        if let Some(normal) = surface.normals.last_mut() {
            *normal = facing;
        }
        if let Some(tangent) = surface.tangents.last_mut() {
            // What is left of a tangent that ran nearly along the new normal is mostly rounding.
            let along = Some(tangent.truncate().reject_from_normalized(facing)).filter(|along| along.length() > 0.1);
            *tangent = along.map_or_else(|| facing.any_orthonormal_vector(), Vec3::normalize).extend(tangent.w);
        }
    }
    added
}

/// Appends a vertex of another surface, at a new position and maybe facing the other way.
pub(crate) fn copy(from: &Surface, vertex: usize, position: DVec3, is_turned: bool, to: &mut Surface) {
    let sign = if is_turned { -1.0 } else { 1.0 };
    to.positions.push(position);
    to.normals.extend(from.normals.get(vertex).map(|&normal| normal * sign));
    // The bitangent follows the texture, so its sign turns with the normal.
    to.tangents.extend(from.tangents.get(vertex).map(|tangent| tangent.with_w(tangent.w * sign)));
    to.uvs.extend(from.uvs.get(vertex));
    to.second_uvs.extend(from.second_uvs.get(vertex));
    to.colours.extend(from.colours.get(vertex));
}
