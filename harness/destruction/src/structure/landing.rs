//! Breaks up a cluster where it lands.
//!
//! The energy that a cluster loses in contacts is spent on the members nearest to those contacts, and on the standing
//! members and whole props that it has struck. Crushing a body costs the strain energy that it holds at failure.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics;

use super::{Collapse, Structures, clusters, damage, is_member};
use crate::cause::Cause;
use crate::components::body::BreakPending;
use crate::contexts::{carrying_body, context_of, gravity_on, rapier_body};
use crate::force::Force;
use crate::impact::owners::Owners;
use crate::impact::touch::touch_of;
use crate::motion::{cluster_of, motion_of, set_motion};
use crate::pose::{centroid_pose, world_pose};
use crate::record::Cracks;
use crate::step::Clocks;
use crate::{BodyId, Breakable, Cluster};

/// The strain at which brittle materials are crushed, roughly. Concrete then breaks up wholly after a fall of 0.6 m.
const CRUSHING_STRAIN: f64 = 1e-3;
/// The share of its velocity before the landing that a crushed cluster gets back. Rapier has stopped it as if it were
/// rigid.
const RESTORED_VELOCITY_SHARE: f32 = 0.5;
/// The share of its landing speed at which the pieces of a crushed object scatter.
const SCATTER_SHARE: f32 = 0.2;

/// A body that a landing has enough energy to crush.
struct Crushed {
    body: Entity,
    /// The contact point that is nearest to the body.
    point: Vec3,
    is_in_cluster: bool,
}

pub(super) fn is_at_rest(world: &World, cluster: Entity) -> bool {
    world.get::<Children>(cluster).is_some() && carrying_body(world, cluster).is_some_and(|body| body.is_sleeping())
}

pub(crate) fn note_motion(world: &mut World) {
    for cluster in world.resource::<Structures>().clusters.clone() {
        let motion = world.get::<Velocity>(cluster).copied().unwrap_or_default();
        world.get_mut::<Cluster>(cluster).into_iter().for_each(|mut it| it.previous_motion = motion);
    }
}

/// Crushes what the clusters' landings have the energy for, and despawns empty clusters. Returns the bodies that have
/// to break.
pub(super) fn break_up(world: &mut World) -> Vec<Collapse> {
    let (mut collapses, all) = (Vec::new(), std::mem::take(&mut world.resource_mut::<Structures>().clusters));
    let (kept, empty): (Vec<Entity>, Vec<Entity>) =
        all.into_iter().partition(|it| world.get::<Children>(*it).is_some());
    empty.into_iter().for_each(|cluster| _ = world.try_despawn(cluster));
    world.resource_mut::<Structures>().clusters.clone_from(&kept);
    for cluster in kept {
        let Some((crushed, left_j)) = find_crushed(world, cluster) else { continue };
        world.get_mut::<Cluster>(cluster).into_iter().for_each(|mut it| it.absorbed_j = left_j);
        if !crushed.is_empty() {
            crush(world, cluster, crushed, &mut collapses);
        }
    }
    collapses
}

/// Returns the kinetic and potential energy that a body has lost in the last step.
fn energy_lost_j(body: &dynamics::RigidBody, before: Velocity, gravity: Vec3, step_s: f32) -> f32 {
    let mass = body.mass_properties().local_mprops;
    let to_principal = (*body.rotation() * mass.principal_inertia_local_frame).inverse();
    let kinetic_j = |linear: Vec3, angular: Vec3| {
        let spin = to_principal * angular;
        (body.mass() * linear.length_squared() + spin.dot(mass.principal_inertia() * spin)) / 2.0
    };
    let work_j = body.mass() * body.gravity_scale() * gravity.dot(before.linear.midpoint(body.linvel())) * step_s;
    kinetic_j(before.linear, before.angular) + work_j - kinetic_j(body.linvel(), body.angvel())
}

