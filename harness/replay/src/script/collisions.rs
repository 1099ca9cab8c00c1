//! Breaks bodies that have run into something, or been run into, with enough energy.
//!
//! Rapier has already stopped or bounced them, so the energy comes from their velocities before the step.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_scene::{Cause, Scene};

use super::breaking::{Parent, Standing, strike};
use super::push::Force;
use super::queue::Doomed;
use super::{Ball, support};
use crate::Breakable;
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::recorder::BodyId;

/// The share of their speed before the collision that pieces keep. A body that gives way is not
/// stopped as a whole one is.
const FOLLOW_THROUGH: f32 = 0.3;

/// In a game, the share that what breaks something keeps. Rapier has stopped it as a whole object would.
const GOING_THROUGH: f32 = 0.7;

#[derive(Resource, Default)]
pub(super) struct Watch {
    /// By the object's index in the scene. A game has none, and all its objects are watched.
    is_watched: Option<Vec<bool>>,
    before_step: EntityHashMap<Vec3>,
}

impl Watch {
    pub(super) fn of(scene: &Scene) -> Option<Self> {
        let mut is_watched = vec![false; scene.objects.len()];
        for trigger in scene.triggers.iter().filter(|trigger| trigger.cause(scene) == Cause::Collision) {
            is_watched[scene.index_of(&trigger.object)?] = true;
        }
        is_watched.contains(&true).then(|| Self { is_watched: Some(is_watched), before_step: default() })
    }

    fn velocity_before(&self, body: Entity) -> Vec3 {
        self.before_step.get(&body).copied().unwrap_or_default()
    }
}

pub(super) fn note_velocities(mut watch: ResMut<Watch>, bodies: Query<(Entity, &Velocity)>) {
    watch.before_step.clear();
    let moving = bodies.iter().filter(|(_, velocity)| velocity.linear != Vec3::ZERO);
    watch.before_step.extend(moving.map(|(body, velocity)| (body, velocity.linear)));
}

#[derive(SystemParam)]
pub(super) struct Contacts<'w, 's> {
    rapier: ReadRapierContext<'w, 's>,
    watch: Res<'w, Watch>,
    method: Res<'w, ActiveMethod>,
    breakables: Query<'w, 's, (Entity, &'static BodyId, &'static Breakable, Has<Standing>), Without<Doomed>>,
    // Balls break things by their own rule.
    bodies: Query<'w, 's, Option<&'static Breakable>, Without<Ball>>,
}

impl Contacts<'_, '_> {
    /// Each body that is harmed and the one that it met hardest, the point, and whether it breaks or only comes loose.
    fn crashes(&self) -> Vec<([Entity; 2], Vec3, bool)> {
        let Ok(rapier) = self.rapier.single() else { return Vec::new() };
        let abilities = self.method.abilities();
        let crash = |(body, _, breakable, is_standing): (Entity, _, &Breakable, bool)| {
            let is_watched = self.watch.is_watched.as_ref().is_none_or(|is_watched| is_watched[breakable.object]);
            let can_break = is_watched.then(|| breakable.breaks_under(f32::INFINITY, abilities))?;
            if !(can_break || is_standing && breakable.stock.has_support) {
                return None;
            }
            let collisions = rapier.contact_pairs_with(body).filter_map(|pair| self.measure(&rapier, &pair));
            let (energy_j, point, pair) = collisions.max_by(|a, b| a.0.total_cmp(&b.0))?;
            breakable.stock.gives_way_under(energy_j).then_some((
                [body, pair[usize::from(pair[0] == body)]],
                point,
                can_break,
            ))
        };
        self.breakables.iter().sort::<&BodyId>().filter_map(crash).collect()
    }

    /// The energy of the closing speed along the normal, at the pair's reduced mass.
    fn measure(&self, rapier: &RapierContext, pair: &ContactPairView) -> Option<(f32, Vec3, [Entity; 2])> {
        let colliders = [pair.collider1()?, pair.collider2()?];
        // A game's colliders may be children of their bodies, or have none.
        let pair_of = colliders
            .map(|collider| rapier.colliders.collider_parent(rapier.rigidbody_set, collider).unwrap_or(collider));
        let [first, second] = self.bodies.get_many(pair_of).ok()?;
        let are_siblings = first.zip(second).is_some_and(|(a, b)| a.object == b.object);
        if are_siblings || pair.raw.total_impulse_magnitude() <= 0.0 {
            return None;
        }
        let (manifold, contact) = pair.find_deepest_contact()?;
        let closing =
            (self.watch.velocity_before(pair_of[0]) - self.watch.velocity_before(pair_of[1])).dot(manifold.normal());
        let set = &rapier.rigidbody_set;
        let bodies = pair_of.iter().filter_map(|body| set.bodies.get(*set.entity2body().get(body)?));
        let inverse_kg: f32 = bodies.filter(|body| body.is_dynamic()).map(|body| body.mass().recip()).sum();
        let point = *rapier.colliders.colliders.get(pair.raw.collider1)?.position() * contact.local_p1();
        (closing > 0.0).then(|| (closing * closing / inverse_kg / 2.0, point, pair_of))
    }
}

pub(super) fn break_on_collision(world: &mut World, contacts: &mut SystemState<Contacts>) {
    for ([body, other], point, breaks) in contacts.get(world).map(|contacts| contacts.crashes()).unwrap_or_default() {
        if !breaks {
            support::damage(world, Parent::of(world, body).breakable.object, point, Force::Crash(other));
            continue;
        }
        take_back_bounce(world, body, FOLLOW_THROUGH);
        if world.resource::<Watch>().is_watched.is_none() && world.get::<Breakable>(other).is_none() {
            take_back_bounce(world, other, GOING_THROUGH);
        }
        if let Err(error) = strike(world, body, point, Force::Crash(other)) {
            return Fault::raise(world, error);
        }
    }
}

fn take_back_bounce(world: &mut World, body: Entity, share: f32) {
    let before = world.resource::<Watch>().velocity_before(body);
    if let Some(mut velocity) = world.get_mut::<Velocity>(body) {
        velocity.linear = velocity.linear.lerp(before, share);
    }
}
