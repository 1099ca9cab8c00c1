//! Turns an instance of a mesh into surfaces in world space.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4, dvec3};
use shatterbench_fracture::Surface;

use crate::attributes::{cofactors, linear_from_srgb};
use crate::error::{AssetError, EXPORT_AGAIN};
use crate::limits::MAX_FACE_CORNERS;

/// Returns a surface for each of the mesh's material slots that has faces, with the transform `placed` applied.
pub(super) fn surfaces(placed: DAffine3, mesh: &ufbx::Mesh, place: &str) -> Result<Vec<(usize, Surface)>, AssetError> {
    let handedness = placed.matrix3.determinant().signum();
    // The vertices of a skinned mesh are already in world space.
    let to_world = if mesh.skinned_is_local { placed } else { DAffine3::IDENTITY };
    let normal_to_world = cofactors(to_world.matrix3) * handedness;
    let vertex = |corner: usize| {
        let (positions, normals, colours) = (&mesh.skinned_position, &mesh.skinned_normal, &mesh.vertex_color);
        let vector = |of: ufbx::Vec3| dvec3(of.x, of.y, of.z);
        let normal = || value(&normals.values, &normals.indices, corner).map_or(DVec3::ZERO, vector);
        // V runs up the image. Maya leaves the corners of unmapped faces without UVs.
        let uv = |ufbx::UvSet { vertex_uv: uvs, .. }: &ufbx::UvSet| {
            value(&uvs.values, &uvs.indices, corner)
                .map_or(Vec2::ZERO, |uv| Vec2::new(uv.x as f32, (1.0 - uv.y) as f32))
        };
        let linear = |of: ufbx::Vec4| dvec3(of.x, of.y, of.z).map(linear_from_srgb).extend(of.w).as_vec4();
        Some(Vertex {
            number: *positions.indices.get(corner)?,
            position: to_world.transform_point3(vector(value(&positions.values, &positions.indices, corner)?)),
            normal: normals.exists.then(|| (normal_to_world * normal()).normalize_or_zero().as_vec3()),
            uvs: [0, 1].map(|set| mesh.uv_sets.get(set).map(uv)),
            colour: colours.exists.then(|| value(&colours.values, &colours.indices, corner).map_or(Vec4::ONE, linear)),
        })
    };

    let (mut builders, mut corners) = (BTreeMap::<usize, Builder>::new(), Vec::new());
    for (number, face) in mesh.faces.iter().enumerate() {
        let (first, count) = (face.index_begin as usize, face.num_indices as usize);
        if count > MAX_FACE_CORNERS {
            let cause = format!("a face has more than {MAX_FACE_CORNERS} corners");
            return Err(AssetError::new(place, cause, "export with faces triangulated"));
        }
        if count < 3 || mesh.face_hole.get(number) == Some(&true) {
            continue;
        }
        let builder = builders.entry(mesh.face_material.get(number).map_or(0, |&slot| slot as usize)).or_default();
        corners.clear();
        for corner in first..first + count {
            let damaged = |cause: &str| AssetError::new(place, format!("face {number} {cause}"), EXPORT_AGAIN);
            let vertex = vertex(corner).ok_or_else(|| damaged("uses a vertex that the mesh has not"))?;
            if !vertex.position.as_vec3().is_finite() {
                return Err(damaged("has a vertex that is not finite"));
            }
            corners.push(builder.add(vertex));
        }
        if handedness < 0.0 {
            corners.reverse();
        }
        match corners[..] {
            [a, b, c] => builder.surface.triangles.push([a, b, c]),
            _ => builder.surface.add_polygon(&corners),
        }
    }
    Ok(builders.into_iter().map(|(slot, builder)| (slot, builder.surface)).collect())
}

/// Returns an attribute's value at a corner. FBX gives each attribute indices of its own, which may be out of range.
fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

struct Vertex {
    /// The index of the vertex's position in the FBX mesh.
    number: u32,
    position: DVec3,
    normal: Option<Vec3>,
    uvs: [Option<Vec2>; 2],
    colour: Option<Vec4>,
}

/// Builds a surface, with one vertex for all the corners that share a position and every attribute.
#[derive(Default)]
struct Builder {
    surface: Surface,
    numbers: HashMap<(u32, [[u32; 4]; 3]), u32>,
}

impl Builder {
    fn add(&mut self, Vertex { number, position, normal, uvs, colour }: Vertex) -> u32 {
        let [first, second] = uvs.map(Option::unwrap_or_default);
        let attributes = [normal.unwrap_or_default().extend(0.0), (first, second).into(), colour.unwrap_or_default()];
        let surface = &mut self.surface;
        *self.numbers.entry((number, attributes.map(|all| all.to_array().map(f32::to_bits)))).or_insert_with(|| {
            surface.positions.push(position);
            surface.normals.extend(normal);
            surface.uvs.extend(uvs[0]);
            surface.second_uvs.extend(uvs[1]);
            surface.colours.extend(colour);
            surface.positions.len() as u32 - 1
        })
    }
}
