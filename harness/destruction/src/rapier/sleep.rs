//! Lets islands of pieces that only jitter go to sleep.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{self, RigidBodyActivation, RigidBodyHandle, RigidBodySet};
use bevy_rapier3d::rapier::geometry::{ColliderSet, NarrowPhase};

use crate::schedule::add_among_rapier;
use crate::step::Clocks;
use crate::{Breakable, Cluster, Debris};

/// As long as Rapier waits. It is simulated time, since in a pause everything stays in place.
const WATCH_S: f32 = 0.5;
/// A piece stays in place if it moves by less than this share of its length in that time.
const STAYING_SHARE: f32 = 0.03;
/// What a large piece may move: 2 cm/s, where Rapier's default allows 10.
const STAYING_M: f32 = 0.01;

/// Lets an island of pieces go to sleep once it has stayed in place for half a second.
///
/// Rapier asks that every body of an island be slow in every step, and its threshold shrinks with the
/// [tolerances](crate::TolerancesPlugin). A stack of shards can rock above that for ever. So, as in Jolt, displacement
/// decides.
#[derive(Debug, Default)]
pub struct SleepPlugin;

impl Plugin for SleepPlugin {
    fn build(&self, app: &mut App) {
        add_among_rapier(app, |_, schedule| {
            let settle = settle.after(super::thin_floors::Lifting).after(PhysicsSet::StepSimulation);
            schedule.add_systems(settle.before(PhysicsSet::Writeback));
        });
    }
}

/// One context's simulated time since its last check, and the poses of the pieces that were awake then.
#[derive(Default)]
struct Watch {
    time_s: f32,
    poses: HashMap<RigidBodyHandle, Pose>,
}

type Piece<'a> = AnyOf<(&'a Breakable, &'a Cluster)>;
type Context<'a> = (Entity, &'a RapierContextSimulation, &'a RapierContextColliders, &'a mut RapierRigidBodySet);

/// A piece with a `Sleeping` of the game's is left to Rapier.
fn settle(
    mut watches: Local<HashMap<Entity, Watch>>,
    clocks: Res<Clocks>,
    pieces: Query<Piece, (With<Debris>, Without<Sleeping>)>,
    mut contexts: Query<Context>,
) {
    watches.retain(|context, _| contexts.contains(*context));
    for (context, simulation, colliders, mut set) in &mut contexts {
        let watch = watches.entry(context).or_default();
        watch.time_s += clocks.of_context(Some(context)).coming.duration_s;
        if watch.time_s < WATCH_S {
            continue;
        }
        let earlier_poses = std::mem::take(watch).poses;
        let mut staying = Vec::new();
        for handle in simulation.islands.active_bodies() {
            let Some(Ok((piece, cluster))) = set.rigid_body_entity(handle).map(|it| pieces.get(it)) else { continue };
            let length = piece.map(|it| it.shape().length() as f32).or(cluster.map(|it| it.length)).unwrap_or(0.0);
            let pose = *set.bodies[handle].position();
            watch.poses.insert(handle, pose);
            set_threshold(&mut set.bodies, handle, 1.0);
            let stays = |before| has_stayed(before, &pose, length);
            staying.extend(earlier_poses.get(&handle).is_some_and(stays).then_some(handle));
        }
        let unfitted = simulation.integration_parameters.length_unit.min(1.0).recip();
        let mut unvisited: HashSet<_> = staying.iter().copied().collect();
        for first in staying {
            let island = island_of(first, &mut unvisited, &simulation.narrow_phase, &colliders.colliders, &set.bodies);
            for piece in island.into_iter().flatten() {
                set_threshold(&mut set.bodies, piece, unfitted);
                make_ready_to_sleep(&mut set.bodies[piece]);
            }
        }
    }
}

/// As a multiple of Rapier's default. A body that needs no change is not marked as modified.
fn set_threshold(bodies: &mut RigidBodySet, piece: RigidBodyHandle, multiple: f32) {
    let threshold = multiple * RigidBodyActivation::default_normalized_linear_threshold();
    if bodies[piece].activation().normalized_linear_threshold != threshold {
        bodies[piece].activation_mut().normalized_linear_threshold = threshold;
    }
}

/// Rapier has to take the last step. It splits its islands late, and a body on which `sleep` is called while its island
/// stays awake keeps its gravity but loses its contacts.
fn make_ready_to_sleep(piece: &mut dynamics::RigidBody) {
    piece.set_vels(default(), false);
    let activation = piece.activation_mut();
    activation.time_since_can_sleep = activation.time_until_sleep;
}

fn has_stayed(before: &Pose, now: &Pose, length: f32) -> bool {
    // The chord that a point half its length from the centroid has swept.
    let turned = length * (now.rotation * before.rotation.inverse()).xyz().length();
    now.translation.distance(before.translation) + turned < STAYING_M.min(STAYING_SHARE * length)
}

/// A flood fill through contacts, which takes what it visits out of `staying`. `None` if it meets any other moving body.
fn island_of(
    first: RigidBodyHandle,
    staying: &mut HashSet<RigidBodyHandle>,
    contacts: &NarrowPhase,
    colliders: &ColliderSet,
    bodies: &RigidBodySet,
) -> Option<Vec<RigidBodyHandle>> {
    let mut waiting = vec![staying.take(&first)?];
    let (mut met, mut island) = (HashSet::from([first]), Vec::new());
    while let Some(piece) = waiting.pop() {
        island.push(piece);
        let pairs = bodies[piece].colliders().iter().flat_map(|collider| contacts.contact_pairs_with(*collider));
        let ends = pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        for body in ends.filter_map(|collider| colliders.get(collider)?.parent()) {
            if !bodies[body].is_fixed() && met.insert(body) {
                waiting.push(staying.take(&body)?);
            }
        }
    }
    Some(island)
}
