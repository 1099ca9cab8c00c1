//! Knocks the pieces that a blast has just made out of their structure.

use bevy::prelude::*;

use super::shields::Shields;
use crate::cause::Cause;
use crate::force::Force;
use crate::pose::world_pose;
use crate::touching::PosedShape;
use crate::{Blast, structure};

/// Knocks out each of these pieces of one object that receives enough of the blast, after shielding.
pub(super) fn blow_out(world: &mut World, object: Entity, pieces: &[Entity], blast: Blast, point: Vec3) {
    // A deferred break, or one sent from another app, comes after its blast, so the shields have to be found again.
    let afterwards = (!world.contains_resource::<Shields>()).then(|| Shields::around(world, blast));
    let shields = afterwards.as_ref().unwrap_or_else(|| world.resource());
    let blown = pieces.iter().filter_map(|&piece| {
        let (unshielded_j, nearest) = blast.arrival_at(world.get(piece)?, &world_pose(world, piece))?;
        let energy_j = unshielded_j * shields.exposure(object, &PosedShape::of(world, piece)?, nearest, true);
        structure::is_blown_out(world.get(piece)?, energy_j).then_some((piece, energy_j))
    });
    let (bodies, energies_j): (Vec<Entity>, Vec<f32>) = blown.unzip();
    let Blast { position, radius, energy_j, by } = blast;
    let force = Force::Blast { position, radius, energy_j, arrived_j: energies_j.iter().sum() };
    structure::knock_out(world, &bodies, Cause::new(point, force, by));
}
