//! Applies collisions: each one breaks a body, loosens it, or is withstood.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::timing::strike;
use crate::cause::Cause;
use crate::force::Force;
use crate::impact::previous::PreviousMotion;
use crate::impact::queue::Collision;
use crate::motion::{motion_of, set_motion};
use crate::{Breakable, Withstood, structure};

/// The share of a broken body's velocity that is taken from before the collision. Rapier has stopped it as if it had
/// stayed whole.
const BROKEN_VELOCITY_SHARE: f32 = 0.3;

/// The share of an unbreakable striker's velocity that is taken from before the collision. Rapier has stopped it as if
/// its target had stayed whole.
const STRIKER_VELOCITY_SHARE: f32 = 0.7;

pub(super) fn collide(world: &mut World, Collision { body, other, point, energy_j }: Collision) {
    let Some(breakable) = world.get::<Breakable>(body) else { return };
    let cause = Cause::new(point, Force::Crash, Some(other));
    if !breakable.gives_way_under(energy_j) {
        return withstand(world, Withstood { body, by: Some(other), point, energy_j });
    }
    if !breakable.can_break() {
        return structure::damage(world, breakable.object(), cause);
    }
    restore_velocity(world, body, BROKEN_VELOCITY_SHARE);
    if world.get::<Breakable>(other).is_none() {
        restore_velocity(world, other, STRIKER_VELOCITY_SHARE);
    }
    strike(world, body, cause);
}

/// Moves a dynamic body's velocity back by this share towards its value before the last step.
fn restore_velocity(world: &mut World, body: Entity, share: f32) {
    if world.get(body) == Some(&RigidBody::Dynamic) {
        let (before, mut motion) = (world.resource::<PreviousMotion>().velocity_of(body), motion_of(world, body));
        motion.linear = motion.linear.lerp(before, share);
        set_motion(world, body, motion);
    }
}

/// Adds a blow that was too weak to the body's damage, and triggers [`Withstood`].
pub(super) fn withstand(world: &mut World, blow: Withstood) {
    if world.get::<Breakable>(blow.body).is_some_and(|body| body.is_damaged_by(blow.energy_j)) {
        world.get_mut::<Breakable>(blow.body).into_iter().for_each(|mut body| body.damage_j += blow.energy_j);
    }
    world.trigger(blow);
}
