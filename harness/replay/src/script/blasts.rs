//! The scene's explosions.

use bevy::prelude::*;
use shatterbench_destruction::Blast;
use shatterbench_scene::StepKind;

use crate::playback::{Began, Playback, to_vec3};

pub(super) fn set_off_due_blasts(mut commands: Commands, playback: Res<Playback>) {
    for (index, blast) in playback.scene.blasts.iter().enumerate().filter(|(_, blast)| blast.frame() == playback.frame)
    {
        let agent = Began::request(&mut commands, StepKind::Blast.at(index), None);
        commands.trigger(Blast::new(to_vec3(blast.position), blast.radius as f32, blast.energy_j as f32).by(agent));
    }
}
