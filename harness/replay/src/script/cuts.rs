//! The scene's plane cuts.

use bevy::prelude::*;
use shatterbench_destruction::Cut;

use crate::playback::{Objects, Playback, to_vec3};

pub(super) fn make_due_cuts(mut commands: Commands, playback: Res<Playback>, objects: Res<Objects>) {
    let Playback { scene, frame } = &*playback;
    for cut in scene.cuts.iter().filter(|cut| cut.frame() == *frame) {
        if let Some(object) = objects.named(scene, &cut.object) {
            commands.trigger(Cut::new(object, cut.point().map(to_vec3), to_vec3(cut.normal), cut.speed as f32));
        }
    }
}
