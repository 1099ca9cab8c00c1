//! Meshes for objects and their pieces.

mod appearance;
mod batch;
mod drawing;
mod following;
mod layer;
mod meshes;
mod motion_vectors;
mod warm_up;

use std::sync::Arc;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

pub(crate) use appearance::Appearance;
pub(crate) use batch::{BATCH_PIECES, Batch};
pub(crate) use drawing::Drawing;
pub(crate) use layer::Layer;
pub(crate) use meshes::ready_to_draw;
pub(crate) use warm_up::Pipelines;
pub use warm_up::StandIn;

use crate::level::hide_with_levels;
use crate::material::MaterialSwaps;

pub(crate) fn add_to(app: &mut App) {
    batch::add_to(app);
    motion_vectors::add_to(app);
    let follow = (hide_with_levels, following::follow_pieces, following::follow_bodies).chain();
    let follow = follow.after(PhysicsSet::Writeback).before(TransformSystems::Propagate);
    app.add_observer(following::note_plain_appearance).add_systems(
        PostUpdate,
        follow.before(VisibilitySystems::CalculateBounds).before(VisibilitySystems::VisibilityPropagate),
    );
}

/// How one piece is drawn.
#[derive(Debug, Clone)]
pub(crate) enum Drawn {
    Alone(Arc<Drawing>),
    /// It is the piece of this number in a batch.
    InBatch(Arc<Batch>, usize),
}

impl Drawn {
    pub(crate) fn triangles(&self) -> u32 {
        match self {
            Self::Alone(drawing) => drawing.triangles,
            Self::InBatch(batch, joint) => batch.extents[*joint].triangles as u32,
        }
    }

    /// Returns its meshes. Those of a batch count as its first piece's.
    pub(crate) fn own_layers(&self) -> &[Layer] {
        match self {
            Self::Alone(drawing) => &drawing.layers,
            Self::InBatch(batch, 0) => &batch.layers,
            Self::InBatch(..) => &[],
        }
    }

    /// Starts to draw each body.
    pub(crate) fn spawn(
        world: &mut World,
        bodies: &[Entity],
        drawn: &[Self],
        swaps: &MaterialSwaps,
        appearance: &Appearance,
    ) {
        let mut batched = Vec::with_capacity(bodies.len());
        for (&body, drawn) in bodies.iter().zip(drawn) {
            appearance.put_on(world, body);
            match drawn {
                Self::Alone(drawing) => drawing.put_on(world, body, swaps),
                Self::InBatch(batch, joint) => batched.push((body, batch, *joint)),
            }
        }
        Batch::spawn(world, batched, swaps, appearance);
    }
}
