//! Lets islands (groups of touching bodies) of pieces that only jitter go to sleep.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{self, RigidBodyActivation, RigidBodyHandle, RigidBodySet};
use bevy_rapier3d::rapier::geometry::{ColliderSet, NarrowPhase};

use crate::schedule::add_among_rapier;
use crate::step::Clocks;
use crate::{Breakable, Cluster, Debris};

/// The simulated time between checks, which is as long as Rapier waits before sleep. Real time would not do, since in a
/// pause everything stays in place.
const CHECK_INTERVAL_S: f32 = 0.5;
/// The most that a resting piece may move between checks, as a share of its length.
const RESTING_SHARE: f32 = 0.03;
/// The most that a resting piece of any size may move between checks: 2 cm/s, where Rapier's default allows 10.
const RESTING_M: f32 = 0.01;
/// How far a rocking piece may stray from one pose, as a multiple of the most that a resting piece may move. A piece of
/// several hulls can rock for ever, since Rapier keeps only four of its contacts with the ground.
const WANDERING_FACTOR: f32 = 12.0;
/// The number of checks through which a rocking piece has to stay near one pose to count as at rest.
const WANDERING_CHECKS: u32 = 4;
/// The most speed, in m/s, of a piece that only rocks. A faster one has just been struck.
const ROCKING_SPEED: f32 = 0.3;
/// The factor by which Rapier's sleep threshold is raised for one step, so that a piece which only rocks can sleep.
const ROCKING_FACTOR: f32 = 10.0;

/// Lets an island of pieces go to sleep once it has stayed in place for half a second.
///
/// Rapier requires every body of an island to be slow in every step, and its threshold shrinks with the
/// [tolerances](crate::TolerancesPlugin). A stack of shards can rock above that threshold for ever. So this plugin
/// judges by displacement, as Jolt does.
#[derive(Debug, Default)]
pub struct SleepPlugin;

impl Plugin for SleepPlugin {
    fn build(&self, app: &mut App) {
        add_among_rapier(app, |_, schedule| {
            let sleep_resting_islands =
                sleep_resting_islands.after(super::thin_floors::Lifting).after(PhysicsSet::StepSimulation);
            schedule.add_systems(sleep_resting_islands.before(PhysicsSet::Writeback));
        });
    }
}

/// One context's simulated time since its last check, and the pieces that were awake then.
#[derive(Default)]
struct SleepCheck {
    time_s: f32,
    pieces: HashMap<RigidBodyHandle, PoseHistory>,
    /// The pieces whose sleep threshold is raised for this step.
    readied: Vec<RigidBodyHandle>,
}

#[derive(Clone, Copy)]
struct PoseHistory {
    last: Pose,
    /// The pose that the piece has stayed near.
    home: Pose,
    /// The number of checks for which the piece has stayed near `home`.
    checks: u32,
}

