//! Reserves space in Bevy's mesh buffers at load, for the pieces that are to come.
//!
//! A full buffer is replaced and copied in the frame that needs more, and never shrinks. So a blank mesh that is
//! uploaded and then dropped spares a break that copy.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::meshes::{Layout, blank_mesh};
use super::warm_up::{Pipelines, StandIn};
use crate::{Breakable, Shape};

/// A generous estimate of the vertices in one piece of a flat pane.
const VERTICES_PER_FLAT_PIECE: usize = 50;
/// A generous estimate of the new vertices in one piece that is cut in three dimensions.
const VERTICES_PER_SOLID_PIECE: usize = 300;
/// A generous estimate of the vertices that a break makes for each triangle of the unbroken solid.
const VERTICES_PER_TRIANGLE: usize = 2;
/// The most vertices that are reserved for one layout, which take about 30 MB.
const MAX_VERTICES: usize = 650_000;

/// Keeps a blank mesh alive until the stand-ins are despawned.
#[derive(Component)]
struct Blank(#[expect(dead_code, reason = "it is only held")] Handle<Mesh>);

/// The number of vertices to reserve, by their layout and by whether they are skinned.
#[derive(Default)]
pub(crate) struct Headroom(BTreeMap<(Layout, bool), usize>);

impl Headroom {
    /// Adds room for the object's first break only.
    pub(crate) fn add(&mut self, object: &Breakable, pipelines: &Pipelines) {
        let vertices = match object.shape() {
            Shape::Solid(it) => {
                VERTICES_PER_SOLID_PIECE * object.piece_count() + VERTICES_PER_TRIANGLE * it.triangle_count()
            }
            Shape::Pane(_) if object.flat_pane().is_some() => VERTICES_PER_FLAT_PIECE * object.piece_count(),
            Shape::Pane(_) => VERTICES_PER_SOLID_PIECE * object.piece_count(),
        };
        let is_batched = object.palette().allows_batches();
        // The remainder of a partial fracture is drawn alone, and so is not skinned.
        let skinnings = [(true, is_batched), (false, !is_batched || object.settings().radius.is_some())];
        for (is_skinned, _) in skinnings.into_iter().filter(|(_, is_used)| *is_used) {
            for layout in &pipelines.piece_layouts {
                *self.0.entry((*layout, is_skinned)).or_default() += vertices;
            }
        }
    }

    pub(crate) fn make(self, world: &mut World) {
        for ((layout, is_skinned), vertices) in self.0 {
            let mesh = blank_mesh(layout, vertices.min(MAX_VERTICES), is_skinned);
            let handle = world.resource_mut::<Assets<Mesh>>().add(mesh);
            world.spawn((StandIn, Blank(handle)));
        }
    }
}
