//! A body's meshes. Bevy draws one material an entity, so further materials go to children.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;

use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Solid, Surface};

use super::Palette;
use super::meshes::{joined_and_tinted, mesh_of};
use crate::recorder::Triangles;

type Look = Handle<StandardMaterial>;
type Layer = (Handle<Mesh>, Look);

#[derive(Debug, Clone)]
pub(crate) struct Drawing {
    pub mesh: Handle<Mesh>,
    /// Without one, it has the look of whichever object it is spawned for.
    pub look: Option<Look>,
    pub more: Option<Arc<[Layer]>>,
    pub triangles: u32,
    pub bounds: Aabb,
}

impl Drawing {
    pub(crate) fn of(world: &mut World, palette: &Palette, mut surfaces: Vec<Surface>, origin: DVec3) -> Self {
        if palette.is_plain {
            surfaces = joined_and_tinted(surfaces);
        }
        let bounds = Bounds::of(surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point - origin));
        let triangles = surfaces.iter().map(|surface| surface.triangles.len() as u32).sum();
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut layers = surfaces.into_iter().map(|mut surface| {
            palette.lay_uvs(&mut surface);
            let look = palette.of(surface.material).clone();
            (meshes.add(mesh_of(surface, origin, &[])), look)
        });
        let (mesh, look) = layers.next().unwrap_or_default();
        let more = (layers.len() > 0).then(|| layers.collect());
        Self {
            mesh,
            look: Some(look),
            more,
            triangles,
            bounds: Aabb::from_min_max(bounds.min.as_vec3(), bounds.max.as_vec3()),
        }
    }

    pub(crate) fn of_solid(world: &mut World, palette: &Palette, solid: &Solid) -> Self {
        Self::of(world, palette, solid.surfaces_with(palette.inside_uvs), solid.centroid())
    }

    /// What goes on the body itself.
    pub(crate) fn bundle(&self, palette: &Palette) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> + use<> {
        let look = MeshMaterial3d(self.look.as_ref().unwrap_or(&palette.plain).clone());
        (Mesh3d(self.mesh.clone()), look, self.bounds, NoAutoAabb, Triangles(self.triangles))
    }

    /// `None` if one is not there.
    pub(crate) fn replace_meshes(
        &mut self,
        mut moved: impl FnMut(&Handle<Mesh>) -> Option<Handle<Mesh>>,
    ) -> Option<()> {
        self.mesh = moved(&self.mesh)?;
        if let Some(more) = &mut self.more {
            *more = more.iter().map(|(mesh, look)| Some((moved(mesh)?, look.clone()))).collect::<Option<_>>()?;
        }
        Some(())
    }

    pub(crate) fn spawn_children<'a>(world: &mut World, bodies: impl Iterator<Item = (Entity, &'a Self)>) {
        let children = bodies.flat_map(|(body, drawing)| {
            drawing.more.iter().flat_map(|more| more.iter()).map(move |(mesh, look)| {
                (ChildOf(body), Mesh3d(mesh.clone()), MeshMaterial3d(look.clone()), drawing.bounds, NoAutoAabb)
            })
        });
        let children: Vec<_> = children.collect();
        if !children.is_empty() {
            world.spawn_batch(children);
        }
    }
}
