//! Forecasts where each projectile will strike, from the motion of the projectile and of what is in its way.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::cast_shapes;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use super::guessing::{ExpectedHit, Forecasts, is_guessable};
use crate::budget::guesses::ForecastSource;
use crate::components::body::Standing;
use crate::components::projectile::Portion;
use crate::contexts::{Contexts, body_of, rapier_body, solid_to};
use crate::impact::owners::Owners;
use crate::impact::sweep::{Flying, OBSTACLE_RADIUS_SHARE, SweptPath};
use crate::motion::Motions;
use crate::step::{Clocks, Moment};
use crate::{Breakable, Projectile};

/// The time ahead for which a projectile's flight is forecast.
const HORIZON_S: f32 = 0.5;
/// The number of straight chords by which a flight is swept. Under gravity each is within 9 mm of the arc.
const CHORDS: usize = 6;
/// The most steps in one forecast, which bounds its cost in slow motion or at a high frame rate.
const MAX_STEPS: usize = 128;
/// The interval at which a forecast is refreshed, while the projectile keeps to it and its target stands still.
const REFRESH_INTERVAL_S: f64 = 0.1;
/// The difference from the forecast velocity, in m/s, at which a projectile counts as deflected.
const DEFLECTION_SPEED: f32 = 0.02;
/// The speed in m/s below which a projectile gets no forecast.
const LEAST_SPEED: f32 = 0.5;

/// The motion of a body on which only gravity and damping act, stepped as Rapier steps it.
#[derive(Clone, Copy)]
struct Ballistic {
    position: Vec3,
    velocity: Vec3,
    gravity: Vec3,
    damping: f32,
    /// The share of a step's gain in velocity that adds to that same step's travel. It depends on Rapier's solver
    /// substeps.
    gain_share: f32,
}

impl Ballistic {
    /// Returns a body's initial state. A body spawned in this frame is unknown to Rapier, and gets no damping.
    fn of(rapier: &RapierContext, body: Entity, (position, velocity): (Vec3, Vec3), gravity: Vec3) -> Self {
        let substeps = rapier.simulation.integration_parameters.num_solver_iterations.max(1) as f32;
        let damping = rapier_body(rapier, body).map_or(0.0, |body| body.linear_damping());
        Self { position, velocity, gravity, damping, gain_share: (substeps + 1.0) / (2.0 * substeps) }
    }

    fn stepped(self, step_s: f32) -> Self {
        let gain = self.gravity * step_s;
        let position = self.position + (self.velocity + gain * self.gain_share) * step_s;
        Self { position, velocity: (self.velocity + gain) / (1.0 + self.damping * step_s), ..self }
    }

    /// Returns the state at the start of the coming step, and of each step after it.
    fn flight(self, step_s: f32) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |it| Some(it.stepped(step_s)))
    }
}

pub(super) struct LastForecast {
    refreshed_at: Moment,
    /// The projectile's velocity at the start of the next step, if nothing touches it.
    expected_velocity: Vec3,
    /// Whether the forecast holds for as long as the projectile keeps to its arc.
    is_steady: bool,
}

#[derive(SystemParam)]
pub(super) struct Obstacles<'w, 's> {
    contexts: Contexts<'w, 's>,
    motions: Motions<'w, 's>,
    owners: Owners<'w, 's>,
    breakables: Query<'w, 's, (&'static Breakable, Has<Standing>)>,
    /// The colliders that still exist. Rapier keeps a despawned collider until its next step.
    colliders: Query<'w, 's, (), With<Collider>>,
}

pub(super) fn forecast_projectiles(
    mut last_forecasts: Local<EntityHashMap<LastForecast>>,
    mut forecasts: ResMut<Forecasts>,
    (clocks, obstacles): (Res<Clocks>, Obstacles),
    projectiles: Query<Flying, Without<RigidBodyDisabled>>,
) {
    let _span = info_span!("forecast").entered();
    let mut renewed = Vec::new();
    last_forecasts.retain(|entity, _| {
        let is_there = projectiles.contains(*entity);
        renewed.extend((!is_there).then_some((None, *entity, None)));
        is_there
    });
    for ((entity, id, ball), (link, gravity_scale, groups)) in &projectiles {
        let clock = clocks.of(link);
        let Some(rapier) = obstacles.contexts.of(entity).filter(|_| !clock.coming.is_paused()) else { continue };
        let (step_s, velocity) = (clock.coming.duration_s, obstacles.motions.linear(&rapier, entity));
        let Some(position) = obstacles.motions.position(&rapier, entity).filter(|_| velocity.length() >= LEAST_SPEED)
        else {
            renewed.extend(last_forecasts.remove(&entity).map(|_| (None, entity, None)));
            continue;
        };
        let gravity = obstacles.gravity_on(&rapier, entity) * gravity_scale.map_or(1.0, |scale| scale.0);
        let start = Ballistic::of(&rapier, entity, (position, velocity), gravity);
        let expected_velocity = start.stepped(step_s).velocity;
        if let Some(last) = last_forecasts.get_mut(&entity)
            && last.is_steady
            && last.expected_velocity.distance(velocity) < DEFLECTION_SPEED
            && clocks.since_s(last.refreshed_at) < REFRESH_INTERVAL_S
        {
            last.expected_velocity = expected_velocity;
            continue;
        }

        let steps = ((HORIZON_S / step_s).ceil() as usize).min(MAX_STEPS);
        let shot = PredictedFlight { ball, step_s, flight: start.flight(step_s).take(steps + 1).collect() };
        let first = obstacles.first_in_the_way(&rapier, &shot, solid_to(entity, groups));
        let is_steady = first.is_none_or(|(collider, _)| obstacles.motions.linear(&rapier, collider) == Vec3::ZERO);
        let hit = first.and_then(|(collider, step)| obstacles.hit_on(&rapier, &shot, collider, step));
        let hit = hit.map(|(body, point, step)| ExpectedHit { body, point, due: clock.later(step as f32 * step_s) });
        renewed.push((Some(*id), entity, hit));
        last_forecasts.insert(entity, LastForecast { refreshed_at: clock.now(), expected_velocity, is_steady });
    }
    renewed.sort_by_key(|(id, ..)| *id);
    forecasts
        .0
        .extend(renewed.into_iter().map(|(_, entity, hit)| (ForecastSource::Projectile(entity), Vec::from_iter(hit))));
}

/// A projectile, and its predicted motion at the start of each step to come.
struct PredictedFlight<'a> {
    ball: &'a Projectile,
    step_s: f32,
    flight: Vec<Ballistic>,
}

