//! Makes a structure's members that have lost their path to an anchor fall.

use bevy::prelude::*;
use smallvec::smallvec;

use super::graph::NodeKey;
use super::{Structures, clusters};
use crate::cause::Cause;
use crate::dislodging::dislodge;
use crate::force::{Force, Mover};
use crate::motion::{motion_of, set_motion};
use crate::pose::centroid_pose;
use crate::{Breakable, Loosened};

/// Makes one falling body of each island that the last changes have cut off, and splits the clusters that they have
/// divided.
pub(crate) fn settle(world: &mut World, cause: Option<Cause>) {
    if world.get_resource::<Structures>().is_none_or(|it| it.graph.disturbed.is_empty()) {
        return;
    }
    let _span = info_span!("structure").entered();
    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    let disturbed = std::mem::take(&mut graph.disturbed);
    let (held, mut loose): (Vec<_>, Vec<_>) = graph.islands(disturbed).into_iter().partition(|it| it.is_anchored);
    graph.unsolved.extend(held.iter().map(|island| island.members[0]));
    // The largest island of a cluster keeps the cluster's body. It is handled last, so that the others leave while that
    // body's motion is unchanged.
    loose.sort_by_key(|island| island.members.len());
    let old_cluster = |members: &[NodeKey]| graph.member(members[0]).and_then(|member| member.cluster);
    let old_clusters: Vec<Option<Entity>> = loose.iter().map(|island| old_cluster(&island.members)).collect();

    let (mut fallen, mut single_chunks) = (Vec::new(), Vec::new());
    for (index, (island, old)) in loose.iter().zip(&old_clusters).enumerate() {
        let kept = old.filter(|_| !old_clusters[index + 1..].contains(old));
        let graph = &world.resource::<Structures>().graph;
        let bodies: Vec<Entity> = island.members.iter().map(|node| graph.nodes[*node].body).collect();
        let position = bodies.iter().map(|body| centroid_pose(world, *body).translation).sum::<Vec3>();
        let body = let_fall(world, &island.members, &bodies, kept);
        if let Some(Cause { point, force: force @ Force::Cut { .. }, .. }) = cause {
            let (position, velocity) = (position / bodies.len() as f32, motion_of(world, body));
            let mut movers = [Mover { position, mass_kg: 1.0, velocity, is_loose: true }];
            force.exert(point, &mut movers);
            set_motion(world, body, movers[0].velocity);
        } else if old.is_none() && body == bodies[0] {
            single_chunks.push(body);
        }
        fallen.extend(bodies.into_iter().filter(|_| old.is_none()));
    }
    single_chunks.into_iter().for_each(|chunk| leave_hole(world, chunk));
    trigger_loosened(world, fallen, cause.and_then(|cause| cause.by));
}

/// Makes an island fall, as a loose piece or as a cluster, reusing the cluster `kept` if there is one. Returns the body
/// that the island moves with.
fn let_fall(world: &mut World, nodes: &[NodeKey], bodies: &[Entity], kept: Option<Entity>) -> Entity {
    if let [body] = *bodies
        && !world.get::<Breakable>(body).is_some_and(Breakable::is_bulk)
    {
        world.resource_mut::<Structures>().graph.remove(nodes[0]);
        clusters::set_loose(world, body, motion_of(world, body));
        return body;
    }
    let cluster = kept.unwrap_or_else(|| clusters::spawn_cluster(world, bodies));
    clusters::update_mass_centre(world, cluster, bodies);
    let structures = world.resource_mut::<Structures>().into_inner();
    structures.clusters.extend(kept.is_none().then_some(cluster));
    for node in nodes {
        structures.graph.member_mut(*node).into_iter().for_each(|member| member.cluster = Some(cluster));
    }
    cluster
}

/// Dislodges a chunk that has lost its bonds, if any of its object still stands.
fn leave_hole(world: &mut World, chunk: Entity) {
    let Some(object) = world.get::<Breakable>(chunk).map(Breakable::object) else { return };
    let graph = &world.resource::<Structures>().graph;
    if graph.members_of(object).any(|node| graph.member(node).is_some_and(|member| member.cluster.is_none())) {
        let cause = Cause::new(centroid_pose(world, chunk).translation, Force::Crash, None);
        dislodge(world, chunk, smallvec![object], motion_of(world, chunk).linear, cause);
    }
}

fn trigger_loosened(world: &mut World, fallen: Vec<Entity>, by: Option<Entity>) {
    let mut events: Vec<Loosened> = Vec::new();
    for (piece, object) in fallen.into_iter().filter_map(|it| Some((it, world.get::<Breakable>(it)?.object()))) {
        match events.iter_mut().rfind(|event| event.object == object) {
            Some(event) => event.pieces.push(piece),
            None => events.push(Loosened { object, by, pieces: vec![piece] }),
        }
    }
    events.into_iter().for_each(|event| world.trigger(event));
}
