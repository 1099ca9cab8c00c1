//! Deals with the hits that were found: they break a body, loosen it, or are withstood.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::ordering::strike;
use super::parent::LeftStanding;
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::force::{Blow, Force};
use crate::impact::previous::PreviousMotion;
use crate::impact::queue::{Collision, Contact, Flight};
use crate::impact::sweep::Harm;
use crate::motion::{motion_of, set_motion};
use crate::pose::centroid_pose;
use crate::rapier::pass_through::ask_for_hooks;
use crate::step::Clocks;
use crate::{Breakable, Hit, Projectile, Withstood, structure};

/// A body that gives way is not stopped as a whole one is. Its pieces have this share of its velocity before the
/// collision, and the rest of its velocity after.
const FOLLOW_THROUGH: f32 = 0.3;

/// The same for what broke it, unless that is breakable too. Rapier has stopped it as a whole object would.
const GOING_THROUGH: f32 = 0.7;

/// A ball passes through pieces for this many steps more than it needs, for the step up to the hit.
const EXTRA_PASSING_STEPS: f32 = 2.0;

pub(super) fn collide(world: &mut World, Collision { body, other, point, energy_j }: Collision) {
    let Some(breakable) = world.get::<Breakable>(body) else { return };
    let cause = Cause::new(point, Force::Crash, Some(other));
    if !breakable.gives_way_under(energy_j) {
        return world.trigger(Withstood { body, by: Some(other), point, energy_j });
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

/// Takes a projectile through its contacts. Each break slows it, so it may fall short of the next.
pub(super) fn fly(world: &mut World, Flight { projectile, speed, contacts }: &Flight) {
    for (index, contact) in contacts.iter().enumerate() {
        if index > 0 && motion_of(world, *projectile).linear.length() < contact.share * speed {
            return;
        }
        let gets_through = if world.get::<Breakable>(contact.body).is_some() {
            reach(world, *projectile, contact) == Some(true)
        } else {
            !world.resource::<LeftStanding>().0.contains(&contact.body)
        };
        if contact.does_harm && !gets_through {
            return;
        }
    }
}

/// Returns whether it did harm, or `None` if an observer has despawned the projectile or the body.
fn reach(world: &mut World, projectile: Entity, &Contact { body, object, point, .. }: &Contact) -> Option<bool> {
    let [own, theirs] = [projectile, body].map(|entity| motion_of(world, entity).linear);
    let (ball, target) = (world.get::<Projectile>(projectile)?, world.entity(body));
    let (energy_j, radius, mass_kg) = (ball.energy_j(own, theirs), ball.radius, ball.mass_kg);
    let harm =
        Harm::to(target.get()?, target.contains::<Standing>(), energy_j).filter(|_| !target.contains::<BreakPending>());
    let is_first = !ball.reached.contains(&object);
    if is_first {
        world.get_mut::<Projectile>(projectile)?.reached.push(object);
        world.trigger(Hit { body, projectile, point, breaks: harm == Some(Harm::Breaks) });
    }
    let Some(harm) = harm else {
        if is_first {
            world.trigger(Withstood { body, by: Some(projectile), point, energy_j });
        }
        return Some(false);
    };

    let (blow, passing_s) =
        Blow::on(world.get(body)?, centroid_pose(world, body).rotation, radius, mass_kg, own - theirs);
    let until = Clocks::of_body(world, projectile).after(passing_s, EXTRA_PASSING_STEPS);
    world.get_mut::<Projectile>(projectile)?.broken.push((object, until));
    ask_for_hooks(world, projectile);
    let cause = Cause::new(point, Force::Ball(blow), Some(projectile));
    match harm {
        Harm::Breaks => strike(world, body, cause),
        Harm::Loosens => structure::damage(world, object, cause),
    }
    Some(true)
}
