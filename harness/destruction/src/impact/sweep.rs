//! Sweeps each projectile one step ahead, by a shape cast. Rapier's own collision event has no point, and comes only
//! after the projectile has been stopped.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;
use smallvec::SmallVec;

use super::depth::Crossings;
use super::owners::Owners;
use super::queue::{Contact, Flier, Flight, Harm, Hits};
use crate::components::body::{BreakPending, Standing};
use crate::components::projectile::Portion;
use crate::contexts::{Contexts, body_of, movable_kg, rapier_body, solid_to};
use crate::motion::Motions;
use crate::step::Clocks;
use crate::{BodyId, Breakable, Hitscan, Projectile};

/// The share of a ball's radius with which obstacles are sought, so that the floor that it rolls on is not one.
pub(crate) const OBSTACLE_RADIUS_SHARE: f32 = 0.95;

/// The straight line that a projectile is about to take.
#[derive(Clone, Copy)]
pub(crate) struct SweptPath {
    pub from: Vec3,
    pub travel: Vec3,
    /// The ball's radius. It is zero for a hitscan, which is a ray.
    pub radius: f32,
}

impl SweptPath {
    /// Returns the first collider in the way, the share of the path before it, and the point of contact.
    pub(crate) fn first_touch(self, rapier: &RapierContext, filter: QueryFilter) -> Option<(Entity, f32, Vec3)> {
        if self.radius == 0.0 {
            let (collider, share) = rapier.cast_ray(self.from, self.travel, 1.0, true, filter)?;
            return Some((collider, share, self.from + self.travel * share));
        }
        // A body that the ball is touching, but leaving, is not in its way.
        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (collider, hit) =
            rapier.cast_shape(self.from, Quat::IDENTITY, self.travel, &Sphere::new(self.radius), options, filter)?;
        let centre = self.from + self.travel * hit.time_of_impact;
        let point = hit.details.map(|details| details.witness1).filter(|point| point.is_finite()).unwrap_or(centre);
        Some((collider, hit.time_of_impact, point))
    }
}

pub(crate) type Flying<'a> = (
    (Entity, &'a BodyId, &'a Projectile),
    (Option<&'a RapierContextEntityLink>, Option<&'a GravityScale>, Option<&'a CollisionGroups>),
);

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    motions: Motions<'w, 's>,
    owners: Owners<'w, 's>,
    breakables: Query<'w, 's, (&'static Breakable, Has<Standing>, Has<BreakPending>)>,
    /// The colliders that still exist. Rapier keeps a despawned collider until its next step.
    colliders: Query<'w, 's, (), With<Collider>>,
}

pub(super) fn sweep_projectiles(
    mut hits: ResMut<Hits>,
    clocks: Res<Clocks>,
    contexts: Contexts,
    targets: Targets,
    projectiles: Query<Flying, Without<RigidBodyDisabled>>,
) {
    let mut flights = Vec::new();
    hits.longest_travel_radii = 0.0;
    for ((entity, id, ball), (link, gravity_scale, groups)) in &projectiles {
        let step = clocks.of(link).coming;
        let Some(rapier) = contexts.of(entity).filter(|_| !step.is_paused()) else { continue };
        let Some(from) = targets.motions.position(&rapier, entity) else { continue };
        let velocity = targets.motions.linear(&rapier, entity);
        if velocity == Vec3::ZERO && rapier_body(&rapier, entity).is_some_and(|body| body.is_sleeping()) {
            continue;
        }
        let gravity = contexts.gravity_on(entity) * gravity_scale.map_or(1.0, |scale| scale.0);
        let travel = (velocity + gravity * step.duration_s / 2.0) * step.duration_s;
        hits.longest_travel_radii = hits.longest_travel_radii.max(velocity.length() * step.duration_s / ball.radius);
        let (path, filter) = (SweptPath { from, travel, radius: ball.radius }, solid_to(entity, groups));

        let contacts = targets.contacts(&rapier, (ball, velocity), path, filter);
        if !contacts.is_empty() {
            flights.push((*id, Flight { flier: Flier::Body(entity), length_m: travel.length(), velocity, contacts }));
        }
    }
    flights.sort_unstable_by_key(|(id, _)| *id);
    hits.flights.extend(flights.into_iter().map(|(_, flight)| flight));

    for shot in std::mem::take(&mut hits.hitscans) {
        let rapier = contexts.of(shot.by.unwrap_or(Entity::PLACEHOLDER));
        if !shot.is_usable() {
            error!("{shot:?} is left out: give it finite numbers, and no speed, mass, radius or range of zero");
        } else if let Some(rapier) = rapier.filter(|_| clocks.runs > 1) {
            hits.flights.push(targets.scan(&rapier, shot));
        } else {
            // The shot waits, since Rapier gets the level's colliders only in its first step.
            hits.hitscans.push(shot);
        }
    }
}

