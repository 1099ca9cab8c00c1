//! Ends a run whose pieces grind one another to grit. Contacts then grow with the square of the pieces, and a step
//! takes seconds long before the limit on pieces is near.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;
use shatterbench_destruction::{Breakable, Broke, Physics};

use crate::ReplayError;
use crate::error::Fault;

/// A dense pile has 28 pairs a piece, so this is over 5,000 grains, and ten frames' budget of physics.
const MAX_PAIRS: usize = 150_000;

/// What Rapier's broad phase adds round each box, in its `length_unit`, beside half the prediction distance.
const BROAD_PHASE_SKIN: f32 = 0.04;

/// This frame's pieces of pieces that break in collisions.
#[derive(Resource, Default)]
struct NewGrains(Vec<Entity>);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<NewGrains>().add_observer(note_new_grains);
    app.add_systems(Physics, foresee_grit.before(PhysicsSet::SyncBackend));
}

fn note_new_grains(broke: On<Broke>, mut grains: ResMut<NewGrains>) {
    if broke.depth > 0 && broke.breakable.breaks_on_collision() {
        grains.0.extend(&broke.pieces);
    }
}

fn crowded(grain: &Breakable) -> ReplayError {
    ReplayError::Crowded { object: grain.name().into(), limit: MAX_PAIRS }
}

/// Rapier adds a cloud's pairs in cubic time, so the step that would count them can take minutes. This counts them
/// first, by sweep and prune.
fn foresee_grit(
    mut new: ResMut<NewGrains>,
    simulation: Single<&RapierContextSimulation>,
    grains: Query<(&Breakable, &Collider, &Transform, Option<&CollisionGroups>)>,
    mut commands: Commands,
) {
    let new = new.0.drain(..);
    if new.len() * new.len() / 2 <= MAX_PAIRS {
        return;
    }
    let tolerances = &simulation.integration_parameters;
    let margin = BROAD_PHASE_SKIN * tolerances.length_unit + tolerances.prediction_distance() / 2.0;
    let mut boxes: Vec<(Aabb, CollisionGroups, &Breakable)> = (grains.iter_many(new))
        .map(|(grain, collider, at, groups)| {
            let bounds = collider.raw.compute_aabb(&Pose::from_parts(at.translation, at.rotation));
            (bounds.loosened(margin), groups.copied().unwrap_or_default(), grain)
        })
        .collect();
    boxes.sort_by(|a, b| a.0.mins.x.total_cmp(&b.0.mins.x));

    let meets = |a: &CollisionGroups, b: &CollisionGroups| a.filters.intersects(b.memberships);
    let mut pairs = boxes.iter().enumerate().flat_map(|(index, (bounds, groups, grain))| {
        (boxes[index + 1..].iter().take_while(|other| other.0.mins.x <= bounds.maxs.x))
            .filter(move |other| bounds.intersects(&other.0) && meets(groups, &other.1) && meets(&other.1, groups))
            .map(move |_| *grain)
    });
    if let Some(error) = pairs.nth(MAX_PAIRS).map(crowded) {
        commands.queue(|world: &mut World| Fault::raise(world, error));
    }
}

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
        grit.nth(MAX_PAIRS).map(crowded)
    })
}
