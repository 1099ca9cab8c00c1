//! A body's meshes. Bevy draws one material an entity, so further materials go to children.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Surface};

use super::Palette;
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
            surfaces = surfaces.into_iter().reduce(joined).into_iter().collect();
        }
        let bounds = Bounds::of(surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point - origin));
        let triangles = surfaces.iter().map(|surface| surface.triangles.len() as u32).sum();
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut layers = surfaces.into_iter().map(|surface| {
            let look = palette.of(surface.material).clone();
            (meshes.add(mesh_of(surface, origin)), look)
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

    /// What goes on the body itself.
    pub(crate) fn bundle(&self, palette: &Palette) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> + use<> {
        let look = MeshMaterial3d(self.look.as_ref().unwrap_or(&palette.plain).clone());
        (Mesh3d(self.mesh.clone()), look, self.bounds, NoAutoAabb, Triangles(self.triangles))
    }

    /// `None` if one is not there.
    pub(crate) fn move_meshes(&mut self, from: &mut Assets<Mesh>, to: &mut Assets<Mesh>) -> Option<()> {
        let mut moved = |mesh: &Handle<Mesh>| Some(to.add(from.remove_untracked(mesh)?));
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

/// Two surfaces of a pane, which have normals and UVs and nothing else, as one of its outside.
fn joined(mut all: Surface, more: Surface) -> Surface {
    let first = all.positions.len() as u32;
    all.triangles.extend(more.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    all.positions.extend(more.positions);
    all.normals.extend(more.normals);
    all.uvs.extend(more.uvs);
    all
}

/// It always has normals and UVs, and any other attribute that the surface has.
pub(super) fn mesh_of(surface: Surface, origin: DVec3) -> Mesh {
    let Surface { positions, normals, mut uvs, second_uvs, tangents, colours, triangles, .. } = surface;
    uvs.resize(positions.len(), Vec2::ZERO);
    let positions: Vec<Vec3> = positions.iter().map(|point| (point - origin).as_vec3()).collect();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(triangles.into_flattened()));
    if !second_uvs.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, second_uvs);
    }
    for (attribute, values) in [(Mesh::ATTRIBUTE_TANGENT, tangents), (Mesh::ATTRIBUTE_COLOR, colours)] {
        if !values.is_empty() {
            mesh.insert_attribute(attribute, values);
        }
    }
    if normals.is_empty() {
        return mesh.with_duplicated_vertices().with_computed_flat_normals();
    }
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}