impl Obstacles<'_, '_> {
    /// Returns the gravity to forecast a collider with. It is zero if the collider touches something, which it is then
    /// assumed to rest or roll on.
    fn gravity_on(&self, rapier: &RapierContext, collider: Entity) -> Vec3 {
        let is_touching = rapier.contact_pairs_with(collider).any(|pair| pair.has_any_active_contact());
        if is_touching { Vec3::ZERO } else { self.contexts.gravity_on(collider) }
    }

    /// Returns the first collider on a flight, with every collider where it is now, and the step that reaches it.
    fn first_in_the_way(
        &self,
        rapier: &RapierContext,
        shot: &PredictedFlight,
        filter: QueryFilter,
    ) -> Option<(Entity, usize)> {
        let is_in_the_way = |collider| {
            let body = self.owners.of(collider).and_then(|body| self.breakables.get(body).ok());
            self.colliders.contains(collider)
                && !body.is_some_and(|(body, is_standing)| shot.ball.has_broken(Portion::of(body, is_standing)))
        };
        let (last, radius) = (shot.flight.len() - 1, shot.ball.radius * OBSTACLE_RADIUS_SHARE);
        let chord_steps = last.div_ceil(CHORDS);
        (0..last).step_by(chord_steps).find_map(|start| {
            let end = last.min(start + chord_steps);
            let [from, to] = [start, end].map(|step| shot.flight[step].position);
            let chord = SweptPath { from, travel: to - from, radius };
            let (collider, share, _) = chord.first_touch(rapier, filter.predicate(&is_in_the_way))?;
            Some((collider, start + (share * (end - start) as f32) as usize))
        })
    }

    /// Returns the body that the projectile will break by hitting this collider, the present position of the spot that
    /// it will hit, and the step of the hit.
    ///
    /// Each step near `step` is swept as the real sweep will be, against the collider's forecast pose in that step.
    fn hit_on(
        &self,
        rapier: &RapierContext,
        shot: &PredictedFlight,
        collider: Entity,
        step: usize,
    ) -> Option<(Entity, Vec3, usize)> {
        let body = self.owners.of(collider)?;
        let (breakable, _) = self.breakables.get(body).ok().filter(|(body, _)| is_guessable(body))?;
        let own = rapier.colliders.colliders.get(*rapier.colliders.entity2collider().get(&collider)?)?;
        let (carrier, now) = (rapier_body(rapier, body_of(rapier, collider)), *own.position());
        let (centre, spin) = carrier.map_or((now.translation, Vec3::ZERO), |it| (it.center_of_mass(), it.angvel()));
        let falling = carrier.filter(|it| it.is_dynamic() && !it.is_sleeping());
        let gravity = falling.map_or(Vec3::ZERO, |it| self.gravity_on(rapier, collider) * it.gravity_scale());
        let velocity = self.motions.linear(rapier, collider);
        let target = Ballistic::of(rapier, body_of(rapier, collider), (centre, velocity), gravity);

        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (sphere, step_s) = (Sphere::new(shot.ball.radius), shot.step_s);
        let near = shot.flight.iter().zip(target.flight(step_s)).enumerate().take(step + 2 + step / 2).skip(step / 2);
        let mut touches = near.filter_map(|(step, (ball, target))| {
            let turn = rotation_by(spin * step_s * step as f32);
            let pose = Pose::from_parts(target.position + turn * (now.translation - centre), turn * now.rotation);
            let (from, travel) =
                (Pose::from_translation(ball.position), (ball.velocity + ball.gravity * step_s / 2.0) * step_s);
            let touch = cast_shapes(&pose, Vec3::ZERO, own.shape(), &from, travel, &sphere, options).ok()??;
            Some((step, now.transform_point(touch.witness1), shot.ball.energy_j(ball.velocity, target.velocity)))
        });
        // A hit in step 0 needs no forecast, since the real sweep has covered the coming step.
        let (step, point, energy_j) = touches.next()?;
        (step > 0 && point.is_finite() && breakable.gives_way_under(energy_j)).then_some((body, point, step))
    }
}

/// Returns the rotation about a vector by its length in radians. It uses `libm`, to be the same on every platform.
fn rotation_by(angle: Vec3) -> Quat {
    let (axis, length) = angle.normalize_and_length();
    let (sin, cos) = libm::sincosf(length / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}
