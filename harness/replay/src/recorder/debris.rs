//! Counts the hulls of a run's pieces, and the pieces that were simplified, frozen or lost.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyId, Breakable, Cleared, Cluster, Frozen, Limits, Projectile, Simplified};
use shatterbench_results::RunFacts;

use crate::playback::Poses;

#[derive(Resource, Default)]
pub(crate) struct DebrisTally {
    /// The bounding box of the bodies that were fixed at load.
    level: Option<Aabb>,
    /// The highest id among the pieces that have been counted.
    counted: Option<BodyId>,
    hulls: u32,
    simplified: u32,
    lost_and_cleared: u32,
}

pub(crate) fn hulls_in(collider: &Collider) -> u32 {
    collider.as_compound().map_or(collider.raw.is_convex().into(), |compound| compound.shapes().len() as u32)
}

impl DebrisTally {
    /// Call it once the scene's bodies are spawned.
    pub(crate) fn start(world: &mut World) {
        let mut bodies = world.query::<(&RigidBody, &Collider, &Transform)>();
        let fixed = bodies.iter(world).filter(|(body_type, ..)| **body_type == RigidBody::Fixed);
        let boxes = fixed.map(|(_, it, pose)| it.raw.compute_aabb(&Pose::from_parts(pose.translation, pose.rotation)));
        let level = boxes.reduce(|all, one| all.merged(&one));
        world.insert_resource(Self { level, ..default() });
        world.add_observer(
            |cleared: On<Cleared>, bodies: Query<(&Transform, Has<Projectile>)>, mut tally: ResMut<Self>| {
                let is_lost = bodies.get(cleared.body).is_ok_and(|(pose, is_ball)| tally.is_lost(pose, is_ball));
                tally.lost_and_cleared += u32::from(is_lost);
            },
        );
    }

    /// Returns whether a body has fallen below the level. A ball counts only if it is directly under the level, since
    /// one that flew off the side shows no fault in the floor.
    fn is_lost(&self, pose: &Transform, is_ball: bool) -> bool {
        let at = pose.translation;
        self.level
            .is_some_and(|level| at.y < level.mins.y && (!is_ball || at.clamp(level.mins, level.maxs).xz() == at.xz()))
    }

    /// Adds the pieces that are not yet counted. Call it after each frame in which something broke.
    pub(super) fn count_new_pieces(world: &mut World) {
        let mut pieces = world.query::<(&BodyId, &Breakable, &Collider, Has<Simplified>)>();
        world.resource_scope(|world, mut tally: Mut<Self>| {
            let counted = tally.counted;
            for (&id, _, collider, is_simple) in
                pieces.iter(world).filter(|(id, it, ..)| Some(**id) > counted && it.depth() > 0)
            {
                tally.hulls += hulls_in(collider);
                tally.simplified += u32::from(is_simple);
                tally.counted = tally.counted.max(Some(id));
            }
        });
    }

    pub(crate) fn add_to(facts: &mut RunFacts, world: &mut World) {
        let frozen = world.query::<&Frozen>().iter(world).count() as u32;
        let mut bodies = world.query_filtered::<(Entity, Has<Projectile>), (With<BodyId>, Without<Cluster>)>();
        let (tally, limits) = (world.resource::<Self>(), world.resource::<Limits>());
        let is_lost = |(body, is_ball)| Poses::in_world(world, body).is_some_and(|pose| tally.is_lost(&pose, is_ball));
        let lost = bodies.iter(world).filter(|body| is_lost(*body)).count() as u32;
        facts.hulls = tally.counted.map(|_| tally.hulls);
        facts.frozen_pieces = limits.freeze_frames.map(|_| frozen);
        facts.simplified_pieces = limits.simple_size.map(|_| tally.simplified);
        facts.lost_bodies = Some(lost + tally.lost_and_cleared).filter(|lost| *lost > 0);
    }
}
