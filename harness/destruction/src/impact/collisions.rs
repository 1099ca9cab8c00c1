//! Breaks bodies that have run into something, or been run into, with enough energy.
//!
//! Rapier has already stopped or bounced them, so the energy comes from their velocities before the step.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::body::{Doomed, Standing};
use crate::budget::queue::strike;
use crate::physics::contexts::{Contexts, body_of, movable_kg};
use crate::push::Force;
use crate::{BodyId, Breakable, Projectile, Withstood, support};

/// A body that gives way is not stopped as a whole one is. Its pieces have this share of its velocity before the
/// collision, and the rest of its velocity after.
const FOLLOW_THROUGH: f32 = 0.3;

/// The same for what broke it, unless that is breakable too. Rapier has stopped it as a whole object would.
const GOING_THROUGH: f32 = 0.7;

/// The velocities before the last step. It is there once anything breaks on collision.
#[derive(Resource, Default)]
pub(crate) struct Watch(EntityHashMap<Vec3>);

impl Watch {
    fn velocity_before(&self, body: Entity) -> Vec3 {
        self.0.get(&body).copied().unwrap_or_default()
    }
}

pub(crate) fn note_velocities(mut watch: ResMut<Watch>, bodies: Query<(Entity, &Velocity)>) {
    watch.0.clear();
    let moving = bodies.iter().filter(|(_, velocity)| velocity.linear != Vec3::ZERO);
    watch.0.extend(moving.map(|(body, velocity)| (body, velocity.linear)));
}

struct Crash {
    energy_j: f32,
    point: Vec3,
    /// The body that was met.
    other: Entity,
}

#[derive(SystemParam)]
pub(crate) struct Contacts<'w, 's> {
    contexts: Contexts<'w, 's>,
    watch: Res<'w, Watch>,
    breakables: Query<'w, 's, (Entity, &'static BodyId, &'static Breakable, Has<Standing>), Without<Doomed>>,
    // Projectiles break things by their own rule.
    bodies: Query<'w, 's, Option<&'static Breakable>, Without<Projectile>>,
}

impl Contacts<'_, '_> {
    /// Each body that is harmed or is a whole object, and its hardest collision.
    fn crashes(&self) -> Vec<(Entity, Crash)> {
        let crash = |(body, _, breakable, is_standing): (Entity, _, &Breakable, bool)| {
            let can_be_harmed = || breakable.can_break() || is_standing && breakable.has_support();
            let rapier = (breakable.whole.breaks_on_collision && can_be_harmed()).then(|| self.contexts.of(body))??;
            let crashes = rapier.contact_pairs_with(body).filter_map(|pair| self.measure(&rapier, &pair, body));
            let hardest = crashes.max_by(|a, b| a.energy_j.total_cmp(&b.energy_j))?;
            (breakable.gives_way_under(hardest.energy_j) || body == breakable.object()).then_some((body, hardest))
        };
        self.breakables.iter().sort::<&BodyId>().filter_map(crash).collect()
    }

    /// The energy of the closing speed along the normal, at the pair's reduced mass.
    fn measure(&self, rapier: &RapierContext, pair: &ContactPairView, own: Entity) -> Option<Crash> {
        let colliders = [pair.collider1()?, pair.collider2()?];
        // A game's colliders may be children of their bodies, or have none.
        let bodies = colliders.map(|collider| body_of(rapier, collider));
        let [first, second] = self.bodies.get_many(bodies).ok()?;
        let are_siblings = first.zip(second).is_some_and(|(a, b)| a.object() == b.object());
        if are_siblings || pair.raw.total_impulse_magnitude() <= 0.0 {
            return None;
        }
        let (manifold, contact) = pair.find_deepest_contact()?;
        let [first, second] = bodies.map(|body| self.watch.velocity_before(body));
        let closing = (first - second).dot(manifold.normal());
        let inverse_kg: f32 = bodies.iter().filter_map(|&body| movable_kg(rapier, body)).map(f32::recip).sum();
        // On a compound, the point is in its part's frame.
        let on_collider = manifold.raw.subshape_pos1().map_or(contact.local_p1(), |part| *part * contact.local_p1());
        let point = *rapier.colliders.colliders.get(pair.raw.collider1)?.position() * on_collider;
        let other = bodies[usize::from(colliders[0] == own)];
        (closing > 0.0).then(|| Crash { energy_j: closing * closing / inverse_kg / 2.0, point, other })
    }
}

pub(crate) fn break_on_collision(world: &mut World, contacts: &mut SystemState<Contacts>) {
    if !world.contains_resource::<Watch>() {
        return;
    }
    for (body, Crash { energy_j, point, other }) in contacts.get(world).map(|all| all.crashes()).unwrap_or_default() {
        let Some(breakable) = world.get::<Breakable>(body) else { continue };
        if !breakable.gives_way_under(energy_j) {
            world.trigger(Withstood { body, by: Some(other), energy_j });
            continue;
        }
        if !breakable.can_break() {
            support::damage(world, breakable.object(), point, Force::Crash(other));
            continue;
        }
        take_back_bounce(world, body, FOLLOW_THROUGH);
        if world.get::<Breakable>(other).is_none() {
            take_back_bounce(world, other, GOING_THROUGH);
        }
        strike(world, body, point, Force::Crash(other));
    }
}

fn take_back_bounce(world: &mut World, body: Entity, share: f32) {
    let before = world.resource::<Watch>().velocity_before(body);
    if let Some(mut velocity) = world.get_mut::<Velocity>(body) {
        velocity.linear = velocity.linear.lerp(before, share);
    }
}
