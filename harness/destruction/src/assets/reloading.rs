//! Rebuilds an unbroken prop's solid and collider when its meshes change, as they do in a hot reload.

use bevy::prelude::*;

use super::prepared::PreparedProp;
use super::preparing::Unprepared;
use crate::{Breakable, Fragile};

pub(super) fn note_modified_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut modified: Local<Vec<AssetId<Mesh>>>,
    mut unprepared: ResMut<Unprepared>,
    mut props: ResMut<Assets<PreparedProp>>,
    objects: Query<(Entity, &Breakable), With<Fragile>>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } = *event
            && !modified.contains(&id)
        {
            modified.push(id);
        }
    }
    // A job that is reading the old mesh is left to finish, so that a mesh which changes in every frame still gives a
    // prop.
    let due: Vec<AssetId<Mesh>> = modified.extract_if(.., |mesh| !unprepared.is_reading(*mesh)).collect();
    if due.is_empty() {
        return;
    }
    let is_affected = |prop: &PreparedProp| !prop.is_stale && due.iter().any(|mesh| prop.key.has_mesh(*mesh));
    let stale: Vec<AssetId<PreparedProp>> = props.iter().filter(|(_, it)| is_affected(it)).map(|(id, _)| id).collect();
    for id in stale {
        if let Some(prop) = props.get_mut_untracked(id) {
            prop.is_stale = true;
        }
        let uses_it = |object: &Breakable| object.whole.asset.as_ref().is_some_and(|asset| asset.id() == id);
        objects.iter().filter(|(_, object)| uses_it(object)).for_each(|(entity, _)| unprepared.add(entity));
    }
}

#[cfg(feature = "gltf")]
pub(super) fn follow_scenes(app: &mut App) {
    use bevy::world_serialization::{WorldInstanceReady, WorldInstanceSpawner};

    type PreparedObject = (With<Fragile>, With<Breakable>);
    let note_respawned = |ready: On<WorldInstanceReady>,
                          parents: Query<&ChildOf>,
                          objects: Query<(), PreparedObject>,
                          mut unprepared: ResMut<Unprepared>| {
        let mut ancestors = [ready.entity].into_iter().chain(parents.iter_ancestors(ready.entity));
        if let Some(object) = ancestors.find(|entity| objects.contains(*entity)) {
            unprepared.add(object);
        }
    };
    // A scene spawns by reflection. Bevy registers the types itself only with a feature that this crate's Bevy lacks.
    let register_types = |registry: Res<AppTypeRegistry>| registry.write().register_derived_types();
    app.add_observer(note_respawned);
    app.add_systems(PreStartup, register_types.run_if(resource_exists::<WorldInstanceSpawner>));
}
