//! Keeps a prop's pieces in the prop's level: they are hidden with it, and despawned with it.
//!
//! Pieces are not children of the level, since Rapier misplaces a body under a rotated parent. A holder entity takes
//! the prop's place in the level, and the pieces are linked to that holder.

mod state_scopes;

use bevy::prelude::*;

use crate::{Cluster, Fragile};
pub(crate) use state_scopes::StateScopes;

/// Links a body to its holder, the entity that represents it in its level.
#[derive(Component, Debug, Clone, Copy)]
#[relationship(relationship_target = LevelMembers)]
pub(crate) struct InLevel(pub Entity);

#[derive(Component, Debug)]
#[relationship_target(relationship = InLevel, linked_spawn)]
pub(crate) struct LevelMembers(Vec<Entity>);

#[derive(Component)]
pub(crate) struct HiddenWithLevel;

pub(crate) fn add_to(app: &mut App) {
    state_scopes::add_to(app);
    app.add_observer(|emptied: On<Remove, LevelMembers>, mut commands: Commands| {
        commands.entity(emptied.entity).try_despawn();
    });
}

/// Returns the level link for whatever replaces this body, and spawns the holder if needed. Returns `None` if the body
/// is in no level.
pub(crate) fn link_of(world: &mut World, body: Entity) -> Option<InLevel> {
    let ancestors = std::iter::successors(Some(body), |&child| world.get::<ChildOf>(child).map(ChildOf::parent));
    // The outermost fragile ancestor decides the level, so that a window's pieces outlast the wall that held it.
    let outermost = ancestors.filter(|&entity| world.get::<Fragile>(entity).is_some()).last().unwrap_or(body);
    let known = world.get::<InLevel>(outermost).copied();
    let parent = world.get::<ChildOf>(outermost).filter(|it| world.get::<Cluster>(it.parent()).is_none()).cloned();
    let scopes = StateScopes::on(world, outermost);
    if scopes.is_empty() && (known.is_some() || parent.is_none()) {
        return known;
    }
    let holder = known.map_or_else(|| world.spawn(Name::new("pieces")).id(), |known| known.0);
    if let Some(parent) = parent.filter(|_| known.is_none()) {
        world.entity_mut(holder).insert(parent);
    }
    world.entity_mut(outermost).clone_with_opt_in(holder, |builder| _ = builder.allow_by_ids(scopes));
    Some(InLevel(holder))
}

pub(crate) fn hide_with_levels(
    mut commands: Commands,
    holders: Query<(Entity, Ref<LevelMembers>)>,
    changed_parents: Query<(), (With<Children>, Changed<Visibility>)>,
    (parents, visibilities): (Query<&ChildOf>, Query<&Visibility>),
    hidden: Query<(), With<HiddenWithLevel>>,
) {
    let may_have_changed = !holders.is_empty() && !changed_parents.is_empty();
    for (holder, members) in holders.iter().filter(|(_, members)| may_have_changed || members.is_changed()) {
        let own = |entity| visibilities.get(entity).ok().copied().filter(|own| *own != Visibility::Inherited);
        let is_hidden = parents.iter_ancestors(holder).find_map(own) == Some(Visibility::Hidden);
        for member in members.iter() {
            if is_hidden && own(member).is_none() {
                commands.entity(member).try_insert((Visibility::Hidden, HiddenWithLevel));
            } else if !is_hidden && hidden.contains(member) {
                commands.entity(member).try_insert(Visibility::Inherited).try_remove::<HiddenWithLevel>();
            }
        }
    }
}
