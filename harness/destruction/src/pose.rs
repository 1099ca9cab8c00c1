//! Computes a body's current pose. Its `GlobalTransform` is a frame old before Rapier's step, and unset on a new body.

use bevy::prelude::*;
use bevy_rapier3d::prelude::TransformInterpolation;

use crate::contexts::carrying_body;

/// The position of the centroid in a whole object's frame. A piece's centroid is at its origin.
#[derive(Component)]
pub(crate) struct CentroidAt(pub Vec3);

pub(crate) fn global_transform(world: &World, entity: Entity) -> GlobalTransform {
    let own = world.get::<Transform>(entity).copied().unwrap_or_default();
    let parent = world.get::<ChildOf>(entity).map(|child_of| global_transform(world, child_of.parent()));
    parent.map_or(own.into(), |parent| parent * own)
}

/// Returns an entity's position and rotation in world space. The scale is left out, since Rapier bakes it into the
/// collider.
pub(crate) fn world_pose(world: &World, entity: Entity) -> Transform {
    // An interpolated body is drawn up to a step behind its place in the simulation.
    if let Some(body) = world.get::<TransformInterpolation>(entity).and_then(|_| carrying_body(world, entity)) {
        return Transform::from_translation(body.translation()).with_rotation(*body.rotation());
    }
    match (world.get::<Transform>(entity), world.get::<ChildOf>(entity)) {
        (Some(own), None) => own.with_scale(Vec3::ONE),
        _ => global_transform(world, entity).compute_transform().with_scale(Vec3::ONE),
    }
}

/// Returns the pose of a breakable body's centroid, in world space.
pub(crate) fn centroid_pose(world: &World, body: Entity) -> Transform {
    let mut pose = world_pose(world, body);
    if let Some(CentroidAt(centroid)) = world.get(body) {
        pose.translation = pose.transform_point(*centroid);
    }
    pose
}
