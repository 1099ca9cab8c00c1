//! Draws the pieces of one break together: a skinned mesh for each material, with a joint for each piece.
//!
//! Bevy spends about 10 µs a frame on each mesh of its own, and more to upload one. A joint costs a matrix.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, VisibilitySystems};
use bevy::math::DVec3;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use shatterbench_fracture::Surface;

use super::meshes::{Extent, Layout, append, layout_of, mesh_of};
use super::palette::Palette;

/// The most joints that Bevy's skins have on every device.
pub(crate) const BATCH_PIECES: usize = bevy::pbr::MAX_JOINTS;
const _: () = assert!(BATCH_PIECES <= 256, "a joint's number is one byte");

/// What surfaces of one mesh share: their material, their layout, and whether they lack normals.
type LayerKey<'a> = (&'a Handle<StandardMaterial>, Layout, bool);

#[derive(Debug, Clone)]
pub(crate) struct Batch {
    /// A mesh without a material has that of whichever object it is spawned for.
    pub layers: Vec<(Handle<Mesh>, Option<Handle<StandardMaterial>>)>,
    pub extents: Arc<[Extent]>,
}

impl Batch {
    /// From what `mesh_of_panes` gives.
    pub(crate) fn of_panes(world: &mut World, (mesh, extents): (Mesh, Vec<Extent>)) -> Self {
        Self { layers: vec![(world.resource_mut::<Assets<Mesh>>().add(mesh), None)], extents: extents.into() }
    }

    /// From each piece's origin, and its surfaces as the palette gives them.
    pub(crate) fn of_surfaces(world: &mut World, palette: &Palette, pieces: Vec<(Vec<Surface>, DVec3)>) -> Self {
        let mut layers: Vec<(LayerKey, Surface, Vec<u8>)> = Vec::new();
        let mut extents = Vec::with_capacity(pieces.len());
        for ((mut surfaces, origin), joint) in pieces.into_iter().zip(0..=u8::MAX) {
            surfaces.iter_mut().flat_map(|surface| &mut surface.positions).for_each(|point| *point -= origin);
            let triangles = surfaces.iter().map(|surface| surface.triangles.len()).sum();
            let points = surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point.as_vec3());
            extents.push(Extent::of(triangles, points));
            for surface in surfaces {
                let key = (palette.of(surface.material), layout_of(&surface), surface.normals.is_empty());
                match layers.iter_mut().find(|(other, ..)| *other == key) {
                    Some((_, all, joints)) => {
                        append(all, surface);
                        joints.resize(all.positions.len(), joint);
                    }
                    None => {
                        let joints = vec![joint; surface.positions.len()];
                        layers.push((key, surface, joints));
                    }
                }
            }
        }
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let layers = layers.into_iter().map(|((material, ..), surface, joints)| {
            (meshes.add(mesh_of(surface, DVec3::ZERO, &joints)), Some(material.clone()))
        });
        Self { layers: layers.collect(), extents: extents.into() }
    }

    /// Draws each body as the piece of this number in its batch. A method need not use every piece.
    pub(crate) fn spawn<'a>(
        world: &mut World,
        palette: &Palette,
        bodies: impl Iterator<Item = (Entity, &'a Arc<Self>, usize)>,
    ) {
        let Skins { identities, nowhere } = world.resource::<Skins>().clone();
        let mut groups: Vec<(&Arc<Self>, Vec<Entity>)> = Vec::new();
        for (body, batch, joint) in bodies {
            let has_room =
                |(other, joints): &(&Arc<Self>, Vec<Entity>)| Arc::ptr_eq(other, batch) && joints[joint] == nowhere;
            let index = groups.iter().rposition(has_room).unwrap_or(groups.len());
            if index == groups.len() {
                groups.push((batch, vec![nowhere; batch.extents.len()]));
            }
            groups[index].1[joint] = body;
        }
        for (batch, joints) in groups {
            for (mesh, material) in &batch.layers {
                world.spawn((
                    (Mesh3d(mesh.clone()), MeshMaterial3d(material.as_ref().unwrap_or(&palette.outside).clone())),
                    SkinnedMesh { inverse_bindposes: identities.clone(), joints: joints.clone() },
                    (Extents(batch.extents.clone()), Aabb::default(), NoAutoAabb),
                ));
            }
        }
    }
}

#[derive(Component)]
struct Extents(Arc<[Extent]>);

#[derive(Resource, Clone)]
pub(super) struct Skins {
    /// Each piece's vertices are relative to its own body.
    identities: Handle<SkinnedMeshInverseBindposes>,
    /// The joint of a piece that has gone. Its scale is zero, so the piece's triangles cover nothing.
    nowhere: Entity,
}

impl Skins {
    /// A skin that draws nothing.
    pub(super) fn stand_in(&self) -> SkinnedMesh {
        SkinnedMesh { inverse_bindposes: self.identities.clone(), joints: vec![self.nowhere] }
    }
}

pub(crate) fn add_to(app: &mut App) {
    let world = app.world_mut();
    let identities = world
        .get_resource_or_init::<Assets<SkinnedMeshInverseBindposes>>()
        .add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; BATCH_PIECES]));
    let nowhere = world.spawn(GlobalTransform::from_scale(Vec3::ZERO)).id();
    app.insert_resource(Skins { identities, nowhere }).add_systems(
        PostUpdate,
        follow_pieces
            .after(bevy_rapier3d::prelude::PhysicsSet::Writeback)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::CalculateBounds),
    );
}

/// Keeps each batch's bounds round its pieces, for culling and sorting, and removes it after the last.
fn follow_pieces(
    mut commands: Commands,
    skins: Res<Skins>,
    mut batches: Query<(Entity, &Extents, &mut SkinnedMesh, &mut Transform, &mut Aabb)>,
    bodies: Query<&Transform, Without<Extents>>,
) {
    for (entity, Extents(extents), mut skin, mut pose, mut bounds) in &mut batches {
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (index, Extent { radius, .. }) in extents.iter().enumerate() {
            match bodies.get(skin.joints[index]) {
                Ok(body) => (low, high) = (low.min(body.translation - radius), high.max(body.translation + radius)),
                Err(_) if skin.joints[index] != skins.nowhere => skin.joints[index] = skins.nowhere,
                Err(_) => {}
            }
        }
        if low.x > high.x {
            commands.entity(entity).despawn();
            continue;
        }
        pose.set_if_neq(Transform::from_translation(low.midpoint(high)));
        bounds.set_if_neq(Aabb::from_min_max((low - high) / 2.0, (high - low) / 2.0));
    }
}
