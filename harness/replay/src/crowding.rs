//! Ends a run whose pieces grind one another to grit. Contacts then grow with the square of the pieces, and a step
//! takes seconds long before the limit on pieces is near.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RapierContextColliders, RapierContextSimulation};
use shatterbench_destruction::{Breakable, Broke};

use crate::ReplayError;
use crate::error::Fault;

/// A dense pile has 28 pairs a piece, so this is over 5,000 grains, and ten frames' budget of physics.
const MAX_PAIRS: usize = 150_000;

/// Pairs are known only after a step, and one step of more new grains than this could take minutes.
const MAX_GRAINS_A_FRAME: usize = 5000;

#[derive(Resource, Default)]
struct NewGrains(usize);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<NewGrains>().add_observer(count_new_grains);
}

fn count_new_grains(broke: On<Broke>, mut grains: ResMut<NewGrains>, mut commands: Commands) {
    if broke.depth == 0 || !broke.breakable.breaks_on_collision() {
        return;
    }
    grains.0 += broke.pieces.len();
    if grains.0 > MAX_GRAINS_A_FRAME {
        let (object, of) = (broke.object.clone(), "new pieces of pieces in a frame");
        let error = ReplayError::Crowded { object, limit: MAX_GRAINS_A_FRAME, of };
        commands.queue(|world: &mut World| Fault::raise(world, error));
    }
}

/// Call it between frames.
pub(crate) fn check(world: &mut World) -> Result<(), ReplayError> {
    world.resource_mut::<NewGrains>().0 = 0;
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
        let object = grit.nth(MAX_PAIRS)?.name().into();
        Some(ReplayError::Crowded { object, limit: MAX_PAIRS, of: "pairs of near pieces of pieces" })
    })
}
