//! Takes a round (a projectile or a hitscan shot) through the objects on its path.
//!
//! A round never changes direction in an object. The energy that it loses there depends on the depth of material in its
//! way, and not on the pieces. So it goes to the same place under every method.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::hits::withstand;
use super::parent::LeftStanding;
use super::timing::strike;
use crate::budget::freezing::thaw;
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::force::{Blow, Force, MAX_PASSING_S, Mover};
use crate::impact::queue::{Contact, Flier, Flight, Harm};
use crate::motion::{motion_of, set_motion, shift};
use crate::pose::centroid_pose;
use crate::rapier::pass_through::enable_hooks;
use crate::step::Clocks;
use crate::touching::PosedShape;
use crate::{BodyId, Breakable, Hit, Projectile, Withstood, structure};

/// The steps that are added to a ball's time for passing through pieces, to cover the step that leads up to the hit.
const EXTRA_PASSING_STEPS: f32 = 2.0;

/// A projectile or a hitscan round in flight.
struct Round {
    /// The entity that events name as the striker.
    by: Option<Entity>,
    ball: Projectile,
    velocity: Vec3,
}

/// Applies a round's contacts in order, until it is stopped or its step ends.
pub(super) fn fly(world: &mut World, Flight { flier, length_m, velocity, contacts }: &Flight) {
    let (by, ball) = match flier {
        Flier::Body(body) => (Some(*body), world.get::<Projectile>(*body).cloned()),
        Flier::Hitscan { shot, .. } => (shot.by, Some(Projectile::new(shot.radius, shot.mass_kg))),
    };
    let Some(ball) = ball else { return };
    let mut round = Round { by, ball, velocity: *velocity };
    // Distances are shares of the path, times are shares of the step, and speeds are shares of the initial speed.
    let (mut distance, mut time, mut speed, mut is_stopped) = (0.0, 0.0, 1.0, false);
    for contact in contacts {
        let arrival = time + (contact.share - distance) / speed;
        if arrival > 1.0 && matches!(flier, Flier::Body(_)) {
            break;
        }
        let in_its_place = standing_in_place_of(world, contact, round.ball.radius);
        is_stopped = !round.reach(world, in_its_place.as_ref().unwrap_or(contact)) && contact.harm.is_some();
        (distance, time) = (contact.share, arrival);
        speed = if *velocity == Vec3::ZERO { 1.0 } else { round.velocity.length() / velocity.length() };
        if is_stopped || speed == 0.0 {
            break;
        }
    }
    match *flier {
        Flier::Body(body) if world.get::<Projectile>(body).is_some() => {
            if !round.ball.broken.is_empty() {
                enable_hooks(world, body);
            }
            world.entity_mut(body).insert(round.ball);
            if round.velocity != *velocity {
                set_motion(world, body, Velocity { linear: round.velocity, ..motion_of(world, body) });
                // Rapier moves the ball at its reduced speed for the whole step, so it is moved ahead by the distance
                // that it would lose.
                shift(world, body, velocity.normalize_or_zero() * *length_m * (distance - speed * time).max(0.0));
            }
        }
        Flier::Hitscan { backstop: Some((body, mass_kg)), .. } if !is_stopped && world.get_entity(body).is_ok() => {
            let (mut motion, share) = (motion_of(world, body), round.ball.mass_kg / (round.ball.mass_kg + mass_kg));
            motion.linear = motion.linear.lerp(round.velocity, share);
            set_motion(world, body, motion);
        }
        _ => {}
    }
}

/// Returns a contact with the standing piece that has replaced the contact's body, if an earlier blow of this step has
/// broken that body.
fn standing_in_place_of(world: &World, contact: &Contact, radius: f32) -> Option<Contact> {
    let LeftStanding(successors) = world.resource();
    let (mut pieces, mut nearest) = (successors.get(&contact.body)?.clone(), None);
    while let Some(piece) = pieces.pop() {
        pieces.extend(successors.get(&piece).into_iter().flatten());
        let Some(placed) = PosedShape::of(world, piece).filter(|_| world.get::<Standing>(piece).is_some()) else {
            continue;
        };
        let gap = placed.nearest_to(contact.point).distance(contact.point);
        if gap <= radius + placed.gap_to_sibling(&placed) && nearest.is_none_or(|(least, _)| gap < least) {
            nearest = Some((gap, piece));
        }
    }
    let (_, body) = nearest?;
    Some(Contact { body, breakable: world.get::<Breakable>(body)?.clone(), ..contact.clone() })
}

