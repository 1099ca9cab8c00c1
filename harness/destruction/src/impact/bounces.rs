//! Finds the collisions of a step's earlier substeps.
//!
//! A contact pair holds only the last substep's impulses, and a body may have bounced clear by then. So each fast body
//! is cast again along its earlier path, and a touch counts if the two bodies have pushed each other apart.

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{ShapeCastOptions, cast_shapes};
use bevy_rapier3d::prelude::{QueryFilter, RapierContext};
use bevy_rapier3d::rapier::{dynamics, geometry};

use super::previous::PreviousMotion;
use super::touch::Touch;
use crate::contexts::{body_of, rapier_body};
use crate::step::Step;

/// The least share of a collision's energy that the faster of its two bodies has as kinetic energy.
const LEAST_ENERGY_SHARE: f32 = 0.25;
/// The least share of the closing speed that a collision removes, even on a corner. A near miss removes none.
const LEAST_SLOWING_SHARE: f32 = 0.15;

/// The distance along the path within which two touches count as simultaneous, as on a window pane and its flush frame.
const SAME_TOUCH_M: f32 = 0.005;

pub(super) fn find(
    rapier: &RapierContext,
    previous: &PreviousMotion,
    step: Step,
    could_harm: impl Fn([Entity; 2]) -> bool,
) -> Vec<Touch> {
    let least_j = LEAST_ENERGY_SHARE * previous.least_energy_j.unwrap_or(f32::INFINITY);
    let is_fast = |body: &&dynamics::RigidBody, velocity: Vec3| {
        body.is_kinematic() || body.mass() * velocity.length_squared() / 2.0 >= least_j
    };
    let mut touches = Vec::new();
    for (&entity, (_, velocity)) in &previous.bodies {
        let Some(body) = rapier_body(rapier, entity).filter(|body| is_fast(body, *velocity)) else { continue };
        for own in body
            .colliders()
            .iter()
            .filter_map(|own| MovingCollider::of(rapier, previous, rapier.colliders.collider_entity(*own)?))
        {
            // The collider that was hit may have been carried off by up to twice this body's travel.
            let start = own.collider.shape().compute_aabb(&own.before);
            let reach = start.merged(&start.translated(2.0 * step.duration_s * *velocity));
            let (filter, mut near) = (QueryFilter::new().exclude_sensors().exclude_rigid_body(entity), Vec::new());
            rapier.intersect_aabb_conservative(
                Aabb3d { min: reach.mins.into(), max: reach.maxs.into() },
                filter,
                |other| {
                    near.push(other);
                    true
                },
            );
            let bounce_off = |other: &Entity| own.bounce_off(&MovingCollider::of(rapier, previous, *other)?, step);
            let harmful = near.iter().filter(|other| could_harm([own.entity, **other])).filter_map(bounce_off);
            let reached =
                harmful.filter(|bounce| !near.iter().filter_map(bounce_off).any(|other| other.prevents(bounce)));
            touches.extend(reached.map(|bounce| bounce.touch));
        }
    }
    touches
}

struct Bounce {
    touch: Touch,
    /// The time of the touch, from the start of the step.
    time_s: f32,
    closing_speed: f32,
}

impl Bounce {
    /// Returns whether this bounce comes before the other, and removes most of the speed that the other needs.
    fn prevents(&self, other: &Self) -> bool {
        let taken = self.closing_speed * self.touch.normal.dot(other.touch.normal);
        (other.time_s - self.time_s) * other.closing_speed > SAME_TOUCH_M && taken > other.closing_speed / 2.0
    }
}

struct MovingCollider<'a> {
    entity: Entity,
    collider: &'a geometry::Collider,
    /// The pose before the step. For a collider that was at rest, this is its present pose.
    before: Pose,
    velocity_before: Vec3,
    velocity: Vec3,
}

impl<'a> MovingCollider<'a> {
    fn of(rapier: &RapierContext<'a>, previous: &PreviousMotion, entity: Entity) -> Option<Self> {
        let collider = rapier.colliders.colliders.get(*rapier.colliders.entity2collider().get(&entity)?)?;
        let body = body_of(rapier, entity);
        let earlier = previous.bodies.get(&body).zip(collider.position_wrt_parent());
        let before = earlier.map_or(*collider.position(), |((pose, _), offset)| *pose * *offset);
        let velocity = rapier_body(rapier, body).map_or(Vec3::ZERO, dynamics::RigidBody::linvel);
        let is_solid = collider.is_enabled() && !collider.is_sensor();
        is_solid.then(|| Self { entity, collider, before, velocity_before: previous.velocity_of(body), velocity })
    }

    fn bounce_off(&self, other: &Self, step: Step) -> Option<Bounce> {
        let (own, theirs) = (self.collider, other.collider);
        if !own.collision_groups().test(theirs.collision_groups()) || !own.solver_groups().test(theirs.solver_groups())
        {
            return None;
        }
        let options = ShapeCastOptions::with_max_time_of_impact(2.0 * step.duration_s);
        let hit = cast_shapes(
            &self.before,
            self.velocity_before,
            own.shape(),
            &other.before,
            other.velocity_before,
            theirs.shape(),
            options,
        );
        let hit = hit.ok()??;
        let normal = self.before.rotation * hit.normal1;
        let closing = (self.velocity_before - other.velocity_before).dot(normal);
        let slowing = closing - (self.velocity - other.velocity).dot(normal);
        let point = *theirs.position() * hit.witness2;
        let touch = Touch { colliders: [self.entity, other.entity], point, normal };
        (closing > 0.0 && slowing > LEAST_SLOWING_SHARE * closing && point.is_finite()).then_some(Bounce {
            touch,
            time_s: hit.time_of_impact,
            closing_speed: closing,
        })
    }
}
