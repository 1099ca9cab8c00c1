//! Breaks up a cluster where it lands.
//!
//! The energy that a cluster loses in contacts is spent on the members nearest to those contacts, and on the standing
//! members that it has struck. Each takes the strain energy that it holds when it is crushed.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics;

use super::graph::{Graph, NodeKey};
use super::{Collapse, Structures, clusters, damage};
use crate::cause::Cause;
use crate::components::body::BreakPending;
use crate::contexts::{context_of, gravity_on, rapier_body};
use crate::force::Force;
use crate::impact::touch::touch_of;
use crate::motion::{motion_of, set_motion};
use crate::pose::{centroid_pose, world_pose};
use crate::record::Cracks;
use crate::step::Clocks;
use crate::{BodyId, Breakable, Cluster};

/// Brittle materials are crushed at about this strain. Concrete then breaks up wholly after a fall of 0.6 m.
const CRUSHING_STRAIN: f64 = 1e-3;
/// Rapier has stopped the cluster as if it were rigid. What gives way gets this share of its velocity back.
const FOLLOW_THROUGH: f32 = 0.5;
/// The pieces of an object that breaks on landing part at this share of its speed.
const SCATTER_SHARE: f32 = 0.2;

/// A member that a landing has the energy for.
struct Crushed {
    body: Entity,
    /// The contact that is nearest to it.
    point: Vec3,
    is_in_cluster: bool,
}

pub(super) fn note_motion(world: &mut World) {
    for cluster in world.resource::<Structures>().clusters.clone() {
        let motion = world.get::<Velocity>(cluster).copied().unwrap_or_default();
        world.get_mut::<Cluster>(cluster).into_iter().for_each(|mut it| it.previous_motion = motion);
    }
}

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

/// Returns what the last step has crushed, and the energy that is left over. `None` if the cluster touched nothing.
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

    let graph: &Graph = &world.resource::<Structures>().graph;
    let struck = touches.iter().flat_map(|touch| touch.colliders).filter_map(|it| graph.key_of(it));
    let struck = struck.filter(|node| graph.member(*node).is_some_and(|member| member.cluster.is_none()));
    let own = world.get::<Children>(cluster)?.iter().filter_map(|child| graph.key_of(child));
    let candidate = |node: NodeKey| {
        let (body, member) = (graph.nodes[node].body, graph.member(node)?);
        let centroid = centroid_pose(world, body).translation;
        let point = touches
            .iter()
            .map(|touch| touch.point)
            .min_by(|a, b| a.distance_squared(centroid).total_cmp(&b.distance_squared(centroid)))?;
        let gap = point.distance(centroid) - member.breakable.shape.length() as f32 / 2.0;
        let crushed = Crushed { body, point, is_in_cluster: member.cluster.is_some() };
        Some((gap, *world.get::<BodyId>(body)?, crushing_energy_j(&member.breakable), crushed))
    };
    let mut nearest_first: Vec<_> = own.chain(struck).filter_map(candidate).collect();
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
    (body.shape.volume() * body.settings().strength.compression * CRUSHING_STRAIN / 2.0) as f32
}

fn crush(world: &mut World, cluster: Entity, crushed: Vec<Crushed>, collapses: &mut Vec<Collapse>) {
    let Some(&Cluster { previous_motion: before, centre, .. }) = world.get(cluster) else { return };
    let (after, centre) = (motion_of(world, cluster), world_pose(world, cluster).transform_point(centre));
    let linear = after.linear.lerp(before.linear, FOLLOW_THROUGH);
    set_motion(world, cluster, Velocity { linear, angular: after.angular.lerp(before.angular, FOLLOW_THROUGH) });

    for Crushed { body, point, is_in_cluster } in crushed {
        // An observer of an earlier one may have despawned it.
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
        let cracks = if is_in_cluster { Cracks::Throughout } else { Cracks::Pattern };
        collapses.extend(is_bulk.then_some(Collapse { body, cause, cracks }));
    }
}
