//! Deals with the collisions that were found: they break a body, loosen it, or are withstood.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::ordering::strike;
use crate::cause::Cause;
use crate::force::Force;
use crate::impact::previous::PreviousMotion;
use crate::impact::queue::Collision;
use crate::motion::{motion_of, set_motion};
use crate::{Breakable, Withstood, structure};

/// A body that gives way is not stopped as a whole one is. Its pieces have this share of its velocity before the
/// collision, and the rest of its velocity after.
const FOLLOW_THROUGH: f32 = 0.3;

/// The same for what broke it, unless that is breakable too. Rapier has stopped it as a whole object would.
const GOING_THROUGH: f32 = 0.7;

pub(super) fn collide(world: &mut World, Collision { body, other, point, energy_j }: Collision) {
    let Some(breakable) = world.get::<Breakable>(body) else { return };
    let cause = Cause::new(point, Force::Crash, Some(other));
    if !breakable.gives_way_under(energy_j) {
        return withstand(world, Withstood { body, by: Some(other), point, energy_j });
    }
    if !breakable.can_break() {
        return structure::damage(world, breakable.object(), cause);
    }
    take_back_bounce(world, body, FOLLOW_THROUGH);
    if world.get::<Breakable>(other).is_none() {
        take_back_bounce(world, other, GOING_THROUGH);
    }
    strike(world, body, cause);
}

fn take_back_bounce(world: &mut World, body: Entity, share: f32) {
    if world.get(body) == Some(&RigidBody::Dynamic) {
        let (before, mut motion) = (world.resource::<PreviousMotion>().velocity_of(body), motion_of(world, body));
        motion.linear = motion.linear.lerp(before, share);
        set_motion(world, body, motion);
    }
}

/// Lets a blow that was too weak add to a body's damage, and says so.
pub(super) fn withstand(world: &mut World, blow: Withstood) {
    if world.get::<Breakable>(blow.body).is_some_and(|body| body.is_damaged_by(blow.energy_j)) {
        world.get_mut::<Breakable>(blow.body).into_iter().for_each(|mut body| body.damage_j += blow.energy_j);
    }
    world.trigger(blow);
}
