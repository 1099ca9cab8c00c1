//! Knocks pieces out of a structure, and severs bonds along a cut.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use smallvec::SmallVec;

use super::graph::{BondKey, NodeKey};
use super::{Structures, clusters};
use crate::cause::Cause;
use crate::components::body::BreakPending;
use crate::dislodging::dislodge;
use crate::force::{Force, Mover};
use crate::pose::centroid_pose;
use crate::touching::PosedShape;
use crate::{Breakable, Loosened};

pub(crate) fn damage(world: &mut World, object: Entity, cause: Cause) {
    if let Force::Cut { normal, .. } = cause.force {
        return sever(world, object, |at| normal.dot(at - cause.point) > 0.0);
    }
    let Some(Structures { graph, .. }) = world.get_resource() else { return };
    let members = graph.members_of(object).filter_map(|node| Some((graph.nodes[node].body, graph.member(node)?)));
    let chunks = members.filter(|(body, it)| !it.breakable.is_bulk() && world.get::<BreakPending>(*body).is_none());
    let chunks = chunks.map(|(body, member)| (body, &member.breakable));
    let way = match cause.force {
        Force::Ball(blow) => Collider::capsule(Vec3::ZERO, blow.way_through, blow.radius),
        _ => Collider::ball(f32::EPSILON),
    };
    let way = PosedShape::new(&way, &Transform::from_translation(cause.point));
    let is_near = |(body, piece): &(Entity, &Breakable)| {
        let reach = piece.whole.support.as_ref().map_or(0.0, |support| support.reach.max(0.0));
        PosedShape::of(world, *body).is_some_and(|piece| piece.is_within(reach, &way))
    };
    let struck: Vec<Entity> = chunks.filter(is_near).map(|(body, _)| body).collect();
    knock_out(world, &struck, cause);
}

/// Returns whether this blast energy knocks out a bonded piece. The piece needs its share of its object's
/// `break_energy_j`.
pub(crate) fn is_blown_out(piece: &Breakable, energy_j: f32) -> bool {
    !piece.is_bulk() && piece.gives_way_under(energy_j * piece.settings().pieces as f32)
}

/// Frees these pieces of one object, and pushes them out of their hole.
pub(crate) fn knock_out(world: &mut World, bodies: &[Entity], cause: Cause) {
    let Some(object) = bodies.first().and_then(|body| world.get(*body)).map(Breakable::object) else { return };
    let mut movers: Vec<Mover> = bodies.iter().map(|body| Mover::of(world, *body)).collect();
    let carried: Vec<Vec3> = movers.iter().map(|mover| mover.velocity.linear).collect();
    cause.force.exert(cause.point, &mut movers);

    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    let nodes: Vec<Option<NodeKey>> = bodies.iter().map(|body| graph.key_of(*body)).collect();
    let objects_round = |node: &Option<NodeKey>| {
        let neighbours = node.iter().flat_map(|node| graph.neighbours(*node)).filter_map(|it| graph.member(it));
        let mut objects: SmallVec<[Entity; 2]> = SmallVec::from_slice(&[object]);
        for other in neighbours.map(|it| it.breakable.object()) {
            objects.extend((!objects.contains(&other)).then_some(other));
        }
        objects
    };
    let surroundings: Vec<_> = nodes.iter().map(objects_round).collect();
    nodes.into_iter().flatten().for_each(|node| _ = graph.remove(node));
    // An object that is knocked out whole is still dislodged from its neighbours, or its pieces would go on holding up
    // the floor above as a dry stack.
    let has_hole = graph.members_of(object).next().is_some() || surroundings.iter().any(|objects| objects.len() > 1);
    for (((&body, mover), objects), carried) in bodies.iter().zip(movers).zip(surroundings).zip(carried) {
        clusters::set_loose(world, body, mover.velocity);
        if has_hole {
            dislodge(world, body, objects, carried, cause);
        }
    }
    world.trigger(Loosened { object, by: cause.by, pieces: bodies.into() });
}

/// Removes each bond of an object whose two ends are on different sides.
fn sever(world: &mut World, object: Entity, side_of: impl Fn(Vec3) -> bool) {
    let Some(Structures { graph, .. }) = world.get_resource() else { return };
    let mut crossing: Vec<BondKey> = Vec::new();
    for node in graph.members_of(object) {
        let centroid = centroid_pose(world, graph.nodes[node].body).translation;
        crossing.extend(graph.nodes[node].bonds.iter().filter(|bond| {
            let other = graph.bonds[**bond].other_end(node);
            let far_end = if graph.member(other).is_some_and(|it| it.breakable.object() == object) {
                Some(centroid_pose(world, graph.nodes[other].body).translation)
            } else {
                PosedShape::of(world, graph.nodes[other].body).map(|other| other.nearest_to(centroid))
            };
            far_end.is_some_and(|far_end| side_of(far_end) != side_of(centroid))
        }));
    }
    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    crossing.into_iter().for_each(|bond| graph.remove_bond(bond));
}
