//! Meshes for objects and their pieces.

mod appearance;
mod batch;
mod drawing;
mod drawn;
mod following;
mod headroom;
mod meshes;
mod meshlets;
mod motion_vectors;
mod submesh;
mod warm_up;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

pub(crate) use appearance::Appearance;
pub(crate) use drawing::Drawing;
pub(crate) use drawn::{Drawn, PieceSurfaces};
pub(crate) use headroom::Headroom;
pub(crate) use meshes::ready_to_draw;
pub(crate) use meshlets::MeshletMeshes;
pub(crate) use submesh::Submesh;
pub(crate) use warm_up::Pipelines;
pub use warm_up::StandIn;

use crate::level::hide_with_levels;

pub(crate) fn add_to(app: &mut App) {
    batch::add_to(app);
    motion_vectors::add_to(app);
    let follow = (hide_with_levels, following::follow_pieces, following::follow_bodies).chain();
    let follow = follow.after(PhysicsSet::Writeback).before(TransformSystems::Propagate);
    app.add_observer(following::follow_removed_appearance).add_systems(
        PostUpdate,
        follow.before(VisibilitySystems::CalculateBounds).before(VisibilitySystems::VisibilityPropagate),
    );
}
