//! The meshes of a body that is drawn alone. Bevy draws one material an entity, so further materials go to children.

use std::sync::Arc;

use bevy::camera::primitives::{Aabb, MeshAabb};
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Pane, Surface};

use super::meshes::{Section, mesh_of_panes, submeshes_of};
use super::submesh::Submesh;
use crate::Palette;
use crate::material::MaterialSwaps;

#[derive(Debug)]
pub(crate) struct Drawing {
    pub submeshes: Vec<Submesh>,
    pub triangles: u32,
    bounds: Aabb,
}

/// The children that draw a body's further materials.
#[derive(Component)]
pub(super) struct FurtherMeshes(pub Vec<Entity>);

impl Drawing {
    /// Builds the meshes of surfaces that are [ready to draw](super::ready_to_draw), relative to `origin`.
    pub(crate) fn of(palette: &Palette, surfaces: Vec<Surface>, origin: DVec3) -> Self {
        let bounds = Bounds::of(surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point - origin));
        let triangles = surfaces.iter().map(|surface| surface.triangles.len() as u32).sum();
        let sections = surfaces.iter().map(|surface| Section { surface, origin, joint: 0 });
        Self {
            submeshes: submeshes_of(palette, sections, false),
            triangles,
            bounds: Aabb::from_min_max(bounds.min.as_vec3(), bounds.max.as_vec3()),
        }
    }

    pub(crate) fn of_pane(palette: &Palette, pane: &Arc<Pane>) -> Self {
        let (mesh, extents) = mesh_of_panes(std::slice::from_ref(pane), false);
        let (triangles, bounds) = (extents[0].triangles as u32, mesh.compute_aabb().unwrap_or_default());
        Self { submeshes: vec![Submesh::new(mesh, &palette.outside)], triangles, bounds }
    }

    /// Builds a box with the UVs that its pieces will have. It does not use the fracture crate, so that no fracture
    /// code is warmed up before the first hit.
    pub(crate) fn of_box(palette: &Palette, size: Vec3) -> Self {
        let mesh = Mesh::from(Cuboid::from_size(size));
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|values| values.as_float3());
        let uv_of = |[x, y, _]: &[f32; 3]| [0.5 + x / size.x, 0.5 - y / size.y];
        let uvs: Vec<[f32; 2]> = positions.unwrap_or_default().iter().map(uv_of).collect();
        let triangles = mesh.indices().map_or(0, |indices| indices.len() as u32 / 3);
        let submesh = Submesh::new(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs), &palette.outside);
        Self { submeshes: vec![submesh], triangles, bounds: Aabb::from_min_max(-size / 2.0, size / 2.0) }
    }

    /// Gives a body the first material's mesh, and a child for each other material.
    pub(crate) fn put_on(&self, world: &mut World, body: Entity, swaps: &MaterialSwaps) {
        let Some((first, others)) = self.submeshes.split_first() else { return };
        let mesh = Mesh3d(first.handle(world));
        let mut own = world.entity_mut(body);
        swaps.apply(&first.material).put_on(own.insert((mesh, self.bounds, NoAutoAabb)));
        for earlier in own.take::<FurtherMeshes>().into_iter().flat_map(|meshes| meshes.0) {
            let _ = world.try_despawn(earlier);
        }
        let spawn_child = |submesh: &Submesh| {
            let mesh = Mesh3d(submesh.handle(world));
            swaps.apply(&submesh.material).spawn(world, (ChildOf(body), mesh, self.bounds, NoAutoAabb)).id()
        };
        let children: Vec<Entity> = others.iter().map(spawn_child).collect();
        if !children.is_empty() {
            world.entity_mut(body).insert(FurtherMeshes(children));
        }
    }
}
