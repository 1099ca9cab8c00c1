//! Stops secondary fracture, the breaking of pieces, before it multiplies without bound.

use bevy::prelude::*;

use crate::components::body::BreakPending;
use crate::error::report;
use crate::step::Clocks;
use crate::{Breakable, DestructionError, Limits};

#[derive(Resource, Default)]
pub(crate) struct SecondaryPieces {
    /// An upper bound on the number of secondary pieces. It ignores despawns, so the pieces are recounted when it would
    /// exceed the limit.
    expected: usize,
    last_refusal_run: Option<u32>,
}

/// Returns whether a body may break into this many pieces, and counts them if so. Call it before the fracture is run or
/// deferred.
pub(crate) fn admit(world: &mut World, body: &Breakable, pieces: usize) -> bool {
    if body.generation == 0 {
        return true;
    }
    let (limit, run) = (world.resource::<Limits>().secondary_pieces, world.resource::<Clocks>().runs);
    let SecondaryPieces { mut expected, last_refusal_run } = *world.resource();
    if last_refusal_run == Some(run) {
        return false;
    }
    if expected + pieces > limit as usize {
        expected = count(world);
    }
    let fits = expected + pieces <= limit as usize;
    let mut tally = world.resource_mut::<SecondaryPieces>();
    if fits {
        tally.expected = expected + pieces;
    } else {
        tally.last_refusal_run = Some(run);
        report(world, Err(DestructionError::Runaway { object: body.name().into(), limit }));
    }
    fits
}

/// Counts the secondary pieces, including those that the waiting breaks will make.
fn count(world: &mut World) -> usize {
    let share = |(body, is_waiting): (&Breakable, bool)| match body.generation {
        1.. if is_waiting => body.piece_count(),
        generation => usize::from(generation > 1),
    };
    world.query::<(&Breakable, Has<BreakPending>)>().iter(world).map(share).sum()
}
