//! Draws the pieces of one break together: a skinned mesh for each material, with a joint for each piece.
//!
//! Bevy spends about 10 µs a frame on each mesh of its own, and more to upload one. A joint costs a matrix.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use shatterbench_fracture::{Pane, Surface};

use super::appearance::Appearance;
use super::layer::Layer;
use super::meshes::{Extent, Merged, mesh_of, mesh_of_panes};
use crate::material::MaterialSwaps;
use crate::{AnyMaterial, Palette};

/// The most joints that Bevy's skins have on every device.
pub(crate) const BATCH_PIECES: usize = bevy::pbr::MAX_JOINTS;
const _: () = assert!(BATCH_PIECES <= 256, "a joint's number is one byte");

#[derive(Debug)]
pub(crate) struct Batch {
    pub layers: Vec<Layer>,
    pub extents: Arc<[Extent]>,
}

impl Batch {
    pub(crate) fn of_panes(palette: &Palette, panes: &[Arc<Pane>]) -> Self {
        let (mesh, extents) = mesh_of_panes(panes, true);
        Self { layers: vec![Layer::new(mesh, &palette.outside)], extents: extents.into() }
    }

    /// Takes each piece's surfaces, [ready to draw](super::ready_to_draw), and its origin.
    pub(crate) fn of_surfaces(palette: &Palette, pieces: impl Iterator<Item = (Vec<Surface>, DVec3)>) -> Self {
        let (mut merged, mut extents) = (Merged::default(), Vec::with_capacity(pieces.size_hint().0));
        for ((mut surfaces, origin), joint) in pieces.zip(0..=u8::MAX) {
            surfaces.iter_mut().flat_map(|surface| &mut surface.positions).for_each(|point| *point -= origin);
            let triangles = surfaces.iter().map(|surface| surface.triangles.len()).sum();
            let points = surfaces.iter().flat_map(|surface| &surface.positions).map(|point| point.as_vec3());
            extents.push(Extent::of(triangles, points));
            surfaces.into_iter().for_each(|surface| merged.add(palette, surface, joint));
        }
        let layer =
            |(material, surface, joints): (_, _, Vec<u8>)| Layer::new(mesh_of(surface, DVec3::ZERO, &joints), material);
        Self { layers: merged.into_iter().map(layer).collect(), extents: extents.into() }
    }

    /// Draws each body as the piece of this number in its batch. A method need not use every piece.
    pub(super) fn spawn(
        world: &mut World,
        bodies: Vec<(Entity, &Arc<Self>, usize)>,
        swaps: &MaterialSwaps,
        appearance: &Appearance,
    ) {
        let mut groups: Vec<(&Arc<Self>, Vec<Option<Entity>>)> = Vec::new();
        for (body, batch, joint) in bodies {
            let has_room =
                |(other, pieces): &(&Arc<Self>, Vec<Option<_>>)| Arc::ptr_eq(other, batch) && pieces[joint].is_none();
            let index = groups.iter().rposition(has_room).unwrap_or(groups.len());
            if index == groups.len() {
                groups.push((batch, vec![None; batch.extents.len()]));
            }
            groups[index].1[joint] = Some(body);
        }
        for (batch, pieces) in groups {
            for layer in &batch.layers {
                let (extents, material) = (batch.extents.clone(), swaps.apply(&layer.material).clone());
                let skin = BatchSkin { pieces: pieces.clone(), extents, material, appearance: appearance.clone() };
                let mesh = layer.handle(world);
                skin.spawn(world, mesh, default());
            }
        }
    }
}

/// Draws one layer of a batch, for those of its pieces that have one appearance.
#[derive(Component, Clone)]
pub(super) struct BatchSkin {
    /// The body of each joint, unless that has gone or is drawn by another entity.
    pub pieces: Vec<Option<Entity>>,
    pub extents: Arc<[Extent]>,
    material: AnyMaterial,
    pub appearance: Appearance,
}

type SkinBundle = (Mesh3d, SkinnedMesh, BatchSkin, (Transform, Aabb), NoAutoAabb);

impl BatchSkin {
    pub(super) fn spawn(self, world: &mut World, mesh: Handle<Mesh>, bounds: (Transform, Aabb)) {
        let skin = world.resource::<Skins>().skin_of(&self.pieces);
        let (material, appearance) = (self.material.clone(), self.appearance.clone());
        let entity = material.spawn::<SkinBundle>(world, (Mesh3d(mesh), skin, self, bounds, NoAutoAabb)).id();
        appearance.put_on(world, entity);
    }
}

#[derive(Resource)]
pub(super) struct Skins {
    /// Each piece's vertices are relative to its own body.
    identities: Handle<SkinnedMeshInverseBindposes>,
    /// The joint of a piece that is not drawn. Its scale is zero, so the piece's triangles cover nothing.
    pub nowhere: Entity,
}

impl Skins {
    pub(super) fn skin_of(&self, pieces: &[Option<Entity>]) -> SkinnedMesh {
        let joints = pieces.iter().map(|piece| piece.unwrap_or(self.nowhere)).collect();
        SkinnedMesh { inverse_bindposes: self.identities.clone(), joints }
    }
}

pub(super) fn add_to(app: &mut App) {
    let world = app.world_mut();
    let identities = world
        .get_resource_or_init::<Assets<SkinnedMeshInverseBindposes>>()
        .add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; BATCH_PIECES]));
    let nowhere = world.spawn(GlobalTransform::from_scale(Vec3::ZERO)).id();
    // A batch's archetype is made at start-up, so that the frame of the first break need not.
    let create_archetype = |world: &mut World| {
        world.spawn_batch(std::iter::empty::<(SkinBundle, MeshMaterial3d<StandardMaterial>)>());
    };
    app.insert_resource(Skins { identities, nowhere }).add_systems(PostStartup, create_archetype);
}
