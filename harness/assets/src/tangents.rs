//! MikkTSpace tangents (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited"), which normal maps are baked
//! against.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};
use shatterbench_fracture::Surface;

use crate::attributes::{face_normal, gather_vertices, mend};

/// Generates a surface's tangents from one set of UVs, and splits each vertex whose corners get different ones. A
/// surface without that set stays as it is.
pub(crate) fn generate(surface: &mut Surface, uv_set: usize) {
    let uvs = if uv_set == 0 { &surface.uvs } else { &surface.second_uvs };
    if uvs.is_empty() {
        return;
    }
    let mut corners = Corners { surface, uvs, tangents: vec![Vec4::ZERO; 3 * surface.triangles.len()] };
    if bevy_mikktspace::generate_tangents(&mut corners).is_err() {
        return;
    }
    let (mut sources, mut normals, mut tangents, mut numbers) = (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
    let mut split = |face: usize, corner: usize| {
        let (source, tangent) = (corners.vertex(face, corner), corners.tangents[3 * face + corner]);
        let normal = corners.normal(face, corner);
        *numbers.entry((source, normal.map(f32::to_bits), tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            sources.push(source as u32);
            normals.push(Vec3::from(normal));
            tangents.push(tangent);
            sources.len() as u32 - 1
        })
    };
    let triangles = (0..corners.num_faces()).map(|face| [0, 1, 2].map(|corner| split(face, corner))).collect();
    gather_vertices(surface, &sources);
    (surface.triangles, surface.normals, surface.tangents) = (triangles, normals, tangents);
    // Triangles with no area, in space or in the texture, get tangents of no length.
    mend(surface);
}

struct Corners<'a> {
    surface: &'a Surface,
    uvs: &'a [Vec2],
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.surface.triangles[face][corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.surface.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        // A mesh far from the origin would lose its shape in 32 bits.
        (self.surface.positions[self.vertex(face, corner)] - self.surface.positions[0]).as_vec3().into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let given = self.surface.normals.get(self.vertex(face, corner)).copied();
        given.unwrap_or_else(|| face_normal(self.surface, self.surface.triangles[face])).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // The bitangent points up the image, and glTF's V runs down it.
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
    }
}
