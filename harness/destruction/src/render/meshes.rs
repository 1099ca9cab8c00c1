//! Bevy's meshes, made from surfaces and from panes.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use half::f16;
use shatterbench_fracture::{Pane, Surface};

use crate::{AnyMaterial, Palette};

/// Which of second UVs, tangents and colours a mesh has. Each choice is a pipeline of its own.
pub(super) type Layout = [bool; 3];
/// That of a pane's pieces.
pub(super) const TINTED: Layout = [false, false, true];

pub(super) fn layout_of(surface: &Surface) -> Layout {
    [surface.second_uvs.len(), surface.tangents.len(), surface.colours.len()].map(|count| count > 0)
}

/// What the material's colour is multiplied by. A pane's pieces have one material, so that they are one
/// draw, and this makes their cut faces brighter and less clear.
fn pane_tint(is_cut: bool) -> Vec4 {
    if is_cut { Vec4::new(3.0, 2.2, 1.8, 1.7) } else { Vec4::ONE }
}

/// Returns surfaces as the palette's materials need them.
pub(crate) fn ready_to_draw(palette: &Palette, mut surfaces: Vec<Surface>) -> Vec<Surface> {
    surfaces.iter_mut().for_each(|surface| palette.adapt(surface));
    if palette.is_tinted { joined_and_tinted(surfaces) } else { surfaces }
}

/// What surfaces of one mesh share: their material, their layout, and whether they lack normals.
type MeshKey<'a> = (&'a AnyMaterial, Layout, bool);

/// Surfaces that are merged into as few meshes as can be, with the joint of each vertex.
#[derive(Default)]
pub(super) struct Merged<'a>(Vec<(MeshKey<'a>, Surface, Vec<u8>)>);

impl<'a> Merged<'a> {
    pub(super) fn add(&mut self, palette: &'a Palette, surface: Surface, joint: u8) {
        let key = (palette.of(surface.material), layout_of(&surface), surface.normals.is_empty());
        match self.0.iter_mut().find(|(other, ..)| *other == key) {
            Some((_, all, joints)) => {
                append(all, surface);
                joints.resize(all.positions.len(), joint);
            }
            None => {
                let joints = vec![joint; surface.positions.len()];
                self.0.push((key, surface, joints));
            }
        }
    }

    pub(super) fn into_iter(self) -> impl Iterator<Item = (&'a AnyMaterial, Surface, Vec<u8>)> {
        self.0.into_iter().map(|((material, ..), surface, joints)| (material, surface, joints))
    }
}

/// Joins a pane's surfaces into one of its outside.
fn joined_and_tinted(surfaces: Vec<Surface>) -> Vec<Surface> {
    let mut all = Surface::new(Vec::new(), Vec::new());
    for mut surface in surfaces {
        surface.colours = vec![pane_tint(surface.material.is_none()); surface.positions.len()];
        append(&mut all, surface);
    }
    all.material = Some(0);
    vec![all]
}

/// Apart from UVs, both have the same attributes.
fn append(all: &mut Surface, more: Surface) {
    let first = all.positions.len();
    all.uvs.resize(first, Vec2::ZERO);
    all.triangles.extend(more.triangles.iter().map(|triangle| triangle.map(|vertex| first as u32 + vertex)));
    all.positions.extend(more.positions);
    all.normals.extend(more.normals);
    all.uvs.extend(more.uvs);
    all.second_uvs.extend(more.second_uvs);
    all.tangents.extend(more.tangents);
    all.colours.extend(more.colours);
}

/// It always has normals and UVs, and any other attribute that the surface has. With a joint for each
/// vertex, it is skinned.
pub(super) fn mesh_of(surface: Surface, origin: DVec3, joints: &[u8]) -> Mesh {
    let Surface { positions, normals, mut uvs, second_uvs, tangents, colours, triangles, .. } = surface;
    uvs.resize(positions.len(), Vec2::ZERO);
    let positions: Vec<Vec3> = positions.iter().map(|point| (point - origin).as_vec3()).collect();
    let mut mesh = bare_mesh(positions, uvs, triangles.into_flattened(), joints);
    if !second_uvs.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, second_uvs);
    }
    if !tangents.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
    }
    if !colours.is_empty() {
        let colours = VertexAttributeValues::Float16x4(colours.into_iter().map(halved).collect());
        insert_compact(&mut mesh, Mesh::ATTRIBUTE_COLOR, colours);
    }
    if normals.is_empty() {
        return mesh.with_duplicated_vertices().with_computed_flat_normals();
    }
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}

/// What is drawn of one piece.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub triangles: usize,
    /// How far it reaches from its origin.
    pub radius: f32,
}

impl Extent {
    pub(super) fn of(triangles: usize, points: impl Iterator<Item = Vec3>) -> Self {
        Self { triangles, radius: points.map(Vec3::length_squared).fold(0.0, f32::max).sqrt() }
    }
}

/// If it is skinned, each pane has the joint of its place in the list.
pub(super) fn mesh_of_panes(panes: &[Arc<Pane>], is_skinned: bool) -> (Mesh, Vec<Extent>) {
    // Each corner is in both faces and in two sides.
    let count = panes.iter().map(|pane| 6 * pane.outline().corners().len()).sum();
    let (mut positions, mut normals) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut uvs, mut joints) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut indices, mut extents) = (Vec::with_capacity(2 * count), Vec::with_capacity(panes.len()));
    for (pane, joint) in panes.iter().map(|pane| pane.mesh()).zip(0..=u8::MAX) {
        extents.push(Extent::of(pane.indices.len() / 3, pane.positions.iter().copied().map(Vec3::from)));
        indices.extend(pane.indices.iter().map(|index| positions.len() as u32 + index));
        positions.extend_from_slice(&pane.positions);
        normals.extend_from_slice(&pane.normals);
        uvs.extend_from_slice(&pane.uvs);
        joints.resize(if is_skinned { positions.len() } else { 0 }, joint);
    }
    let tints = [false, true].map(pane_tint).map(halved);
    let tints = normals.iter().map(|normal: &[f32; 3]| tints[usize::from(normal[2] == 0.0)]).collect();
    let mut mesh = bare_mesh(positions, uvs, indices, &joints).with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    insert_compact(&mut mesh, Mesh::ATTRIBUTE_COLOR, VertexAttributeValues::Float16x4(tints));
    (mesh, extents)
}

fn halved(colour: Vec4) -> [f16; 4] {
    colour.to_array().map(f16::from_f32)
}

/// In a smaller format than Bevy's own, which its shaders read all the same. A break's upload shrinks by a third.
fn insert_compact(mesh: &mut Mesh, attribute: MeshVertexAttribute, values: VertexAttributeValues) {
    mesh.insert_attribute(MeshVertexAttribute { format: (&values).into(), ..attribute }, values);
}

fn bare_mesh(
    positions: impl Into<VertexAttributeValues>,
    uvs: impl Into<VertexAttributeValues>,
    indices: Vec<u32>,
    joints: &[u8],
) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(indices));
    if !joints.is_empty() {
        let indices = VertexAttributeValues::Uint8x4(joints.iter().map(|joint| [*joint; 4]).collect());
        insert_compact(&mut mesh, Mesh::ATTRIBUTE_JOINT_INDEX, indices);
        let weights = VertexAttributeValues::Unorm8x4(vec![[u8::MAX, 0, 0, 0]; joints.len()]);
        insert_compact(&mut mesh, Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
    }
    mesh
}