type PieceOrCluster<'a> = AnyOf<(&'a Breakable, &'a Cluster)>;
type SleepContextData<'a> =
    (Entity, &'a RapierContextSimulation, &'a RapierContextColliders, &'a mut RapierRigidBodySet);

/// Finds each island (group of touching pieces) that has stayed in place since the last check, and makes Rapier put it
/// to sleep in its next step. Pieces to which the game has added a `Sleeping` component are skipped.
fn sleep_resting_islands(
    mut sleep_checks: Local<HashMap<Entity, SleepCheck>>,
    clocks: Res<Clocks>,
    pieces: Query<PieceOrCluster, (With<Debris>, Without<Sleeping>)>,
    mut contexts: Query<SleepContextData>,
) {
    sleep_checks.retain(|context, _| contexts.contains(*context));
    for (context, simulation, colliders, mut set) in &mut contexts {
        let check = sleep_checks.entry(context).or_default();
        for piece in check.readied.drain(..) {
            if set.bodies.contains(piece) {
                set_threshold(&mut set.bodies, piece, 1.0);
            }
        }
        check.time_s += clocks.of_context(Some(context)).coming.duration_s;
        if check.time_s < CHECK_INTERVAL_S {
            continue;
        }
        let earlier = std::mem::take(check).pieces;
        let mut resting = Vec::new();
        for handle in simulation.islands.active_bodies() {
            let Some(Ok((piece, cluster))) = set.rigid_body_entity(handle).map(|it| pieces.get(it)) else { continue };
            let length = piece.map(|it| it.shape().length() as f32).or(cluster.map(|it| it.length)).unwrap_or(0.0);
            let pose = *set.bodies[handle].position();
            let before = earlier.get(&handle);
            let near_home = before.filter(|it| movement(&it.home, &pose, length) < WANDERING_FACTOR);
            let (home, checks) = near_home.map_or((pose, 0), |it| (it.home, it.checks + 1));
            check.pieces.insert(handle, PoseHistory { last: pose, home, checks });
            let only_rocks = checks >= WANDERING_CHECKS && set.bodies[handle].linvel().length() < ROCKING_SPEED;
            if only_rocks || before.is_some_and(|it| movement(&it.last, &pose, length) < 1.0) {
                resting.push(handle);
            }
        }
        let unfitted = simulation.integration_parameters.length_unit.min(1.0).recip();
        let mut unvisited: HashSet<_> = resting.iter().copied().collect();
        for first in resting {
            let island = island_of(first, &mut unvisited, &simulation.narrow_phase, &colliders.colliders, &set.bodies);
            for piece in island.into_iter().flatten() {
                set_threshold(&mut set.bodies, piece, ROCKING_FACTOR * unfitted);
                make_ready_to_sleep(&mut set.bodies[piece]);
                check.readied.push(piece);
            }
        }
    }
}

fn set_threshold(bodies: &mut RigidBodySet, piece: RigidBodyHandle, multiple: f32) {
    let threshold = multiple * RigidBodyActivation::default_normalized_linear_threshold();
    bodies[piece].activation_mut().normalized_linear_threshold = threshold;
}

/// Stops a piece and sets its sleep timer to expired, so that Rapier puts it to sleep.
///
/// Calling `sleep` here would be wrong. Rapier splits its islands late, and a body put to sleep while its island stays
/// awake keeps its gravity but loses its contacts.
fn make_ready_to_sleep(piece: &mut dynamics::RigidBody) {
    piece.set_vels(default(), false);
    let activation = piece.activation_mut();
    activation.time_since_can_sleep = activation.time_until_sleep;
}

/// Returns how far a piece has moved, as a multiple of the most that a resting piece may move.
fn movement(before: &Pose, now: &Pose, length: f32) -> f32 {
    // Rotation counts as the chord swept by a point half the piece's length from its centroid.
    let turned = length * (now.rotation * before.rotation.inverse()).xyz().length();
    (now.translation.distance(before.translation) + turned) / RESTING_M.min(RESTING_SHARE * length)
}

/// Returns the island of resting pieces that contains `first`, by a flood fill through contacts that removes them from
/// `resting`. Returns `None` if the island touches any other moving body, or nothing fixed, as when its floor has just
/// gone.
fn island_of(
    first: RigidBodyHandle,
    resting: &mut HashSet<RigidBodyHandle>,
    contacts: &NarrowPhase,
    colliders: &ColliderSet,
    bodies: &RigidBodySet,
) -> Option<Vec<RigidBodyHandle>> {
    let mut waiting = vec![resting.take(&first)?];
    let (mut met, mut island, mut is_grounded) = (HashSet::from([first]), Vec::new(), false);
    while let Some(piece) = waiting.pop() {
        island.push(piece);
        let pairs = bodies[piece].colliders().iter().flat_map(|collider| contacts.contact_pairs_with(*collider));
        let ends = pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        for collider in ends.filter_map(|collider| colliders.get(collider)) {
            match collider.parent().filter(|body| !bodies[*body].is_fixed()) {
                Some(body) if met.insert(body) => waiting.push(resting.take(&body)?),
                Some(_) => {}
                None => is_grounded = true,
            }
        }
    }
    is_grounded.then_some(island)
}