impl Round {
    /// Applies the round's blow at a contact. Returns whether the round has entered the object.
    fn reach(&mut self, world: &mut World, contact: &Contact) -> bool {
        let &Contact { body, point, ref breakable, .. } = contact;
        let (object, theirs) = (breakable.object(), motion_of(world, body).linear);
        let energy_j = self.ball.energy_j(self.velocity, theirs);
        let (is_there, is_pending) =
            (world.get::<Breakable>(body).is_some(), world.get::<BreakPending>(body).is_some());
        let harm = match world.get::<Breakable>(body) {
            Some(now) if !is_pending => Harm::to(now, world.get::<Standing>(body).is_some(), energy_j),
            // An earlier blow has broken the body, or its break is pending.
            _ => {
                let is_open = self.ball.is_bullet() || !world.resource::<LeftStanding>().0.contains_key(&body);
                contact.harm.filter(|_| is_open && breakable.gives_way_under(energy_j)).map(|_| Harm::Loosens)
            }
        };
        let is_first = !self.ball.reached.contains(&object);
        self.ball.reached.extend(is_first.then_some(object));
        if is_first && is_there {
            let projectile = self.by.unwrap_or(Entity::PLACEHOLDER);
            world.trigger(Hit { body, projectile, point, breaks: harm == Some(Harm::Breaks) });
            if matches!(harm, None | Some(Harm::Scatters)) || is_pending {
                withstand(world, Withstood { body, by: self.by, point, energy_j });
            }
        }
        let Some(harm) = harm else { return false };

        let blow = self.spend(world, contact, harm, theirs);
        let cause = Cause::new(point, Force::Ball(blow), self.by);
        match harm {
            Harm::Breaks => strike(world, body, cause),
            Harm::Loosens => structure::damage(world, object, cause),
            Harm::Scatters => scatter(world, contact, blow),
        }
        structure::settle(world, Some(cause));
        true
    }

    /// Slows the round by the energy that an object absorbs, and lets it pass through that object. Returns the round's
    /// blow.
    fn spend(&mut self, world: &World, contact: &Contact, harm: Harm, theirs: Vec3) -> Blow {
        let (ball, body, approach) = (&self.ball, &contact.breakable, self.velocity - theirs);
        let rotation = centroid_pose(world, contact.body).rotation;
        let (mut blow, passing_s) = Blow::on(body, rotation, ball.radius, ball.mass_kg, approach);
        let (energy_j, resistance_j_m) = (ball.energy_j(self.velocity, theirs), body.settings().resistance_j_m());
        let inside_j = energy_j - if harm == Harm::Scatters { 0.0 } else { body.energy_to_break_j() };
        // Loose pieces do not slow a bullet. Where they lie depends on the method, and must not decide where it ends.
        let is_free = ball.is_bullet() && contact.portion.is_loose;
        let left_j = if is_free { energy_j } else { inside_j - resistance_j_m * contact.depth_m };
        let momentum_left = if ball.is_bullet() { 1.0 } else { 1.0 - blow.momentum_share(body, contact.depth_m) };
        let kept = (left_j / energy_j).max(0.0).sqrt().min(momentum_left);

        let way_m =
            if left_j < 0.0 && resistance_j_m > 0.0 { inside_j.max(0.0) / resistance_j_m } else { contact.span_m };
        blow.way_through = approach.normalize_or_zero() * way_m;
        let clearing_s = (2.0 * ball.radius + contact.span_m) / (kept * approach.length());
        let passing_s = if kept > 0.0 { passing_s.max(clearing_s).min(MAX_PASSING_S) } else { 0.0 };
        let until = Clocks::of_body(world, contact.body).after(passing_s, EXTRA_PASSING_STEPS);
        self.ball.broken.push((contact.portion, until));
        if let Some(direction) = self.velocity.try_normalize() {
            let speed = kept * self.velocity.length() + (1.0 - kept) * theirs.dot(direction).max(0.0);
            self.velocity = direction * speed.min(self.velocity.length());
        }
        blow
    }
}

fn scatter(world: &mut World, contact: &Contact, blow: Blow) {
    let is_loose = |body: &Entity| world.get::<Standing>(*body).is_none() && world.get::<Breakable>(*body).is_some();
    let in_way = contact.in_line.iter().copied().chain([(contact.body, 0.0)]);
    let mut bodies: Vec<(Entity, f32)> = in_way.filter(|(body, _)| is_loose(body)).collect();
    bodies.sort_by_key(|(body, _)| world.get::<BodyId>(*body).copied());
    bodies.dedup_by_key(|(body, _)| *body);
    let mut movers: Vec<Mover> = bodies.iter().map(|(body, _)| Mover::of(world, *body)).collect();
    let shares = bodies.iter().filter_map(|(body, depth_m)| Some(blow.momentum_share(world.get(*body)?, *depth_m)));
    blow.push(contact.point, movers.iter_mut().zip(shares).collect());
    for ((body, _), mover) in bodies.into_iter().zip(movers) {
        thaw(world.entity_mut(body));
        set_motion(world, body, mover.velocity);
    }
}
