//! Moves a structure's members (its objects and pieces) between being fixed, being part of a [`Cluster`], and being
//! loose.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::components::body::Standing;
use crate::motion::{Carried, motion_of};
use crate::pose::{centroid_pose, global_transform, world_pose};
use crate::{BodyIds, Breakable, Cluster, Debris, Shape, colliders, level};

/// Spawns a cluster that moves as the first of these members does, and makes them all its colliders.
pub(super) fn spawn_cluster(world: &mut World, members: &[Entity]) -> Entity {
    let (first, id) = (members[0], world.resource_mut::<BodyIds>().take());
    let pose = Transform::from_translation(centroid_pose(world, first).translation);
    let body = (RigidBody::Dynamic, motion_of(world, first), pose, GlobalTransform::from(pose), Visibility::default());
    let cluster = world.spawn((id, Cluster::default(), Debris::default(), body)).id();
    let own = world.entity(first);
    let is_default = |link: &RapierContextEntityLink| world.get::<DefaultRapierContext>(link.0).is_some();
    let context = own.get().copied().filter(|link| !is_default(link));
    let interpolation = own.contains::<TransformInterpolation>().then(TransformInterpolation::default);
    let gravity_scale = own.get::<GravityScale>().copied();
    let mut body = world.entity_mut(cluster);
    context.into_iter().for_each(|context| _ = body.insert(context));
    interpolation.into_iter().for_each(|interpolation| _ = body.insert(interpolation));
    gravity_scale.into_iter().for_each(|scale| _ = body.insert(scale));

    for &member in members {
        let in_world = leave_parent(world, member);
        let own = in_world.with_translation(in_world.translation - pose.translation);
        make_convex(world, member);
        recreate_colliders(world, member);
        let mut member = world.entity_mut(member);
        member.remove::<(RigidBody, RapierRigidBodyHandle, Velocity, TransformInterpolation)>();
        member.insert((ChildOf(cluster), own, GlobalTransform::from(in_world), ColliderScale::Absolute(Vec3::ONE)));
    }
    cluster
}

/// Recomputes a cluster's centre of mass, length and `has_bulk` from its members. Its points keep their velocities as
/// its centre moves.
pub(super) fn update_mass_centre(world: &mut World, cluster: Entity, members: &[Entity]) {
    let (mut volumes, mut has_bulk) = (Vec::with_capacity(members.len()), false);
    for (member, body) in members.iter().filter_map(|member| Some((*member, world.get::<Breakable>(*member)?))) {
        let centroid = centroid_pose(world, member).translation;
        volumes.push((centroid, body.mass_kg(body.shape.volume()), body.shape.length() as f32));
        has_bulk |= body.is_bulk();
    }
    let mass_kg: f32 = volumes.iter().map(|(_, mass_kg, _)| mass_kg).sum();
    let centre = volumes.iter().map(|(centroid, own_kg, _)| *centroid * (own_kg / mass_kg)).sum::<Vec3>();
    let length = volumes.iter().map(|(at, _, length)| 2.0 * at.distance(centre) + length).fold(0.0, f32::max);

    let (pose, mut body) = (world_pose(world, cluster), world.entity_mut(cluster));
    let Ok((mut record, mut velocity)) = body.get_components_mut::<(&mut Cluster, &mut Velocity)>() else { return };
    let spin = velocity.angular;
    velocity.linear += spin.cross(centre - pose.transform_point(record.centre));
    record.centre = pose.rotation.inverse() * (centre - pose.translation);
    (record.length, record.has_bulk) = (length, has_bulk);
}

pub(super) fn set_loose(world: &mut World, member: Entity, velocity: Velocity) {
    if world.get::<RigidBody>(member).is_none() {
        let pose = leave_parent(world, member);
        recreate_colliders(world, member);
        world.entity_mut(member).insert((pose, GlobalTransform::from(pose)));
    }
    make_convex(world, member);
    let mut member = world.entity_mut(member);
    member.insert((RigidBody::Dynamic, velocity));
    if member.take::<Standing>().is_some() {
        member.insert(Debris::default());
    }
}

/// Detaches a member from its parent, but keeps it in its level. Returns its pose in world space.
fn leave_parent(world: &mut World, member: Entity) -> Transform {
    let is_piece = world.get::<Debris>(member).is_some();
    let scale = if is_piece { Vec3::ONE } else { global_transform(world, member).scale() };
    let pose = world_pose(world, member).with_scale(scale);
    if world.get::<ChildOf>(member).is_some() {
        // A piece got its level's link when it was made.
        let link = if is_piece { None } else { level::link_of(world, member) };
        let mut member = world.entity_mut(member);
        member.remove::<(ChildOf, Carried)>();
        link.into_iter().for_each(|link| _ = member.insert(link));
    }
    pose
}

/// Makes Rapier create an entity's colliders again, since only then does it attach them to a body.
fn recreate_colliders(world: &mut World, entity: Entity) {
    world.entity_mut(entity).remove::<RapierColliderHandle>();
    for child in world.get::<Children>(entity).map(|children| children.to_vec()).unwrap_or_default() {
        if world.get::<RigidBody>(child).is_none() {
            recreate_colliders(world, child);
        }
    }
}

/// Replaces a member's triangle mesh collider with convex hulls. A triangle mesh is hollow, and suits only a fixed
/// body.
pub(super) fn make_convex(world: &mut World, member: Entity) {
    let is_hollow = world.get::<Collider>(member).is_some_and(|collider| collider.as_trimesh().is_some());
    let Some(body) = world.get::<Breakable>(member).filter(|_| is_hollow) else { return };
    let hulls = match &body.shape {
        Shape::Solid(solid) if body.generation > 0 => Some(colliders::of_whole(solid, false, solid.centroid())),
        _ => body.kind.falling_collider.clone(),
    };
    if let Some((mut collider, hulls)) = world.get_mut::<Collider>(member).zip(hulls) {
        *collider = hulls;
    }
}
