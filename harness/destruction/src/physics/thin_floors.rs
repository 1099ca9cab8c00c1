//! Keeps pieces from tunnelling through a floor that is a mesh or a thin box.
//!
//! Rapier's CCD stops a fast piece at its first touch, but does not sweep one that already touches. A shard that lands
//! on a corner turns through the floor in the next step, and is then pushed out below.

use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::shape::Shape;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::{dynamics, geometry};

use crate::Debris;
use crate::body::{Dislodged, Standing};
use crate::schedule::Step;

/// No piece gets past the middle of a convex collider this thick in the step after its touch.
const THICK_M: f32 = 0.5;

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Lifting;

pub(super) fn add_to(schedule: &mut Schedule) {
    schedule.add_systems(lift_out.in_set(Lifting).after(PhysicsSet::StepSimulation).before(PhysicsSet::Writeback));
}

type Scenery = (Entity, &'static Collider, Option<&'static RigidBody>);
/// With what still stands of a floor that has broken.
type NewScenery = (Added<RapierColliderHandle>, Or<(Without<Debris>, With<Standing>)>, Without<Sensor>);
type Falling = (&'static Transform, Option<&'static Dislodged>);

/// Until the write-back, a piece's `Transform` is its pose before the step.
fn lift_out(
    mut floors: Local<Vec<Entity>>,
    new: Query<Scenery, NewScenery>,
    handles: Query<(&RapierColliderHandle, &RapierContextEntityLink, Has<Standing>)>,
    pieces: Query<Falling, (With<Debris>, Without<Ccd>)>,
    step: Res<Step>,
    mut contexts: Query<(&RapierContextSimulation, &RapierContextColliders, &mut RapierRigidBodySet)>,
) {
    let is_thin = |collider: &Collider| !collider.raw.is_convex() || 2.0 * collider.raw.ccd_thickness() < THICK_M;
    let mut thin: Vec<_> =
        new.iter().filter(|(_, it, body)| is_thin(it) && *body != Some(&RigidBody::Dynamic)).collect();
    // Archetypes come in no fixed order.
    thin.sort_by_key(|(floor, ..)| handles.get(*floor).ok().map(|(handle, ..)| handle.0.into_raw_parts()));
    floors.extend(thin.into_iter().map(|(floor, ..)| floor));
    floors.retain(|&floor| {
        let Ok((&RapierColliderHandle(handle), link, is_standing)) = handles.get(floor) else { return false };
        let Ok((simulation, colliders, mut set)) = contexts.get_mut(link.0) else { return false };
        let is_fixed = |floor: &&geometry::Collider| floor.parent().is_none_or(|body| set.bodies[body].is_fixed());
        let Some(floor) = colliders.colliders.get(handle).filter(is_fixed) else { return false };
        for pair in simulation.narrow_phase.contact_pairs_with(handle) {
            let other = if pair.collider1 == handle { pair.collider2 } else { pair.collider1 };
            if let Some(piece) = colliders.colliders.get(other)
                && let Some(body) = piece.parent().filter(|body| set.bodies[*body].is_moving())
                && let Some(Ok((before, dislodged))) = colliders.collider_entity(other).map(|piece| pieces.get(piece))
                && !(is_standing && dislodged.is_some_and(|until| step.frame <= until.0))
                && piece.collision_groups().test(floor.collision_groups())
                && let Some(lift) = lift_for(piece.shape(), before, set.bodies[body].position(), floor)
            {
                lift_by(&mut set.bodies[body], lift);
            }
        }
        true
    });
}

/// What puts a piece back on the floor, if the centre of one of its hulls has crossed it.
fn lift_for(piece: &dyn Shape, before: &Transform, after: &Pose, floor: &geometry::Collider) -> Option<Vec3> {
    // A piece's hulls all have its own frame.
    let parts = piece.as_compound().map_or(&[][..], |compound| compound.shapes());
    let hulls = || parts.iter().map(|(_, hull)| &**hull).chain(parts.is_empty().then_some(piece));
    let cast = |from: Vec3, travel: Vec3| {
        floor.shape().cast_ray_and_get_normal(floor.position(), &Ray::new(from, travel), 1.0, true)
    };
    let (crossing, up, centre) = hulls().find_map(|hull| {
        let centre = hull.mass_properties(1.0).local_com;
        let (from, to) = (before.transform_point(centre), after.transform_point(centre));
        // One that was made inside a wall is not crossing into it.
        let hit = cast(from, to - from).filter(|hit| hit.time_of_impact > 0.0)?;
        Some((from.lerp(to, hit.time_of_impact), hit.normal * (from - to).dot(hit.normal).signum(), (from, to)))
    })?;
    let corners = hulls().filter_map(|hull| Some(hull.as_support_map()?.support_point(after, -up)));
    let lowest = corners.min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)))?;
    let clear = up * (crossing - lowest).dot(up);
    // Over an edge or a narrow rail, only the centre goes back: the rest may hang down.
    Some(if cast(lowest, 1.01 * clear).is_some() { clear } else { up * (centre.0 - centre.1).dot(up) })
}

fn lift_by(body: &mut dynamics::RigidBody, lift: Vec3) {
    let up = lift.normalize_or_zero();
    body.set_translation(body.translation() + lift, true);
    body.set_linvel(body.linvel() - up * body.linvel().dot(up).min(0.0), true);
    body.set_angvel(body.angvel() / 2.0, true);
}
