//! Gives new bodies to Rapier in a deterministic order.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::{init_colliders, init_rigid_bodies, on_change_context, sync_removals};
use bevy_rapier3d::prelude::*;

use crate::schedule::add_among_rapier;
use crate::{BodyId, Cluster};

/// Gives new bodies to Rapier in [`BodyId`] order, and before despawned ones are removed from it.
///
/// Rapier's result depends on the order in which it gets bodies. Its plugin takes them archetype by archetype, and Bevy
/// orders those by a hash that any unrelated resource shifts. Also, Rapier 0.35 never frees the broad phase's pairs of
/// a collider whose slot is reused in the same step, which with steady destruction leaks a megabyte a minute.
#[derive(Debug, Default)]
pub struct HandOverPlugin;

impl Plugin for HandOverPlugin {
    fn build(&self, app: &mut App) {
        add_among_rapier(app, |_, schedule| {
            schedule.add_systems(hand_over.after(on_change_context).before(sync_removals));
        });
    }
}

type NewColliders = QueryState<Entity, (With<Collider>, Without<RapierColliderHandle>)>;
type NewBodies =
    QueryState<(Entity, &'static BodyId, &'static Archetype), (With<Collider>, Without<RapierColliderHandle>)>;
type NewClusters = QueryState<(), (With<Cluster>, Without<RapierRigidBodyHandle>)>;
type ContextColliders = QueryState<&'static RapierContextColliders>;

fn hand_over(
    world: &mut World,
    new: &mut NewBodies,
    clusters: &mut NewClusters,
    colliders: &mut NewColliders,
    contexts: &mut ContextColliders,
) {
    if new.iter(world).next().is_none() {
        return;
    }
    // Rapier frees a collider that has moved to another context or body only while it has no new handle.
    let has_moved =
        |context: &RapierContextColliders| colliders.iter(world).any(|it| context.entity2collider().contains_key(&it));
    if contexts.iter(world).any(has_moved) {
        let _ = world.run_system_cached(sync_removals);
    }
    if clusters.iter(world).next().is_some() {
        hand_over_clusters(world, new);
    }
    hand_over_all_but_last(world, new);
    hand_over_enabled(world);
}

fn hand_over_enabled(world: &mut World) {
    // These systems fail only without a Rapier context, and then Rapier's own plugin fails too.
    let _ = world.run_system_cached(init_rigid_bodies);
    let _ = world.run_system_cached(init_colliders);
}

/// Gives Rapier the new clusters' bodies. A cluster has no collider of its own, and its body has to exist before its
/// members' colliders are made.
fn hand_over_clusters(world: &mut World, new: &mut NewBodies) {
    let others: Vec<Entity> = new.iter(world).sort::<&BodyId>().map(|(body, ..)| body).collect();
    world.insert_batch(others.iter().map(|body| (*body, Disabled)));
    let _ = world.run_system_cached(init_rigid_bodies);
    others.into_iter().for_each(|body| _ = world.entity_mut(body).remove::<Disabled>());
}

/// Gives Rapier the new bodies one archetype at a time, in order of each archetype's oldest body, while the later ones
/// are `Disabled`. The last archetype is left to the caller.
fn hand_over_all_but_last(world: &mut World, new: &mut NewBodies) {
    let mut archetypes = new.iter(world).map(|(.., archetype)| archetype.id());
    if archetypes.next().is_none_or(|first| archetypes.all(|other| other == first)) {
        return;
    }
    let mut groups: Vec<(_, Vec<Entity>)> = Vec::new();
    for (body, _, archetype) in new.iter(world).sort::<&BodyId>() {
        match groups.iter_mut().find(|(id, _)| *id == archetype.id()) {
            Some((_, bodies)) => bodies.push(body),
            None => groups.push((archetype.id(), vec![body])),
        }
    }
    // A body with child colliders is never disabled, since they would be created with no body.
    let has_part = |body: &Entity| {
        world.get::<Children>(*body).into_iter().flatten().any(|part| world.get::<Collider>(*part).is_some())
    };
    groups.iter_mut().for_each(|(_, bodies)| bodies.retain(|body| !has_part(body)));
    let later = &groups[1..];
    world.insert_batch(later.iter().flat_map(|(_, bodies)| bodies).map(|body| (*body, Disabled)));
    for (_, bodies) in later {
        hand_over_enabled(world);
        for &body in bodies {
            world.entity_mut(body).remove::<Disabled>();
        }
    }
}
