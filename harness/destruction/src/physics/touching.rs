//! Which bodies touch, judged by their colliders, so that it serves every method's pieces.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::distance;
use bevy_rapier3d::prelude::Collider;

use super::pose::world_pose;

/// Pieces touch across a gap of this share of the smaller one's diagonal: hulls lie a little inside
/// their pieces, and an artist's pieces have a margin.
const GAP_SHARE: f32 = 0.02;

/// The places, in a list of pieces, of those that one of them touches.
pub(crate) type Touching = Arc<[u32]>;

pub(crate) struct Placed<'a> {
    collider: &'a Collider,
    pose: Pose,
    bounds: Aabb,
}

impl<'a> Placed<'a> {
    pub(crate) fn new(collider: &'a Collider, pose: &Transform) -> Self {
        let pose = Pose::from_parts(pose.translation, pose.rotation);
        Self { collider, pose, bounds: collider.raw.compute_aabb(&pose) }
    }

    /// `None` if the game has despawned it.
    pub(crate) fn of(world: &'a World, body: Entity) -> Option<Self> {
        Some(Self::new(world.get(body)?, &world_pose(world, body)))
    }

    pub(crate) fn is_within(&self, gap: f32, other: &Placed) -> bool {
        self.bounds.loosened(gap).intersects(&other.bounds)
            && distance(&self.pose, &*self.collider.raw, &other.pose, &*other.collider.raw)
                .is_ok_and(|apart| apart <= gap)
    }

    pub(crate) fn touches(&self, other: &Placed) -> bool {
        self.is_within(GAP_SHARE * self.bounds.extents().length().min(other.bounds.extents().length()), other)
    }

    pub(crate) fn nearest_to(&self, other: &Placed) -> Vec3 {
        self.collider.raw.project_point(&self.pose, other.pose.translation, true).point
    }
}

pub(crate) fn among(pieces: &[Placed]) -> Vec<Touching> {
    let mut touching = vec![Vec::new(); pieces.len()];
    for (later, piece) in pieces.iter().enumerate() {
        for earlier in (0..later).filter(|&earlier| piece.touches(&pieces[earlier])) {
            touching[later].push(earlier as u32);
            touching[earlier].push(later as u32);
        }
    }
    touching.into_iter().map(Touching::from).collect()
}