impl Targets<'_, '_> {
    fn scan(&self, rapier: &RapierContext, shot: Hitscan) -> Flight {
        let path = SweptPath { from: shot.from, travel: shot.velocity.normalize() * shot.range, radius: 0.0 };
        let shooter = shot.by.unwrap_or(Entity::PLACEHOLDER);
        let filter = solid_to(shooter, None).exclude_collider(shooter);
        let round = Projectile::new(shot.radius, shot.mass_kg);
        let contacts = self.contacts(rapier, (&round, shot.velocity), path, filter);
        let stops = |collider| self.is_obstacle(collider, |portion| has_harmed(&contacts, portion));
        let backstop = path.first_touch(rapier, filter.predicate(&stops)).map(|(it, ..)| body_of(rapier, it));
        let backstop = backstop.and_then(|body| Some((body, movable_kg(rapier, body)?)));
        Flight { flier: Flier::Hitscan { shot, backstop }, length_m: shot.range, velocity: shot.velocity, contacts }
    }

    /// Returns the contacts along a path, which may go through several objects. The loop ends because each contact
    /// rules its portion of an object out of the next search.
    fn contacts(
        &self,
        rapier: &RapierContext,
        ball: (&Projectile, Vec3),
        path: SweptPath,
        filter: QueryFilter,
    ) -> SmallVec<[Contact; 2]> {
        let mut contacts = SmallVec::new();
        while let Some(contact) = self.next_contact(rapier, ball, path, filter, &contacts) {
            contacts.push(contact);
        }
        contacts
    }

    fn portion_of(&self, collider: Entity) -> Option<Portion> {
        let (body, is_standing, _) = self.breakables.get(self.owners.of(collider)?).ok()?;
        Some(Portion::of(body, is_standing))
    }

    fn is_obstacle(&self, collider: Entity, is_passed: impl Fn(Portion) -> bool) -> bool {
        self.colliders.contains(collider) && !self.portion_of(collider).is_some_and(is_passed)
    }

    /// Finds the next contact that does harm, or is the projectile's first with that object.
    fn next_contact(
        &self,
        rapier: &RapierContext,
        (ball, velocity): (&Projectile, Vec3),
        path: SweptPath,
        filter: QueryFilter,
        earlier: &[Contact],
    ) -> Option<Contact> {
        let has_reached =
            |object| ball.reached.contains(&object) || earlier.iter().any(|it| it.breakable.object() == object);
        let has_broken = |portion| ball.has_broken(portion) || has_harmed(earlier, portion);
        let target = |collider| {
            let body = self.owners.of(collider)?;
            let (breakable, is_standing, is_pending) = self.breakables.get(body).ok()?;
            let harm = || {
                let energy_j = ball.energy_j(velocity, self.motions.linear(rapier, body));
                // A round that was too weak for an object must not go on to break it by the damage that the round
                // itself did.
                let is_spent = has_reached(breakable.object()) && energy_j < breakable.settings().break_energy_j as f32;
                Harm::to(breakable, is_standing, energy_j).filter(|_| !is_spent)
            };
            Some((
                body,
                breakable,
                (!is_pending && !has_broken(Portion::of(breakable, is_standing))).then(harm).flatten(),
            ))
        };
        let is_relevant = |it| target(it).is_some_and(|(_, body, harm)| harm.is_some() || !has_reached(body.object()));
        let (collider, share, point) = path.first_touch(rapier, filter.predicate(&is_relevant))?;
        let (body, breakable, harm) = target(collider)?;
        let portion = self.portion_of(collider)?;

        let is_obstacle = |it| self.is_obstacle(it, |other| other.object == portion.object || has_broken(other));
        let before = SweptPath { travel: path.travel * share, radius: path.radius * OBSTACLE_RADIUS_SHARE, ..path };
        if share > 0.0 && before.first_touch(rapier, filter.predicate(&is_obstacle)).is_some() {
            return None;
        }
        let (mut crossings, mut in_line) = (Crossings::default(), SmallVec::new());
        if let Some(direction) = path.travel.try_normalize().filter(|_| harm.is_some()) {
            // The line starts just outside the surface that the projectile enters by.
            let ray = Ray::new(path.from + before.travel - direction * ball.radius, direction);
            let whole = breakable.kind.pane.whole_size().extend(breakable.kind.pane.thickness());
            let length = whole.length() as f32 + 3.0 * ball.radius;
            // Only a breakable's own collider is measured, since a child collider merely approximates the prop's shape.
            let is_own = |it| self.breakables.contains(it) && self.portion_of(it) == Some(portion);
            rapier.intersect_ray(ray.origin, direction, length, true, filter.predicate(&is_own), |own, _| {
                let collider = &rapier.colliders.colliders[rapier.colliders.entity2collider()[&own]];
                let mut of_body = Crossings::default();
                of_body.add(collider.shape(), collider.position(), &ray, length);
                crossings.extend(&of_body);
                in_line.push((own, of_body.depth_and_span().0));
                true
            });
        }
        let (depth_m, span_m) = crossings.depth_and_span();
        let (breakable, span_m) = (breakable.clone(), (span_m - 2.0 * ball.radius).max(0.0));
        Some(Contact { body, breakable, portion, share, point, harm, depth_m, span_m, in_line })
    }
}

fn has_harmed(contacts: &[Contact], portion: Portion) -> bool {
    contacts.iter().any(|contact| contact.portion.includes(portion) && contact.harm.is_some())
}
