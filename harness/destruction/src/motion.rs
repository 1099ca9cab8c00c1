//! Reads and sets bodies' velocities.
//!
//! The plugin gives a game's bodies no `Velocity`. Rapier copies that component into its body in each step, which
//! undoes a character controller's push. If a body has a `Velocity` anyway, it is more recent than Rapier's value.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics;

use crate::Cluster;
use crate::contexts::{body_of, carrying_body, rapier_body};
use crate::pose::{centroid_pose, world_pose};

/// The motion of a breakable that has no body of its own, and follows its parent's `Transform`.
#[derive(Component)]
pub(crate) struct Carried {
    pose: GlobalTransform,
    /// The velocity of the entity's origin in the last frame.
    velocity: Velocity,
}

impl Carried {
    pub(crate) fn at(pose: GlobalTransform) -> Self {
        Self { pose, velocity: Velocity::zero() }
    }
}

type Moved = (With<Carried>, Changed<GlobalTransform>);

pub(crate) fn track_carried(
    time: Res<Time>,
    mut moving: Local<Vec<Entity>>,
    moved: Query<(Entity, &GlobalTransform), Moved>,
    mut carried: Query<&mut Carried>,
) {
    let delta_s = time.delta_secs();
    if delta_s > 0.0 {
        let mut stopped = carried.iter_many_mut(moving.drain(..));
        while let Some(mut stopped) = stopped.fetch_next() {
            stopped.velocity = Velocity::zero();
        }
    }
    for (entity, pose) in &moved {
        let Ok(mut own) = carried.get_mut(entity) else { continue };
        if delta_s > 0.0 && own.pose != *pose {
            let turn = pose.rotation() * own.pose.rotation().inverse();
            let angle = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
            own.velocity =
                Velocity { linear: (pose.translation() - own.pose.translation()) / delta_s, angular: angle / delta_s };
            moving.push(entity);
        }
        own.pose = *pose;
    }
}

/// Returns the velocity at an entity's centroid, whether it has its own rigid body or moves with a cluster or a parent.
pub(crate) fn motion_of(world: &World, entity: Entity) -> Velocity {
    let body = carrying_body(world, entity);
    if world.get::<RigidBody>(entity).is_some() {
        let in_rapier = || body.map(|body| Velocity { linear: body.linvel(), angular: body.angvel() });
        return world.get(entity).copied().or_else(in_rapier).unwrap_or_default();
    }
    let centroid = centroid_pose(world, entity).translation;
    if let Some((body, cluster)) = cluster_of(world, entity) {
        let (Velocity { linear, angular }, pose) = (motion_of(world, body), world_pose(world, body));
        return Velocity { linear: linear + angular.cross(centroid - pose.transform_point(cluster.centre)), angular };
    }
    if let Some(body) = body.filter(|body| !body.is_fixed()) {
        return Velocity { linear: body.velocity_at_point(centroid), angular: body.angvel() };
    }
    let Velocity { linear, angular } = world.get::<Carried>(entity).map(|it| it.velocity).unwrap_or_default();
    Velocity { linear: linear + angular.cross(centroid - world_pose(world, entity).translation), angular }
}

pub(crate) fn cluster_of(world: &World, member: Entity) -> Option<(Entity, &Cluster)> {
    let parent = world.get::<ChildOf>(member)?.parent();
    Some((parent, world.get(parent)?))
}

pub(crate) fn shift(world: &mut World, body: Entity, offset: Vec3) {
    let is_plain = world.get::<ChildOf>(body).is_none() && world.get::<TransformInterpolation>(body).is_none();
    if let Some(mut pose) = world.get_mut::<Transform>(body).filter(|_| is_plain) {
        pose.translation += offset;
    } else if let Some(body) = in_rapier(world, body) {
        body.set_translation(body.translation() + offset, true);
    }
}

fn in_rapier(world: &mut World, body: Entity) -> Option<&mut dynamics::RigidBody> {
    let (&RapierRigidBodyHandle(handle), &RapierContextEntityLink(context)) = (world.get(body)?, world.get(body)?);
    world.get_mut::<RapierRigidBodySet>(context)?.into_inner().bodies.get_mut(handle)
}

pub(crate) fn set_motion(world: &mut World, body: Entity, motion: Velocity) {
    if let Some(mut velocity) = world.get_mut::<Velocity>(body) {
        *velocity = motion;
    } else if let Some(body) = in_rapier(world, body) {
        body.set_linvel(motion.linear, true);
        body.set_angvel(motion.angular, true);
    }
}

#[derive(SystemParam)]
pub(crate) struct Motions<'w, 's> {
    velocities: Query<'w, 's, &'static Velocity, With<RigidBody>>,
    carried: Query<'w, 's, &'static Carried>,
    plain_poses: Query<'w, 's, &'static Transform, (Without<ChildOf>, Without<TransformInterpolation>)>,
}

impl Motions<'_, '_> {
    /// Returns the linear velocity of a body, or of the body that a collider is on.
    pub(crate) fn linear(&self, rapier: &RapierContext, entity: Entity) -> Vec3 {
        self.velocities.get(entity).map(|own| own.linear).unwrap_or_else(|_| {
            let body = rapier_body(rapier, body_of(rapier, entity)).filter(|body| !body.is_fixed());
            let carried = || self.carried.get(entity).map_or(Vec3::ZERO, |it| it.velocity.linear);
            body.map_or_else(carried, dynamics::RigidBody::linvel)
        })
    }

    /// Returns a body's position in the simulation, or `None` if it has a parent and Rapier has yet to see it.
    pub(crate) fn position(&self, rapier: &RapierContext, body: Entity) -> Option<Vec3> {
        let plain = self.plain_poses.get(body).ok().map(|pose| pose.translation);
        plain.or_else(|| rapier_body(rapier, body).map(dynamics::RigidBody::translation))
    }
}
