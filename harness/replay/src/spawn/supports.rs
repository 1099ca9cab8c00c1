//! Gives each supported object its `Support`.

use bevy::prelude::*;
use shatterbench_destruction::Support;
use shatterbench_scene::Scene;

use crate::playback::Objects;

pub(super) fn add_supports(world: &mut World, scene: &Scene, objects: &Objects, _radii: &[f32]) {
    for (object, &entity) in scene.objects.iter().zip(&objects.entities) {
        if let Some(keys) = &object.support {
            world.entity_mut(entity).insert(support_of(keys, objects));
        }
    }
}

pub(crate) fn support_of(keys: &shatterbench_scene::Support, objects: &Objects) -> Support {
    let anchors = keys.anchors.iter().filter_map(|name| objects.named(name));
    Support::new(anchors).with_reach(keys.reach as f32).with_gap(keys.gap as f32)
}
