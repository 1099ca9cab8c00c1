//! Where a body is now. Its `GlobalTransform` is a frame old before Rapier's step, and unset for a new one.

use bevy::prelude::*;
use bevy_rapier3d::prelude::TransformInterpolation;

use crate::contexts::carrying_body;

/// Where the centroid is in a whole object's frame. A piece's is at its origin.
#[derive(Component)]
pub(crate) struct CentroidAt(pub Vec3);

pub(crate) fn global_transform(world: &World, entity: Entity) -> GlobalTransform {
    let own = world.get::<Transform>(entity).copied().unwrap_or_default();
    let parent = world.get::<ChildOf>(entity).map(|child_of| global_transform(world, child_of.parent()));
    parent.map_or(own.into(), |parent| parent * own)
}

/// The frame that Rapier gives its collider, which has the scale in it.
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

/// The pose of a breakable body's centroid.
pub(crate) fn centroid_pose(world: &World, body: Entity) -> Transform {
    let mut pose = world_pose(world, body);
    if let Some(CentroidAt(centroid)) = world.get(body) {
        pose.translation = pose.transform_point(*centroid);
    }
    pose
}
