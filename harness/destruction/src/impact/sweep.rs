//! Sweeps each projectile one step ahead, by a shape cast. Rapier's own collision event has no point, and comes only
//! after the projectile has been stopped.

use std::collections::BTreeMap;

use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use crate::body::{Doomed, Standing};
use crate::breaking::LeftStanding;
use crate::budget::queue::strike;
use crate::physics::contexts::Contexts;
use crate::push::{Blow, Force};
use crate::schedule::Step;
use crate::{BodyId, Breakable, Hit, Projectile, Withstood, support};

/// Obstacles are sought with a slightly smaller ball, so that the floor it rolls on is not one.
const OBSTACLE_RADIUS_SHARE: f32 = 0.95;

/// The straight line that a projectile is about to take.
#[derive(Clone, Copy)]
struct Path {
    from: Vec3,
    travel: Vec3,
    radius: f32,
}

#[derive(Clone, Copy)]
struct Contact {
    body: Entity,
    /// How far along the path, from 0 to 1.
    share: f32,
    point: Vec3,
}

impl Path {
    fn first_contact(self, rapier: &RapierContext, filter: QueryFilter) -> Option<Contact> {
        // A body that the ball is touching, but leaving, is not in its way.
        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (body, hit) =
            rapier.cast_shape(self.from, Quat::IDENTITY, self.travel, &Sphere::new(self.radius), options, filter)?;
        let centre = self.from + self.travel * hit.time_of_impact;
        let point = hit.details.map(|details| details.witness1).filter(|point| point.is_finite()).unwrap_or(centre);
        Some(Contact { body, share: hit.time_of_impact, point })
    }
}

/// What a projectile can collide with.
pub(super) fn solid_to<'a>(projectile: Entity, groups: Option<&CollisionGroups>) -> QueryFilter<'a> {
    QueryFilter { groups: groups.copied(), ..QueryFilter::new().exclude_sensors().exclude_rigid_body(projectile) }
}

type Flying = (
    (Entity, &'static BodyId),
    &'static Projectile,
    &'static Transform,
    &'static Velocity,
    Option<&'static GravityScale>,
    Option<&'static CollisionGroups>,
);

#[derive(SystemParam)]
pub(crate) struct Sweep<'w, 's> {
    contexts: Contexts<'w, 's>,
    step: Res<'w, Step>,
    left_standing: Res<'w, LeftStanding>,
    projectiles: Query<'w, 's, Flying>,
    bodies: Query<'w, 's, (Option<&'static Breakable>, Option<&'static Velocity>)>,
    sound: Query<'w, 's, Has<Standing>, Without<Doomed>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Harm {
    Breaks,
    /// The piece cannot break again, but its bonds can.
    Loosens,
}

impl Sweep<'_, '_> {
    /// And whether one is a bullet.
    pub(super) fn projectiles_in_order(&self) -> (Vec<Entity>, bool) {
        let has_bullet =
            self.projectiles.iter().any(|(_, ball, _, speed, ..)| ball.is_bullet(speed, self.step.duration_s));
        (
            self.projectiles
                .iter()
                .map(|((entity, id), ..)| (*id, entity))
                .collect::<BTreeMap<_, _>>()
                .into_values()
                .collect(),
            has_bullet,
        )
    }

    /// The next contact that is news, and its energy. It does harm, or is the projectile's first with that object.
    fn next_contact(&self, entity: Entity) -> Option<(Contact, Option<Harm>, f32)> {
        let (rapier, step_s) = (self.contexts.of(entity)?, self.step.duration_s);
        let (_, ball, pose, velocity, gravity_scale, groups) = self.projectiles.get(entity).ok()?;
        let gravity = self.contexts.gravity_on(entity) * gravity_scale.map_or(1.0, |scale| scale.0);
        let travel = (velocity.linear + gravity * step_s / 2.0) * step_s;
        let path = Path { from: pose.translation, travel, radius: ball.radius };

        // A body that broke earlier in this frame is still in Rapier, but no longer in these queries.
        let object_of = |body| self.bodies.get(body).ok().map(|(piece, _)| piece.map(Breakable::object));
        let has_broken = |object| ball.broken.iter().any(|(broken, _)| *broken == object);
        let energy_at = |body| {
            let motion = self.bodies.get(body).ok().and_then(|(_, motion)| motion);
            ball.mass_kg * velocity.linear.distance_squared(motion.map_or(Vec3::ZERO, |motion| motion.linear)) / 2.0
        };
        let harm_to = |body| {
            let (piece, _) = self.bodies.get(body).ok()?;
            let (piece, is_standing) = (piece.filter(|piece| !has_broken(piece.object()))?, self.sound.get(body).ok()?);
            let harm = if piece.can_break() {
                Some(Harm::Breaks)
            } else {
                (is_standing && piece.has_support()).then_some(Harm::Loosens)
            };
            harm.filter(|_| piece.gives_way_under(energy_at(body)))
        };
        let is_unreached = |body| object_of(body).flatten().is_some_and(|object| !ball.reached.contains(&object));
        let is_news = |body| is_unreached(body) || harm_to(body).is_some();
        let contact = path.first_contact(&rapier, solid_to(entity, groups).predicate(&is_news))?;

        let struck = object_of(contact.body).flatten();
        let is_obstacle = |body| {
            let stood = self.left_standing.0.iter().find(|(gone, _)| *gone == body).map(|(_, object)| Some(*object));
            object_of(body).or(stood).is_some_and(|object| object != struck && !object.is_some_and(has_broken))
        };
        let before = Path { travel: travel * contact.share, radius: ball.radius * OBSTACLE_RADIUS_SHARE, ..path };
        let is_blocked = contact.share > 0.0
            && before.first_contact(&rapier, solid_to(entity, groups).predicate(&is_obstacle)).is_some();
        (!is_blocked).then(|| (contact, harm_to(contact.body), energy_at(contact.body)))
    }
}

pub(super) fn resolve_hits(world: &mut World, sweep: &mut SystemState<Sweep>, projectiles: &[Entity]) {
    for &ball in projectiles {
        // One step can carry a ball through several panes. Each hit marks its object, so this ends.
        while let Some((contact, harm, energy_j)) = sweep.get(world).ok().and_then(|sweep| sweep.next_contact(ball)) {
            tell_of_first_hit(world, ball, contact, harm == Some(Harm::Breaks));
            match harm {
                Some(harm) => _ = do_harm(world, ball, contact, harm),
                None => world.trigger(Withstood { body: contact.body, by: Some(ball), energy_j }),
            }
        }
    }
    world.resource_mut::<LeftStanding>().0.clear();
}

/// An observer of the hit may have despawned either.
fn do_harm(world: &mut World, ball: Entity, Contact { body, point, .. }: Contact, harm: Harm) -> Option<()> {
    let (object, force) = (world.get::<Breakable>(body)?.object(), Force::Ball(Blow::begin(world, ball, body)?));
    match harm {
        Harm::Breaks => strike(world, body, point, force),
        Harm::Loosens => support::damage(world, object, point, force),
    }
    Some(())
}

fn tell_of_first_hit(world: &mut World, projectile: Entity, contact: Contact, breaks: bool) -> Option<()> {
    let object = world.get::<Breakable>(contact.body)?.object();
    world.get_mut::<Projectile>(projectile).filter(|ball| !ball.reached.contains(&object))?.reached.push(object);
    world.trigger(Hit { projectile, body: contact.body, point: contact.point, breaks });
    Some(())
}
