//! Ends a run whose pieces grind one another to grit. Contacts then grow with the square of the pieces, and a step
//! takes seconds long before the limit on pieces is near.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextColliders, RapierContextSimulation};
use shatterbench_destruction::Breakable;

use crate::ReplayError;

/// A dense pile has 28 pairs a piece, so this is over 5,000 grains, and ten frames' budget of physics.
const MAX_PAIRS: usize = 150_000;

/// Call it between frames.
pub(crate) fn check(world: &mut World) -> Result<(), ReplayError> {
    world.run_system_cached(find_grit).ok().flatten().map_or(Ok(()), Err)
}

/// It counts pieces of pieces that break in collisions. Other crowds are as dense as they will get.
fn find_grit(
    contexts: Query<(&RapierContextSimulation, &RapierContextColliders)>,
    pieces: Query<&Breakable>,
) -> Option<ReplayError> {
    contexts.iter().find_map(|(simulation, colliders)| {
        let pairs = simulation.narrow_phase.contact_graph().raw_graph().raw_edges();
        let is_grain = |piece: &&Breakable| piece.depth() > 1 && piece.breaks_on_collision();
        if pairs.len() <= MAX_PAIRS || !pieces.iter().any(|piece| is_grain(&piece)) {
            return None;
        }
        let grain = |collider| pieces.get(colliders.collider_entity(collider)?).ok().filter(is_grain);
        let mut grit = pairs.iter().filter_map(|pair| grain(pair.weight.collider1).or(grain(pair.weight.collider2)));
        Some(ReplayError::Crowded { object: grit.nth(MAX_PAIRS)?.name().into(), limit: MAX_PAIRS })
    })
}
