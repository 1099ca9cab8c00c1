//! Adapts a fragile entity's place in its hierarchy to Rapier.
//!
//! Rapier writes a wrong `Transform` back to a body under a rotated parent, and to one mirrored on any axis but X.

use bevy::math::DMat3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::motion::Carried;
use crate::pose::{global_transform, world_pose};
use crate::{Fragile, level};

/// Keeps Rapier from misplacing an entity. A dynamic body that Rapier would misplace leaves its parent. A fixed or
/// misplaced kinematic body under a parent loses its `RigidBody`, so that its collider follows the parent, unless a
/// physics joint needs that body.
pub(super) fn adapt_to_rapier(world: &mut World, entity: Entity) {
    let body_type = world.get::<RigidBody>(entity).copied().unwrap_or(RigidBody::Fixed);
    let has_parent = world.get::<ChildOf>(entity).is_some();
    let is_mirrored = own_transform(world, entity).scale.min_element() < 0.0;
    let is_plain = |ancestor: Entity| {
        let Transform { rotation, scale, .. } = own_transform(world, ancestor);
        rotation == Quat::IDENTITY && scale == Vec3::splat(scale.x.abs()) && world.get::<RigidBody>(ancestor).is_none()
    };
    let is_misplaced = is_mirrored || !ancestors(world, entity).all(is_plain);
    if has_parent && (body_type == RigidBody::Fixed || is_misplaced && body_type != RigidBody::Dynamic) {
        if !is_jointed(world, entity) {
            world.entity_mut(entity).remove::<RigidBody>();
        }
    } else if is_misplaced {
        let scale = scaling_of(world, entity).diagonal().as_vec3();
        let in_world = global_transform(world, entity).compute_transform().with_scale(scale);
        if let Some(link) = has_parent.then(|| level::link_of(world, entity)).flatten() {
            world.entity_mut(entity).insert(link);
        }
        world.entity_mut(entity).remove::<ChildOf>().insert(in_world);
    }
}

type JointData<'a> = (Entity, AnyOf<(&'a ImpulseJoint, &'a MultibodyJoint)>);

fn ends_of(
    (entity, joints): (Entity, (Option<&ImpulseJoint>, Option<&MultibodyJoint>)),
) -> impl Iterator<Item = Entity> {
    [Some(entity), joints.0.map(|joint| joint.parent), joints.1.map(|joint| joint.parent)].into_iter().flatten()
}

fn is_jointed(world: &mut World, entity: Entity) -> bool {
    world.query::<JointData>().iter(world).flat_map(ends_of).any(|end| end == entity)
}

/// Gives a prop its `RigidBody` back when a physics joint is attached to it.
pub(super) fn restore_jointed_body(
    inserted: On<Insert, (ImpulseJoint, MultibodyJoint)>,
    joints: Query<JointData>,
    bodiless: Query<(), (With<Fragile>, Without<RigidBody>)>,
    mut commands: Commands,
) {
    for end in joints.get(inserted.entity).into_iter().flat_map(ends_of).filter(|end| bodiless.contains(*end)) {
        // Rapier attaches a collider to a body only when it creates the collider, so the handle is removed.
        commands.entity(end).try_insert(RigidBody::Fixed).try_remove::<(Carried, RapierColliderHandle)>();
    }
}

/// Returns the matrix from the entity's own coordinates to those of its collider, which has no scale.
///
/// Unless a parent shears the entity, its pose adds no rounding, so instances of a prop get exactly the same solid.
pub(super) fn scaling_of(world: &World, entity: Entity) -> DMat3 {
    let scale_of = |entity| own_transform(world, entity).scale.as_dvec3();
    if ancestors(world, entity).map(scale_of).any(|scale| scale.abs().max_element() != scale.abs().min_element()) {
        let unturned = Mat3A::from_quat(world_pose(world, entity).rotation.inverse());
        return Mat3::from(unturned * global_transform(world, entity).affine().matrix3).as_dmat3();
    }
    let scale = ancestors(world, entity).map(scale_of).fold(scale_of(entity), |all, one| all * one);
    // Bevy puts a mirror on X when it decomposes a matrix.
    let scale = scale.abs().with_x(scale.x.abs().copysign(scale.element_product()));
    DMat3::from_diagonal(scale.as_vec3().as_dvec3())
}

fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent)).skip(1)
}

fn own_transform(world: &World, entity: Entity) -> Transform {
    world.get(entity).copied().unwrap_or_default()
}
