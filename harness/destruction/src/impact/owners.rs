//! Finds the breakable that owns a collider. Rapier reports colliders, and a prop's may be among its descendants.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBody;

use crate::{Breakable, Fragile};

type Link<'a> = (Option<&'a ChildOf>, Has<Breakable>, Has<Fragile>, Has<RigidBody>);

#[derive(SystemParam)]
pub(crate) struct Owners<'w, 's>(Query<'w, 's, Link<'static>>);

impl Owners<'_, '_> {
    pub(crate) fn of(&self, collider: Entity) -> Option<Entity> {
        find(collider, |entity| self.0.get(entity).ok())
    }

    pub(crate) fn in_world(world: &World, collider: Entity) -> Option<Entity> {
        find(collider, |entity| world.get_entity(entity).ok()?.get_components::<Link>().ok())
    }
}

fn find<'a>(
    mut entity: Entity,
    link_of: impl Fn(Entity) -> Option<(Option<&'a ChildOf>, bool, bool, bool)>,
) -> Option<Entity> {
    loop {
        let (parent, is_breakable, is_fragile, is_body) = link_of(entity)?;
        if is_breakable || is_fragile {
            return Some(entity);
        }
        entity = parent.filter(|_| !is_body)?.parent();
    }
}
