//! Lets a character controller push pieces.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::contexts::{Contexts, awake_bodies};
use crate::schedule::add_among_rapier;
use crate::{Breakable, Debris};

/// Writes each piece's `Velocity` before Rapier does, without marking it as changed, while there is a character.
///
/// Rapier copies each changed `Velocity` into its body after the character has pushed that body, and its own write-back
/// counts as a change. A piece would lose every push.
#[derive(Debug, Default)]
pub struct PushablePiecesPlugin;

impl Plugin for PushablePiecesPlugin {
    fn build(&self, app: &mut App) {
        add_among_rapier(app, |_, schedule| {
            let write = write_velocities.run_if(any_with_component::<KinematicCharacterController>);
            schedule.add_systems(
                write
                    .after(super::thin_floors::Lifting)
                    .after(PhysicsSet::StepSimulation)
                    .before(PhysicsSet::Writeback),
            );
        });
    }
}

fn write_velocities(contexts: Contexts, mut pieces: Query<&mut Velocity, (With<Breakable>, With<Debris>)>) {
    for (piece, body) in contexts.each().flat_map(|(_, rapier)| awake_bodies(&rapier)) {
        if let Ok(mut velocity) = pieces.get_mut(piece) {
            *velocity.bypass_change_detection() = Velocity { linear: body.linvel(), angular: body.angvel() };
        }
    }
}
