//! Builds Bevy's meshes from surfaces and from flat panes.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use half::f16;
use shatterbench_fracture::{Pane, Surface};

use super::submesh::Submesh;
use crate::{AnyMaterial, Palette};

/// Whether a mesh has second UVs, tangents and colours. Each combination needs its own render pipeline.
pub(super) type Layout = [bool; 3];
/// The layout of a flat pane's pieces, which have vertex colours for their tint.
pub(super) const TINTED: Layout = [false, false, true];

pub(super) fn layout_of(surface: &Surface) -> Layout {
    [surface.second_uvs.len(), surface.tangents.len(), surface.colours.len()].map(|count| count > 0)
}

/// Returns the vertex colour of a flat pane's face, which multiplies the material's. A pane's pieces share one material
/// so that they take one draw call, and this makes their cut faces brighter and more opaque.
fn pane_tint(is_cut: bool) -> Vec4 {
    if is_cut { Vec4::new(3.0, 2.2, 1.8, 1.7) } else { Vec4::ONE }
}

/// Gives surfaces the UVs, winding and tint that the palette's materials need.
pub(crate) fn ready_to_draw(palette: &Palette, mut surfaces: Vec<Surface>) -> Vec<Surface> {
    surfaces.iter_mut().for_each(|surface| palette.adapt(surface));
    if palette.is_tinted { joined_and_tinted(surfaces) } else { surfaces }
}

/// What the surfaces of one mesh have to share: their material, their layout, and whether they lack normals.
type MeshKey<'a> = (&'a AnyMaterial, Layout, bool);

pub(super) fn mesh_key<'a>(palette: &'a Palette, surface: &Surface) -> MeshKey<'a> {
    (palette.of(surface.material), layout_of(surface), surface.normals.is_empty())
}

/// A surface as a part of a mesh, with the point that becomes its origin and the skin joint that moves it.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub surface: &'a Surface,
    pub origin: DVec3,
    pub joint: u8,
}

/// Merges sections into as few meshes as possible.
pub(super) fn submeshes_of<'a>(
    palette: &Palette,
    sections: impl Iterator<Item = Section<'a>>,
    is_skinned: bool,
) -> Vec<Submesh> {
    let mut groups: Vec<(MeshKey, Vec<Section>)> = Vec::new();
    for section in sections {
        let key = mesh_key(palette, section.surface);
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, alike)) => alike.push(section),
            None => groups.push((key, vec![section])),
        }
    }
    groups.into_iter().map(|((material, ..), alike)| Submesh::new(mesh_of(&alike, is_skinned), material)).collect()
}

fn joined_and_tinted(surfaces: Vec<Surface>) -> Vec<Surface> {
    let mut all = Surface::new(Vec::new(), Vec::new());
    for mut surface in surfaces {
        surface.colours = vec![pane_tint(surface.material.is_none()); surface.positions.len()];
        append(&mut all, surface);
    }
    all.material = Some(0);
    vec![all]
}

/// Appends one surface to another. Both must have the same attributes, except that either may lack UVs.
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

