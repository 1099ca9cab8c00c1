//! Sets off the scene's explosions.

use bevy::prelude::*;
use shatterbench_destruction::{Announce, Blast};
use shatterbench_scene::StepKind;

use crate::playback::{Playback, STEP_S, StepBegan, to_vec3};

pub(super) fn set_off_due_blasts(mut commands: Commands, playback: Res<Playback>) {
    for (index, keys) in playback.scene.blasts.iter().enumerate() {
        let blast = Blast::new(to_vec3(keys.position), keys.radius as f32, keys.energy_j as f32);
        if keys.frame() == playback.frame {
            let agent = StepBegan::request(&mut commands, StepKind::Blast.at(index), None);
            commands.trigger(blast.by(agent));
        } else if keys.lit_frame() == playback.frame {
            commands.trigger(Announce::blast(blast, (keys.frame() - playback.frame) as f32 * STEP_S));
        }
    }
}
