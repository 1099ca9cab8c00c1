//! Draws the pieces of one break together: a skinned mesh for each material, with a skin joint (a bone) for each piece.
//!
//! Bevy spends about 10 µs a frame on each separate mesh, and more to upload one. A skin joint costs only a matrix.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use shatterbench_fracture::Pane;

use super::appearance::Appearance;
use super::meshes::{Extent, mesh_of_panes};
use super::submesh::Submesh;
use crate::material::MaterialSwaps;
use crate::{AnyMaterial, Palette};

/// The most pieces in a batch, which is the number of joints that Bevy's skins support on every device.
pub(super) const BATCH_PIECES: usize = bevy::pbr::MAX_JOINTS;
const _: () = assert!(BATCH_PIECES <= 256, "a joint's number is one byte");

#[derive(Debug)]
pub(crate) struct Batch {
    pub submeshes: Vec<Submesh>,
    pub extents: Arc<[Extent]>,
}

impl Batch {
    pub(super) fn of_panes(palette: &Palette, panes: &[Arc<Pane>]) -> Self {
        let (mesh, extents) = mesh_of_panes(panes, true);
        Self { submeshes: vec![Submesh::new(mesh, &palette.outside)], extents: extents.into() }
    }

    /// Draws each body as the piece at the given skin joint of its batch. A method need not use every piece of a batch.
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
            for submesh in &batch.submeshes {
                BatchSkin::draw(world, submesh, (pieces.clone(), batch.extents.clone()), swaps, appearance);
            }
        }
    }
}

/// Draws one submesh of a batch, for those of its pieces that share an appearance.
#[derive(Component, Clone)]
pub(super) struct BatchSkin {
    /// The rigid body that moves each skin joint, by the joint's index. An entry is `None` if that body has been
    /// despawned, or is drawn by another entity.
    pub pieces: Vec<Option<Entity>>,
    pub extents: Arc<[Extent]>,
    /// The inverse bind poses. They are `None` if each piece's vertices are already relative to its own body.
    bindposes: Option<Handle<SkinnedMeshInverseBindposes>>,
    material: AnyMaterial,
    pub appearance: Appearance,
}

type SkinBundle = (Mesh3d, SkinnedMesh, BatchSkin, (Transform, Aabb), NoAutoAabb);

impl BatchSkin {
    pub(super) fn draw(
        world: &mut World,
        submesh: &Submesh,
        (pieces, extents): (Vec<Option<Entity>>, Arc<[Extent]>),
        swaps: &MaterialSwaps,
        appearance: &Appearance,
    ) {
        let bindposes = extents.iter().any(|extent| extent.offset != Vec3::ZERO).then(|| {
            let matrices: Vec<Mat4> = extents.iter().map(|extent| Mat4::from_translation(extent.offset)).collect();
            world.resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(SkinnedMeshInverseBindposes::from(matrices))
        });
        let (material, mesh) = (swaps.apply(&submesh.material).clone(), submesh.handle(world));
        Self { pieces, extents, bindposes, material, appearance: appearance.clone() }.spawn(world, mesh, default());
    }

    pub(super) fn spawn(self, world: &mut World, mesh: Handle<Mesh>, bounds: (Transform, Aabb)) {
        let skin = world.resource::<Skins>().skin_of(&self.pieces, self.bindposes.as_ref());
        let (material, appearance) = (self.material.clone(), self.appearance.clone());
        let entity = material.spawn::<SkinBundle>(world, (Mesh3d(mesh), skin, self, bounds, NoAutoAabb)).id();
        appearance.put_on(world, entity);
    }
}

#[derive(Resource)]
pub(super) struct Skins {
    identities: Handle<SkinnedMeshInverseBindposes>,
    /// The skin joint of a piece that is not drawn. Its scale is zero, so the piece's triangles cover nothing.
    pub hidden_joint: Entity,
}

impl Skins {
    pub(super) fn skin_of(
        &self,
        pieces: &[Option<Entity>],
        bindposes: Option<&Handle<SkinnedMeshInverseBindposes>>,
    ) -> SkinnedMesh {
        let joints = pieces.iter().map(|piece| piece.unwrap_or(self.hidden_joint)).collect();
        SkinnedMesh { inverse_bindposes: bindposes.unwrap_or(&self.identities).clone(), joints }
    }
}

pub(super) fn add_to(app: &mut App) {
    let world = app.world_mut();
    let identities = world
        .get_resource_or_init::<Assets<SkinnedMeshInverseBindposes>>()
        .add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; BATCH_PIECES]));
    let hidden_joint = world.spawn(GlobalTransform::from_scale(Vec3::ZERO)).id();
    // A batch's archetype is created at start-up, which spares the frame of the first break that work.
    let create_archetype = |world: &mut World| {
        world.spawn_batch(std::iter::empty::<(SkinBundle, MeshMaterial3d<StandardMaterial>)>());
    };
    app.insert_resource(Skins { identities, hidden_joint }).add_systems(PostStartup, create_archetype);
}
