//! A body's meshes. Bevy draws one material an entity, so further materials go to children.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Surface};

use super::meshes::mesh_of;
use super::palette::Palette;
use crate::Triangles;

type Layer = (Handle<Mesh>, Handle<StandardMaterial>);

#[derive(Debug, Clone)]
pub(crate) struct Drawing {
    pub mesh: Handle<Mesh>,
    /// Without one, it has the material of whichever object it is spawned for.
    pub material: Option<Handle<StandardMaterial>>,
    pub more: Option<Arc<[Layer]>>,
    pub triangles: u32,
    pub bounds: Aabb,
}

impl Drawing {
    pub(crate) fn of(world: &mut World, palette: &Palette, surfaces: Vec<Surface>, origin: DVec3) -> Self {
        let surfaces = palette.mapped(surfaces);
        let bounds = Bounds::of(surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point - origin));
        let triangles = surfaces.iter().map(|surface| surface.triangles.len() as u32).sum();
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut layers = surfaces.into_iter().map(|surface| {
            let material = palette.of(surface.material).clone();
            (meshes.add(mesh_of(surface, origin, &[])), material)
        });
        let (mesh, material) = layers.next().unwrap_or_default();
        let more = (layers.len() > 0).then(|| layers.collect());
        Self {
            mesh,
            material: Some(material),
            more,
            triangles,
            bounds: Aabb::from_min_max(bounds.min.as_vec3(), bounds.max.as_vec3()),
        }
    }

    /// A box with the UVs that its pieces will have. It is made without the fracture crate, so that no fracture code
    /// is rehearsed before the first hit.
    pub(crate) fn of_box(world: &mut World, palette: &Palette, size: Vec3) -> Self {
        let mesh = Mesh::from(Cuboid::from_size(size));
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|values| values.as_float3());
        let uv_of = |[x, y, _]: &[f32; 3]| [0.5 + x / size.x, 0.5 - y / size.y];
        let uvs: Vec<[f32; 2]> = positions.unwrap_or_default().iter().map(uv_of).collect();
        let triangles = mesh.indices().map_or(0, |indices| indices.len() as u32 / 3);
        let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs));
        let bounds = Aabb::from_min_max(-size / 2.0, size / 2.0);
        Self { mesh, material: Some(palette.outside.clone()), more: None, triangles, bounds }
    }

    /// What goes on the body itself.
    pub(crate) fn bundle(
        &self,
        outside: &Handle<StandardMaterial>,
    ) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> + use<> {
        let material = MeshMaterial3d(self.material.as_ref().unwrap_or(outside).clone());
        (Mesh3d(self.mesh.clone()), material, self.bounds, NoAutoAabb, Triangles(self.triangles))
    }

    /// `None` if one is not there.
    pub(crate) fn replace_meshes(
        &mut self,
        mut moved: impl FnMut(&Handle<Mesh>) -> Option<Handle<Mesh>>,
    ) -> Option<()> {
        self.mesh = moved(&self.mesh)?;
        if let Some(more) = &mut self.more {
            *more =
                more.iter().map(|(mesh, material)| Some((moved(mesh)?, material.clone()))).collect::<Option<_>>()?;
        }
        Some(())
    }

    pub(crate) fn spawn_children<'a>(world: &mut World, bodies: impl Iterator<Item = (Entity, &'a Self)>) {
        let children = bodies.flat_map(|(body, drawing)| {
            drawing.more.iter().flat_map(|more| more.iter()).map(move |(mesh, material)| {
                (ChildOf(body), Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), drawing.bounds, NoAutoAabb)
            })
        });
        let children: Vec<_> = children.collect();
        if !children.is_empty() {
            world.spawn_batch(children);
        }
    }
}