/// Joins sections that share a [key](mesh_key) into a mesh. It always has normals and UVs, and any other attribute that
/// the sections have.
pub(super) fn mesh_of(sections: &[Section], is_skinned: bool) -> Mesh {
    let count = |of: fn(&Surface) -> usize| sections.iter().map(|section| of(section.surface)).sum::<usize>();
    let vertices = count(|surface| surface.positions.len());
    let (mut positions, mut uvs) = (Vec::with_capacity(vertices), Vec::with_capacity(vertices));
    let (mut indices, mut joints) = (Vec::with_capacity(3 * count(|surface| surface.triangles.len())), Vec::new());
    for &Section { surface, origin, joint } in sections {
        let first = positions.len() as u32;
        indices.extend(surface.triangles.as_flattened().iter().map(|vertex| first + vertex));
        positions.extend(surface.positions.iter().map(|point| (point - origin).as_vec3().to_array()));
        uvs.extend(surface.uvs.iter().map(Vec2::to_array));
        uvs.resize(positions.len(), [0.0; 2]);
        joints.resize(if is_skinned { positions.len() } else { 0 }, joint);
    }
    let mut mesh = bare_mesh(positions, uvs, indices, &joints);
    if let Some(second_uvs) = joined(sections, |it| &it.second_uvs, Vec2::into) {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, VertexAttributeValues::Float32x2(second_uvs));
    }
    if let Some(tangents) = joined(sections, |it| &it.tangents, Vec4::into) {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, VertexAttributeValues::Float32x4(tangents));
    }
    if let Some(colours) = joined(sections, |it| &it.colours, to_f16) {
        insert_compact(&mut mesh, Mesh::ATTRIBUTE_COLOR, VertexAttributeValues::Float16x4(colours));
    }
    match joined(sections, |it| &it.normals, Vec3::into) {
        Some(normals) => {
            mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, VertexAttributeValues::Float32x3(normals))
        }
        None => mesh.with_duplicated_vertices().with_computed_flat_normals(),
    }
}

/// Returns a mesh of this layout whose triangles have no area.
pub(super) fn blank_mesh(layout: Layout, vertices: usize, is_skinned: bool) -> Mesh {
    let mut surface = Surface::new(vec![DVec3::ZERO; vertices], vec![[0, 1, 2]; 2 * vertices / 3]);
    let [second_uvs, tangents, colours] = layout.map(|has| if has { vertices } else { 0 });
    surface.normals = vec![Vec3::Y; vertices];
    surface.second_uvs = vec![Vec2::ZERO; second_uvs];
    surface.tangents = vec![Vec3::X.extend(1.0); tangents];
    surface.colours = vec![Vec4::ONE; colours];
    mesh_of(&[Section { surface: &surface, origin: DVec3::ZERO, joint: 0 }], is_skinned)
}

/// Returns one attribute of all the sections, or `None` if they lack it.
fn joined<Value: Copy, Stored>(
    sections: &[Section],
    of: impl Fn(&Surface) -> &Vec<Value>,
    convert: impl Fn(Value) -> Stored,
) -> Option<Vec<Stored>> {
    let mut all = Vec::with_capacity(sections.iter().map(|section| of(section.surface).len()).sum());
    sections.iter().for_each(|section| all.extend(of(section.surface).iter().copied().map(&convert)));
    (!all.is_empty()).then_some(all)
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Extent {
    pub triangles: usize,
    /// The distance from the body's origin to its farthest vertex, or a bound on that.
    pub radius: f32,
    /// The origin of the vertices, in the body's frame.
    pub offset: Vec3,
}

impl Extent {
    pub(super) fn of(triangles: usize, points: impl Iterator<Item = Vec3>) -> Self {
        Self { triangles, radius: points.map(Vec3::length_squared).fold(0.0, f32::max).sqrt(), offset: Vec3::ZERO }
    }
}

/// Returns one mesh of all the flat panes, and each pane's extent. If the mesh is skinned, a pane's skin joint is its
/// index in the list.
pub(super) fn mesh_of_panes(panes: &[Arc<Pane>], is_skinned: bool) -> (Mesh, Vec<Extent>) {
    // Each corner gives six vertices: one in each cap, and two in each of the two sides that meet there.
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
    let tints = [false, true].map(pane_tint).map(to_f16);
    let tints = normals.iter().map(|normal: &[f32; 3]| tints[usize::from(normal[2] == 0.0)]).collect();
    let mut mesh = bare_mesh(positions, uvs, indices, &joints).with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    insert_compact(&mut mesh, Mesh::ATTRIBUTE_COLOR, VertexAttributeValues::Float16x4(tints));
    (mesh, extents)
}

fn to_f16(colour: Vec4) -> [f16; 4] {
    colour.to_array().map(f16::from_f32)
}

/// Inserts an attribute in a smaller format than Bevy's own, which its shaders still read. A break's upload shrinks by
/// a third.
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
