//! Sweeps each projectile one step ahead, by a shape cast. Rapier's own collision event has no point, and comes only
//! after the projectile has been stopped.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;
use smallvec::SmallVec;

use super::owners::Owners;
use super::queue::{Contact, Flight, Hits};
use crate::components::body::{BreakPending, Standing};
use crate::contexts::{Contexts, rapier_body, solid_to};
use crate::motion::Motions;
use crate::step::Clocks;
use crate::{BodyId, Breakable, Projectile};

/// Obstacles are sought with a slightly smaller ball, so that the floor it rolls on is not one.
const OBSTACLE_RADIUS_SHARE: f32 = 0.95;

/// The straight line that a projectile is about to take.
#[derive(Clone, Copy)]
struct Path {
    from: Vec3,
    travel: Vec3,
    radius: f32,
}

impl Path {
    /// Returns the first collider in the way, the share of the path before it, and the point of contact.
    fn first_touch(self, rapier: &RapierContext, filter: QueryFilter) -> Option<(Entity, f32, Vec3)> {
        // A body that the ball is touching, but leaving, is not in its way.
        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (collider, hit) =
            rapier.cast_shape(self.from, Quat::IDENTITY, self.travel, &Sphere::new(self.radius), options, filter)?;
        let centre = self.from + self.travel * hit.time_of_impact;
        let point = hit.details.map(|details| details.witness1).filter(|point| point.is_finite()).unwrap_or(centre);
        Some((collider, hit.time_of_impact, point))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Harm {
    Breaks,
    /// The piece cannot break again, but its bonds can.
    Loosens,
}

impl Harm {
    /// Returns what a blow of this energy does to a body whose break is not pending.
    pub(crate) fn to(body: &Breakable, is_standing: bool, energy_j: f32) -> Option<Self> {
        let harm = if body.can_break() {
            Some(Self::Breaks)
        } else {
            (is_standing && body.has_support()).then_some(Self::Loosens)
        };
        harm.filter(|_| body.gives_way_under(energy_j))
    }
}

type Flying<'a> = (
    (Entity, &'a BodyId, &'a Projectile),
    (Option<&'a RapierContextEntityLink>, Option<&'a GravityScale>, Option<&'a CollisionGroups>),
);

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    motions: Motions<'w, 's>,
    owners: Owners<'w, 's>,
    breakables: Query<'w, 's, (&'static Breakable, Has<Standing>, Has<BreakPending>)>,
    /// Rapier keeps a despawned collider until its next step.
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
        let (path, filter) = (Path { from, travel, radius: ball.radius }, solid_to(entity, groups));

        // One step can carry a ball through several panes. Each contact marks its object, so this ends.
        let mut contacts = SmallVec::new();
        while let Some(contact) = targets.next_contact(&rapier, (ball, velocity), path, filter, &contacts) {
            contacts.push(contact);
        }
        if !contacts.is_empty() {
            flights.push((*id, Flight { projectile: entity, speed: velocity.length(), contacts }));
        }
    }
    flights.sort_unstable_by_key(|(id, _)| *id);
    hits.flights.extend(flights.into_iter().map(|(_, flight)| flight));
}

impl Targets<'_, '_> {
    /// Finds the next contact that does harm, or is the projectile's first with that object.
    fn next_contact(
        &self,
        rapier: &RapierContext,
        (ball, velocity): (&Projectile, Vec3),
        path: Path,
        filter: QueryFilter,
        earlier: &[Contact],
    ) -> Option<Contact> {
        let has_reached = |object| ball.reached.contains(&object) || earlier.iter().any(|it| it.object == object);
        let has_broken =
            |object| ball.has_broken(object) || earlier.iter().any(|it| it.object == object && it.does_harm);
        let target = |collider| {
            let body = self.owners.of(collider)?;
            let (breakable, is_standing, is_pending) = self.breakables.get(body).ok()?;
            let energy_j = || ball.energy_j(velocity, self.motions.linear(rapier, body));
            let object = breakable.object();
            Some((
                body,
                object,
                !is_pending && !has_broken(object) && Harm::to(breakable, is_standing, energy_j()).is_some(),
            ))
        };
        let matters =
            |collider| target(collider).is_some_and(|(_, object, does_harm)| does_harm || !has_reached(object));
        let (collider, share, point) = path.first_touch(rapier, filter.predicate(&matters))?;
        let (body, object, does_harm) = target(collider)?;

        let is_obstacle = |collider| {
            self.colliders.contains(collider)
                && target(collider).is_none_or(|(_, other, _)| other != object && !has_broken(other))
        };
        let before = Path { travel: path.travel * share, radius: path.radius * OBSTACLE_RADIUS_SHARE, ..path };
        let is_blocked = share > 0.0 && before.first_touch(rapier, filter.predicate(&is_obstacle)).is_some();
        (!is_blocked).then_some(Contact { body, object, share, point, does_harm })
    }
}
