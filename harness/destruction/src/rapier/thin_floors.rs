//! Keeps pieces from tunnelling through a floor that is a mesh or a thin box.

use bevy::ecs::entity::EntityIndexSet;
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::shape::Shape;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::{dynamics, geometry};

use crate::components::body::{Dislodged, Standing};
use crate::schedule::add_among_rapier;
use crate::{Breakable, Debris};

/// A convex floor at least this thick needs no check for pieces that pass through it. No piece gets past its middle in
/// the step after touching it.
const THICK_M: f32 = 0.5;

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Lifting;

/// Lifts a piece back if it has crossed a floor that is a mesh or a thin box.
///
/// Rapier's CCD stops a fast piece at its first touch, but does not sweep one that already touches. A shard that lands
/// on a corner turns through the floor in the next step, and is then pushed out below.
#[derive(Debug, Default)]
pub struct ThinFloorsPlugin;

impl Plugin for ThinFloorsPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Floors>();
        add_among_rapier(app, |_, schedule| {
            let lift = (note_floors, lift_out).chain().in_set(Lifting);
            schedule.add_systems(lift.after(PhysicsSet::StepSimulation).before(PhysicsSet::Writeback));
        });
    }
}

/// The thin colliders that were not dynamic when Rapier got them. Some may have been despawned since.
#[derive(Resource, Default)]
struct Floors(EntityIndexSet);

/// The new colliders that can be floors. They include the standing pieces of a floor that has broken.
type NewScenery = (Added<RapierColliderHandle>, Or<(Without<Debris>, With<Standing>)>, Without<Sensor>);

fn note_floors(
    mut floors: ResMut<Floors>,
    mut count_after_pruning: Local<usize>,
    new: Query<(Entity, &Collider, Option<&RigidBody>), NewScenery>,
    colliders: Query<(), With<Collider>>,
) {
    if floors.0.len() > 2 * *count_after_pruning {
        floors.0.retain(|floor| colliders.contains(*floor));
        *count_after_pruning = floors.0.len();
    }
    let is_thin = |collider: &Collider| !collider.raw.is_convex() || 2.0 * collider.raw.ccd_thickness() < THICK_M;
    let thin = new.iter().filter(|(_, it, body)| *body != Some(&RigidBody::Dynamic) && is_thin(it));
    floors.0.extend(thin.map(|(floor, ..)| floor));
}

type Unswept = (With<Debris>, Without<Ccd>, Without<ChildOf>);
type Falling<'a> = (&'a Transform, Option<&'a Dislodged>);

/// Lifts back the pieces that have crossed a floor in the last step. It runs before Rapier's write-back, while a
/// piece's `Transform` is still its pose before the step.
fn lift_out(
    floors: Res<Floors>,
    objects: Query<&Breakable>,
    pieces: Query<Falling, Unswept>,
    mut contexts: Query<(&RapierContextSimulation, &RapierContextColliders, &mut RapierRigidBodySet)>,
) {
    if floors.0.is_empty() || pieces.is_empty() {
        return;
    }
    for (simulation, colliders, mut set) in &mut contexts {
        for (floor_entity, handle) in floors_near_pieces(&floors, simulation, colliders, &set) {
            let is_fixed = |floor: &&geometry::Collider| floor.parent().is_none_or(|body| set.bodies[body].is_fixed());
            let Some(floor) = colliders.colliders.get(handle).filter(is_fixed) else { continue };
            let object = objects.get(floor_entity).ok().map(Breakable::object);
            for pair in simulation.narrow_phase.contact_pairs_with(handle) {
                let other = if pair.collider1 == handle { pair.collider2 } else { pair.collider1 };
                if let Some(piece) = colliders.colliders.get(other)
                    && let Some(body) = piece.parent().filter(|body| set.bodies[*body].is_moving())
                    && let Some(Ok((before, dislodged))) =
                        colliders.collider_entity(other).map(|piece| pieces.get(piece))
                    && !dislodged.zip(object).is_some_and(|(it, object)| it.objects.contains(&object))
                    && piece.collision_groups().test(floor.collision_groups())
                    && let Some(lift) = lift_for(piece.shape(), before, set.bodies[body].position(), floor)
                {
                    lift_by(&mut set.bodies[body], lift);
                }
            }
        }
    }
}

/// Returns a context's floors in the order of their handles. If floors outnumber awake bodies, it returns only those
/// near an awake body.
fn floors_near_pieces(
    Floors(floors): &Floors,
    simulation: &RapierContextSimulation,
    colliders: &RapierContextColliders,
    set: &RapierRigidBodySet,
) -> Vec<(Entity, geometry::ColliderHandle)> {
    let mut near: Vec<_> = if floors.len() <= simulation.islands.active_bodies().count() {
        floors.iter().filter_map(|floor| Some((*floor, *colliders.entity2collider().get(floor)?))).collect()
    } else {
        let own = simulation.islands.active_bodies().flat_map(|body| set.bodies[body].colliders());
        let pairs = own.flat_map(|own| simulation.narrow_phase.contact_pairs_with(*own));
        let ends = pairs.flat_map(|pair| [pair.collider1, pair.collider2]);
        ends.filter_map(|end| Some((colliders.collider_entity(end).filter(|it| floors.contains(it))?, end))).collect()
    };
    near.sort_unstable_by_key(|(_, handle)| handle.into_raw_parts());
    near.dedup();
    near
}

/// Returns the offset that puts a piece back on the floor, if the centre of one of its hulls has crossed that floor.
fn lift_for(piece: &dyn Shape, before: &Transform, after: &Pose, floor: &geometry::Collider) -> Option<Vec3> {
    // A piece's hulls are all in the piece's own frame.
    let parts = piece.as_compound().map_or(&[][..], |compound| compound.shapes());
    let hulls = || parts.iter().map(|(_, hull)| &**hull).chain(parts.is_empty().then_some(piece));
    let cast = |from: Vec3, travel: Vec3| {
        floor.shape().cast_ray_and_get_normal(floor.position(), &Ray::new(from, travel), 1.0, true)
    };
    let (crossing, up, centre) = hulls().find_map(|hull| {
        let centre = hull.mass_properties(1.0).local_com;
        let (from, to) = (before.transform_point(centre), after.transform_point(centre));
        // A hull that starts inside a wall is not crossing into it.
        let hit = cast(from, to - from).filter(|hit| hit.time_of_impact > 0.0)?;
        Some((from.lerp(to, hit.time_of_impact), hit.normal * (from - to).dot(hit.normal).signum(), (from, to)))
    })?;
    let corners = hulls().filter_map(|hull| Some(hull.as_support_map()?.support_point(after, -up)));
    let lowest = corners.min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)))?;
    let clear = up * (crossing - lowest).dot(up);
    // Over an edge or a narrow rail, only the centre is put back, and the rest of the piece may hang down.
    Some(if cast(lowest, 1.01 * clear).is_some() { clear } else { up * (centre.0 - centre.1).dot(up) })
}

fn lift_by(body: &mut dynamics::RigidBody, lift: Vec3) {
    let up = lift.normalize_or_zero();
    body.set_translation(body.translation() + lift, true);
    body.set_linvel(body.linvel() - up * body.linvel().dot(up).min(0.0), true);
    body.set_angvel(body.angvel() / 2.0, true);
}
