//! Makes breakable bodies of [`Fragile`] entities. Each kind of prop gets its solid, its collider and any pre-fractured
//! pieces once, and keeps them in a [`PreparedProp`] asset.

mod hierarchy;
mod key;
mod meshes;
mod prepared;
mod preparing;
mod reloading;

use bevy::prelude::*;

pub use prepared::PreparedProp;
pub(crate) use preparing::Unprepared;
pub use preparing::make_breakable;

use crate::render::{Headroom, Pipelines};
use crate::schedule::add_before_rapier;
use crate::{Breakable, DestructionSystems, Fragile};

pub(crate) fn add_to(app: &mut App, seed: u64) {
    app.init_asset::<PreparedProp>().insert_resource(Unprepared::new(seed));
    app.add_observer(|added: On<Add, Fragile>, mut unprepared: ResMut<Unprepared>| unprepared.add(added.entity));
    app.add_observer(make_unbreakable).add_observer(hierarchy::restore_jointed_body);
    #[cfg(feature = "gltf")]
    reloading::follow_scenes(app);
    app.add_systems(Last, reloading::note_modified_meshes);
    add_before_rapier(app, |_, schedule| {
        schedule.add_systems(preparing::prepare_in_background.in_set(DestructionSystems::Prepare));
    });
}

/// Removes `Breakable` from an entity that has lost `Fragile`. The entity keeps its collider and its meshes.
fn make_unbreakable(removed: On<Remove, Fragile>, mut commands: Commands) {
    let is_despawned = removed.trigger().new_archetype.is_none();
    if is_despawned {
        return;
    }
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut| {
        if let Some(support) = entity.take::<Breakable>().and_then(|it| it.whole.support.clone()) {
            entity.insert_if_new(support);
        }
    });
}

/// Spawns a [`StandIn`](crate::StandIn) at the origin for every render pipeline that the pieces of the prepared props
/// can need, and reserves buffer space for their meshes. Call it behind a loading screen, after [`make_breakable`].
pub fn spawn_stand_ins(world: &mut World) {
    let mut pipelines = Pipelines::default();
    world.resource::<Assets<PreparedProp>>().iter().for_each(|(_, it)| pipelines.extend(&it.prop.pipelines));
    pipelines.spawn_stand_ins(world);

    let (mut headroom, mut objects) = (Headroom::default(), world.query_filtered::<&Breakable, With<Fragile>>());
    let makes_meshes = |it: &&Breakable| it.kind.abilities.fractures_at_hit && !it.kind.abilities.makes_no_bodies;
    for object in objects.iter(world).filter(makes_meshes) {
        let asset = object.whole.asset.as_ref().and_then(|handle| handle.id().try_typed().ok());
        let prepared = asset.and_then(|id| world.resource::<Assets<PreparedProp>>().get(id));
        prepared.into_iter().for_each(|prepared| headroom.add(object, &prepared.prop.pipelines));
    }
    headroom.make(world);
}
