//! Turns a primitive into a surface in world space.

use std::collections::HashMap;

use glam::{DMat3, DMat4, DVec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{self, Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use shatterbench_fracture::Surface;

use super::accessor::Accessor;
use super::document::Document;
use crate::attributes::cofactors;
use crate::error::AssetError;

pub(super) struct Pose<'a> {
    pub world: DMat4,
    /// The joint matrices of the node's skin, which replace `world`. Empty if the node has no skin.
    pub joints: &'a [DMat4],
    pub morph_weights: &'a [f32],
}

/// A primitive of triangles, as a list, a strip or a fan.
pub(super) struct Primitive<'a> {
    document: &'a Document,
    json: &'a mesh::Primitive,
    entry: String,
    mode: Mode,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
}

impl<'a> Primitive<'a> {
    /// Checks and opens a primitive. Returns `None` for points, lines, and a primitive with no positions.
    pub(super) fn open(
        document: &'a Document,
        json: &'a mesh::Primitive,
        entry: String,
    ) -> Result<Option<Self>, AssetError> {
        let Valid(mode) = json.mode else { return Err(document.damaged(&entry, "its `mode` is none of glTF's")) };
        let is_filled = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(&positions) = json.attributes.get(&Valid(Semantic::Positions)).filter(|_| is_filled) else {
            return Ok(None);
        };
        let stored = document.get("accessors", &document.accessors, positions)?;
        if stored.buffer_view.is_none() && stored.sparse.is_none() {
            return Err(document.damaged(&entry, "its positions have no data"));
        }
        let positions = Accessor::open(document, positions, &[Type::Vec3])?;
        let indices = json.indices.map(|at| Accessor::open(document, at, &[Type::Scalar])).transpose()?;
        if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
            return Err(document.damaged(&entry, "its indices are not unsigned integers"));
        }
        let corners = indices.as_ref().unwrap_or(&positions).count;
        if mode == Mode::Triangles && corners % 3 != 0 {
            return Err(document.damaged(&entry, format!("its {corners} corners do not make whole triangles")));
        }
        Ok(Some(Self { document, json, entry, mode, positions, indices }))
    }

    pub(super) fn triangle_count(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count;
        if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    }

    pub(super) fn material(&self) -> Option<Index<json::Material>> {
        self.json.material
    }

    pub(super) fn surface(&self, pose: &Pose) -> Result<Surface, AssetError> {
        let (mut triangles, vertices) = self.triangles()?;
        let matrices = self.matrices(pose, &vertices)?;
        let matrix = |vertex: usize| matrices.get(vertex).unwrap_or(&pose.world);
        let linear = |vertex: usize| DMat3::from_mat4(*matrix(vertex));
        let handedness = |vertex: usize| linear(vertex).determinant().signum();
        for triangle in triangles.iter_mut().filter(|triangle| handedness(triangle[0] as usize) < 0.0) {
            triangle.swap(1, 2);
        }
        let morphed =
            |base: &Accessor, pick| self.morphed(base, pick, pose, &vertices).map(|all| all.into_iter().enumerate());

        let positions = morphed(&self.positions, |target| target.positions)?;
        let positions = positions.map(|(at, position)| (*matrix(at) * position.extend(1.0)).truncate());
        let mut surface = Surface::new(positions.collect(), triangles);
        if let Some(normals) = self.attribute(Semantic::Normals, &[Type::Vec3])? {
            let turn = |(at, normal): (usize, DVec3)| cofactors(linear(at)) * normal * handedness(at);
            let normals = morphed(&normals, |target| target.normals)?.map(turn);
            surface.normals = normals.map(|normal| normal.normalize_or_zero().as_vec3()).collect();
        }
        if let Some(tangents) = self.attribute(Semantic::Tangents, &[Type::Vec4])? {
            let turn = |(at, tangent): (usize, DVec3)| {
                let sign = tangents.vec4(vertices[at]).w * handedness(at);
                (linear(at) * tangent).normalize_or_zero().extend(sign).as_vec4()
            };
            surface.tangents = morphed(&tangents, |target| target.tangents)?.map(turn).collect();
        }
        for (set, uvs) in [(0, &mut surface.uvs), (1, &mut surface.second_uvs)] {
            if let Some(stored) = self.attribute(Semantic::TexCoords(set), &[Type::Vec2])? {
                *uvs = vertices.iter().map(|&vertex| stored.vec3(vertex).truncate().as_vec2()).collect();
            }
        }
        if let Some(colours) = self.attribute(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])? {
            let colours = colours.into_fractions();
            let colour = |&at: &usize| if colours.width == 3 { colours.vec3(at).extend(1.0) } else { colours.vec4(at) };
            surface.colours = vertices.iter().map(|vertex| colour(vertex).as_vec4()).collect();
        }
        Ok(surface)
    }

    /// Returns the triangles over only the vertices that they use, and the accessor's index of each such vertex.
    /// Primitives often share one long list of vertices.
    fn triangles(&self) -> Result<(Vec<[u32; 3]>, Vec<usize>), AssetError> {
        let (mut triangles, mut vertices, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for at in 0..self.triangle_count() {
            let corners = match self.mode {
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::TriangleFan => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            let [a, b, c] =
                corners.map(|corner| self.indices.as_ref().map_or(corner, |all| all.scalar(corner) as usize));
            let (highest, count) = (a.max(b).max(c), self.positions.count);
            if highest >= count {
                return Err(self.document.damaged(&self.entry, format!("it uses vertex {highest}, and has {count}")));
            }
            // Strips are joined by triangles that repeat a corner.
            if a != b && b != c && c != a {
                triangles.push([a, b, c].map(|vertex| {
                    *numbers.entry(vertex).or_insert_with(|| {
                        vertices.push(vertex);
                        vertices.len() as u32 - 1
                    })
                }));
            }
        }
        Ok((triangles, vertices))
    }

    fn attribute(&self, semantic: Semantic, types: &[Type]) -> Result<Option<Accessor<'a>>, AssetError> {
        self.json.attributes.get(&Valid(semantic)).map(|&index| self.vertex_accessor(index, types)).transpose()
    }

    /// Opens an accessor, and checks that it has an element for each vertex.
    fn vertex_accessor(&self, index: Index<json::Accessor>, types: &[Type]) -> Result<Accessor<'a>, AssetError> {
        let accessor = Accessor::open(self.document, index, types)?;
        if accessor.count < self.positions.count {
            let cause =
                format!("accessors[{index}] has {} elements for {} vertices", accessor.count, self.positions.count);
            return Err(self.document.damaged(&self.entry, cause));
        }
        Ok(accessor)
    }

    fn morphed(
        &self,
        base: &Accessor,
        pick: fn(&MorphTarget) -> Option<Index<json::Accessor>>,
        pose: &Pose,
        vertices: &[usize],
    ) -> Result<Vec<DVec3>, AssetError> {
        let mut values: Vec<_> = vertices.iter().map(|&vertex| base.vec3(vertex)).collect();
        for (target, &weight) in self.json.targets.iter().flatten().zip(pose.morph_weights) {
            let Some(index) = pick(target).filter(|_| weight != 0.0) else { continue };
            let shifts = self.vertex_accessor(index, &[Type::Vec3])?;
            values.iter_mut().zip(vertices).for_each(|(value, &at)| *value += f64::from(weight) * shifts.vec3(at));
        }
        Ok(values)
    }

    /// Returns each vertex's skinning matrix, which is the weighted blend of its skin joints. Without a skin the list
    /// is empty.
    fn matrices(&self, pose: &Pose, vertices: &[usize]) -> Result<Vec<DMat4>, AssetError> {
        let mut sums = Vec::new();
        for set in (0..).take_while(|_| !pose.joints.is_empty()) {
            let joints = self.attribute(Semantic::Joints(set), &[Type::Vec4])?;
            let weights = self.attribute(Semantic::Weights(set), &[Type::Vec4])?.map(Accessor::into_fractions);
            let Some((joints, weights)) = joints.zip(weights) else { break };
            sums.resize(vertices.len(), (DMat4::ZERO, 0.0));
            for ((sum, total), &vertex) in sums.iter_mut().zip(vertices) {
                let pairs = joints.vec4(vertex).to_array().into_iter().zip(weights.vec4(vertex).to_array());
                for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                    let missing = || self.document.damaged(&self.entry, format!("its skin has no joint {joint}"));
                    *sum += *pose.joints.get(joint as usize).ok_or_else(missing)? * weight;
                    *total += weight;
                }
            }
        }
        // Rounded weights do not quite add up to 1.
        Ok(sums.into_iter().map(|(sum, total)| if total == 0.0 { pose.world } else { sum / total }).collect())
    }
}