/// Returns the bodies that the last step has crushed, and the energy in joules that is left over. Returns `None` if the
/// cluster touched nothing.
fn find_crushed(world: &World, cluster: Entity) -> Option<(Vec<Crushed>, f32)> {
    let (rapier, record) = (context_of(world, cluster)?, world.get::<Cluster>(cluster)?);
    let step = Clocks::of_body(world, cluster).last;
    let body = rapier_body(&rapier, cluster).filter(|body| !body.is_sleeping() && !step.is_paused())?;
    let pairs = body.colliders().iter().flat_map(|own| rapier.simulation.narrow_phase.contact_pairs_with(*own));
    let touches: Vec<_> = pairs.filter_map(|pair| touch_of(&rapier, pair)).collect();
    if touches.is_empty() {
        return None;
    }
    let lost_j = energy_lost_j(body, record.previous_motion, gravity_on(world, cluster)?, step.duration_s);
    let mut left_j = (record.absorbed_j + lost_j).max(0.0);

    // Loose rubble is not crushed further. A whole prop is, since a window must not hold up a falling wall.
    let can_be_crushed = |&body: &Entity| {
        let is_bulk = world.get::<Breakable>(body).is_some_and(Breakable::is_bulk);
        cluster_of(world, body).is_none() && (is_bulk || is_member(world, body))
    };
    let struck = touches.iter().flat_map(|touch| touch.colliders).filter_map(|it| Owners::in_world(world, it));
    let struck = struck.filter(can_be_crushed).map(|body| (body, false));
    let own = world.get::<Children>(cluster)?.iter().filter(|child| is_member(world, *child)).map(|it| (it, true));
    let candidate = |(body, is_in_cluster): (Entity, bool)| {
        let (breakable, centroid) = (world.get::<Breakable>(body)?, centroid_pose(world, body).translation);
        let point = touches
            .iter()
            .map(|touch| touch.point)
            .min_by(|a, b| a.distance_squared(centroid).total_cmp(&b.distance_squared(centroid)))?;
        let gap = point.distance(centroid) - breakable.shape.length() as f32 / 2.0;
        Some((gap, *world.get::<BodyId>(body)?, crushing_energy_j(breakable), Crushed { body, point, is_in_cluster }))
    };
    let bodies: Vec<(Entity, bool)> = own.chain(struck).collect();
    if !bodies.iter().filter_map(|(body, _)| world.get(*body)).any(|body| crushing_energy_j(body) <= left_j) {
        return Some((Vec::new(), left_j));
    }
    let mut nearest_first: Vec<_> = bodies.into_iter().filter_map(candidate).collect();
    nearest_first.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    nearest_first.dedup_by_key(|(_, id, ..)| *id);

    let mut all = Vec::new();
    for (_, _, cost_j, crushed) in nearest_first {
        if cost_j <= left_j && world.get::<BreakPending>(crushed.body).is_none() {
            left_j -= cost_j;
            all.push(crushed);
        } else if crushed.is_in_cluster {
            break;
        }
    }
    Some((all, left_j))
}

fn crushing_energy_j(body: &Breakable) -> f32 {
    let strain_j = (body.shape.volume() * body.settings().strength.compression * CRUSHING_STRAIN / 2.0) as f32;
    strain_j.max(if body.is_bulk() { body.energy_to_break_j() } else { 0.0 })
}

fn crush(world: &mut World, cluster: Entity, crushed: Vec<Crushed>, collapses: &mut Vec<Collapse>) {
    let Some(&Cluster { previous_motion: before, centre, .. }) = world.get(cluster) else { return };
    let (after, centre) = (motion_of(world, cluster), world_pose(world, cluster).transform_point(centre));
    let linear = after.linear.lerp(before.linear, RESTORED_VELOCITY_SHARE);
    set_motion(
        world,
        cluster,
        Velocity { linear, angular: after.angular.lerp(before.angular, RESTORED_VELOCITY_SHARE) },
    );

    for Crushed { body, point, is_in_cluster } in crushed {
        // An observer of an earlier event may have despawned the body.
        let Some(is_bulk) = world.get::<Breakable>(body).map(Breakable::is_bulk) else { continue };
        let speed = SCATTER_SHARE * (before.linear + before.angular.cross(point - centre)).length();
        let cause = Cause::new(point, Force::Burst { speed }, Some(cluster));
        if is_in_cluster {
            let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
            graph.key_of(body).into_iter().for_each(|node| _ = graph.remove(node));
            clusters::set_loose(world, body, motion_of(world, body));
        } else if !is_bulk {
            damage::knock_out(world, &[body], cause);
        }
        collapses.extend(is_bulk.then_some(Collapse { body, cause, cracks: Cracks::Throughout }));
    }
}
