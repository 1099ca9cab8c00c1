//! The scene's explosions.

use bevy::prelude::*;
use shatterbench_destruction::Blast;

use crate::playback::{Playback, to_vec3};

pub(super) fn set_off_due_blasts(mut commands: Commands, playback: Res<Playback>) {
    for blast in playback.scene.blasts.iter().filter(|blast| blast.frame() == playback.frame) {
        commands.trigger(Blast::new(to_vec3(blast.position), blast.radius as f32, blast.energy_j as f32));
    }
}
