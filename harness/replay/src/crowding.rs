//! Ends a run in which pieces keep breaking each other into a dense cloud of tiny pieces. Contacts then grow with the
//! square of the pieces, and a step takes seconds long before the limit on pieces is reached.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;
use shatterbench_destruction::{Breakable, Broke, Physics};

use crate::ReplayError;
use crate::error::Fault;

/// The most pairs of nearby secondary pieces (pieces of pieces) that a run may have. A dense pile has 28 pairs a piece,
/// so this is over 5,000 pieces, and ten frames' budget of physics.
const MAX_PAIRS: usize = 150_000;

/// The margin that Rapier's broad phase adds round each bounding box, in its `length_unit`. It also adds half the
/// prediction distance.
const BROAD_PHASE_SKIN: f32 = 0.04;

/// The secondary pieces that were made in this frame, of objects that break in collisions.
#[derive(Resource, Default)]
struct NewSecondaryPieces(Vec<Entity>);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<NewSecondaryPieces>().add_observer(note_new_pieces);
    app.add_systems(Physics, check_new_pairs.before(PhysicsSet::SyncBackend));
}

fn note_new_pieces(broke: On<Broke>, mut new: ResMut<NewSecondaryPieces>) {
    if broke.depth > 0 && broke.breakable.breaks_on_collision() {
        new.0.extend(&broke.pieces);
    }
}

fn crowded(piece: &Breakable) -> ReplayError {
    ReplayError::Crowded { object: piece.name().into(), limit: MAX_PAIRS }
}

/// Counts the pairs among this frame's new pieces by sweep and prune, and ends the run if there are too many. It runs
/// before the physics step, because Rapier adds a cloud's pairs in cubic time, which can take minutes.
fn check_new_pairs(
    mut new: ResMut<NewSecondaryPieces>,
    simulation: Single<&RapierContextSimulation>,
    pieces: Query<(&Breakable, &Collider, &Transform, Option<&CollisionGroups>)>,
    mut commands: Commands,
) {
    let new = new.0.drain(..);
    if new.len() * new.len() / 2 <= MAX_PAIRS {
        return;
    }
    let tolerances = &simulation.integration_parameters;
    let margin = BROAD_PHASE_SKIN * tolerances.length_unit + tolerances.prediction_distance() / 2.0;
    let mut boxes: Vec<(Aabb, CollisionGroups, &Breakable)> = (pieces.iter_many(new))
        .map(|(piece, collider, at, groups)| {
            let bounds = collider.raw.compute_aabb(&Pose::from_parts(at.translation, at.rotation));
            (bounds.loosened(margin), groups.copied().unwrap_or_default(), piece)
        })
        .collect();
    boxes.sort_by(|a, b| a.0.mins.x.total_cmp(&b.0.mins.x));

    let meets = |a: &CollisionGroups, b: &CollisionGroups| a.filters.intersects(b.memberships);
    let mut pairs = boxes.iter().enumerate().flat_map(|(index, (bounds, groups, piece))| {
        (boxes[index + 1..].iter().take_while(|other| other.0.mins.x <= bounds.maxs.x))
            .filter(move |other| bounds.intersects(&other.0) && meets(groups, &other.1) && meets(&other.1, groups))
            .map(move |_| *piece)
    });
    if let Some(error) = pairs.nth(MAX_PAIRS).map(crowded) {
        commands.queue(|world: &mut World| Fault::raise(world, error));
    }
}

/// Fails if the narrow phase has too many pairs with a secondary piece. Call it between frames.
pub(crate) fn check(world: &mut World) -> Result<(), ReplayError> {
    world.run_system_cached(find_crowding).ok().flatten().map_or(Ok(()), Err)
}

/// Returns an error if there are too many pairs with a secondary piece that breaks in collisions. Other piles are not
/// counted, since they get no denser.
fn find_crowding(
    contexts: Query<(&RapierContextSimulation, &RapierContextColliders)>,
    pieces: Query<&Breakable>,
) -> Option<ReplayError> {
    contexts.iter().find_map(|(simulation, colliders)| {
        let pairs = simulation.narrow_phase.contact_graph().raw_graph().raw_edges();
        let is_secondary = |piece: &&Breakable| piece.depth() > 1 && piece.breaks_on_collision();
        if pairs.len() <= MAX_PAIRS || !pieces.iter().any(|piece| is_secondary(&piece)) {
            return None;
        }
        let secondary = |collider| pieces.get(colliders.collider_entity(collider)?).ok().filter(is_secondary);
        let mut crowded_pieces =
            pairs.iter().filter_map(|pair| secondary(pair.weight.collider1).or(secondary(pair.weight.collider2)));
        crowded_pieces.nth(MAX_PAIRS).map(crowded)
    })
}
