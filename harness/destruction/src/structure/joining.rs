//! Bonds new objects to what they touch.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Structures;
use super::graph::{Bond, Graph, Member, NodeKey};
use super::level_parts::{Part, bonds_among};
use crate::contexts::context_entity;
use crate::impact::owners::Owners;
use crate::motion::cluster_of;
use crate::pose::{centroid_pose, global_transform, world_pose};
use crate::{BodyId, Breakable, Debris, Fragile};

/// The number of segments with which Rapier approximates a round collider that is stretched.
const ROUND_SEGMENTS: u32 = 10;

/// Adds the fixed colliders that are new since the last step to the graph, and bonds them.
pub(crate) fn join(world: &mut World) {
    if world.get_resource::<Structures>().is_none_or(|it| it.new_colliders.is_empty()) {
        return;
    }
    world.resource_scope(|world, mut structures: Mut<Structures>| {
        let Structures { graph, new_colliders, .. } = &mut *structures;
        let mut new: Vec<Entity> = new_colliders.drain(..).filter(|it| is_fixed_object(world, *it)).collect();
        new.sort_unstable_by_key(|it| order_of(world, *it));
        new.dedup();
        if !new.is_empty() {
            let _span = info_span!("structure").entered();
            bond_new(world, graph, &new);
        }
    });
}

fn order_of(world: &World, entity: Entity) -> (Option<BodyId>, Entity) {
    (world.get(entity).copied(), entity)
}

/// Returns whether an entity is a solid collider that stays in place, and is neither a piece nor a breakable's child
/// collider.
fn is_fixed_object(world: &World, entity: Entity) -> bool {
    let Ok(own) = world.get_entity(entity) else { return false };
    let mut ancestors = std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent));
    let body_type = ancestors.find_map(|it| world.get::<RigidBody>(it));
    own.contains::<Collider>()
        && !(own.contains::<Sensor>() || own.contains::<Debris>() || own.contains::<ColliderDisabled>())
        && (own.contains::<Breakable>() || !own.contains::<Fragile>())
        && Owners::in_world(world, entity).is_none_or(|owner| owner == entity)
        // A supported wall on a moving parent, such as a ship, is fixed relative to that parent's other parts.
        && (body_type.is_none_or(|it| *it == RigidBody::Fixed) || is_carried_part(world, entity))
}

fn is_carried_part(world: &World, entity: Entity) -> bool {
    let is_supported = world.get::<Breakable>(entity).is_some_and(Breakable::has_support);
    is_supported && world.get::<RigidBody>(entity).is_none() && cluster_of(world, entity).is_none()
}

fn part_of(world: &World, entity: Entity, is_new: bool) -> Option<Part> {
    // Rapier has yet to scale a collider that is new.
    let (mut collider, scale) = (world.get::<Collider>(entity)?.clone(), global_transform(world, entity).scale());
    let scale = match world.get(entity) {
        Some(ColliderScale::Absolute(own)) => *own,
        Some(ColliderScale::Relative(own)) => *own * scale,
        None => scale,
    };
    collider.set_scale(scale, ROUND_SEGMENTS);
    let support = world.get::<Breakable>(entity).and_then(|it| it.whole.support.clone());
    Some(Part { is_new, ..Part::new(entity, &collider, &world_pose(world, entity), support) })
}

fn bond_new(world: &mut World, graph: &mut Graph, new: &[Entity]) {
    // A reloaded object or a changed collider bonds anew.
    new.iter().for_each(|entity| _ = graph.key_of(*entity).map(|node| graph.remove(node)));
    let mut parts: Vec<Part> = new.iter().filter_map(|entity| part_of(world, *entity, true)).collect();
    let standing = graph.nodes.values().filter_map(|node| {
        let member = node.member.as_ref().filter(|member| member.cluster.is_none())?;
        let support = member.breakable.whole.support.clone();
        Some(Part { entity: node.body, placed: node.placed.clone(), support, is_new: false })
    });
    let named: BTreeSet<Entity> = parts.iter().flat_map(|it| &it.support).flat_map(|it| &it.anchors).copied().collect();
    let has_new_member = parts.iter().any(|part| part.support.is_some());
    parts.extend(standing);
    if has_new_member {
        let mut colliders = world.query_filtered::<Entity, (With<Collider>, Without<Debris>)>();
        let fixed = colliders.iter(world).filter(|it| is_fixed_object(world, *it));
        let is_old_anchor = |entity: &Entity| {
            !world.get::<Breakable>(*entity).is_some_and(Breakable::has_support)
                && new.binary_search_by_key(&order_of(world, *entity), |it| order_of(world, *it)).is_err()
        };
        let mut anchors: Vec<Entity> = fixed.chain(named).filter(is_old_anchor).collect();
        anchors.sort_unstable_by_key(|it| order_of(world, *it));
        anchors.dedup();
        parts.extend(anchors.into_iter().filter_map(|anchor| part_of(world, anchor, false)));
    }

    for part in parts.iter().filter(|part| part.is_new && part.support.is_some()) {
        node_of(world, graph, part);
    }
    for (ends, gap) in bonds_among(&parts) {
        let [first, second] = ends.map(|end| context_entity(world, parts[end].entity));
        if first == second {
            let ends = ends.map(|end| node_of(world, graph, &parts[end]));
            graph.add_bond(Bond::new(ends, gap, None));
            graph.unsolved.push(ends[0]);
            graph.joined.push(ends[0]);
        }
    }
}

fn node_of(world: &World, graph: &mut Graph, part: &Part) -> NodeKey {
    graph.key_of(part.entity).unwrap_or_else(|| {
        let breakable = world.get::<Breakable>(part.entity).filter(|_| part.support.is_some()).cloned();
        let pose = centroid_pose(world, part.entity);
        let member = breakable.map(|breakable| Member { breakable, pose, cluster: None, strength_factor: None });
        graph.add(part.entity, part.placed.clone(), member)
    })
}
