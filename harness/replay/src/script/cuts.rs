//! Makes the scene's plane cuts.

use bevy::prelude::*;
use shatterbench_destruction::Cut;
use shatterbench_scene::StepKind;

use crate::playback::{Objects, Playback, StepBegan, to_vec3};

pub(super) fn make_due_cuts(mut commands: Commands, playback: Res<Playback>, objects: Res<Objects>) {
    let Playback { scene, frame, .. } = &*playback;
    for (index, cut) in scene.cuts.iter().enumerate().filter(|(_, cut)| cut.frame() == *frame) {
        if let Some(object) = objects.named(&cut.object) {
            let agent = StepBegan::request(&mut commands, StepKind::Cut.at(index), None);
            commands
                .trigger(Cut::new(object, cut.point().map(to_vec3), to_vec3(cut.normal), cut.speed as f32).by(agent));
        }
    }
}
