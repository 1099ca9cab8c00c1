//! Lets islands of pieces that only jitter go to sleep.
//!
//! Rapier asks that every body of an island be slow in every step, and its threshold shrinks with the
//! [tolerances](super::tolerances). A stack of shards can rock above that for ever. So, as in Jolt, displacement decides.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{self, RigidBodyActivation, RigidBodyHandle, RigidBodySet};
use bevy_rapier3d::rapier::geometry::{ColliderSet, NarrowPhase};

use crate::schedule::Step;
use crate::{Breakable, Debris};

/// As long as Rapier waits. It is simulated time, since in a pause everything stays in place.
const WATCH_S: f32 = 0.5;
/// A piece stays in place if it moves by less than this share of its length in that time.
const STAYING_SHARE: f32 = 0.03;
/// What a large piece may move: 2 cm/s, where Rapier's default allows 10.
const STAYING_M: f32 = 0.01;

pub(super) fn add_to(schedule: &mut Schedule) {
    schedule.add_systems(settle.after(super::thin_floors::Lifting).before(PhysicsSet::Writeback));
}

/// Of the pieces that were awake at the last check, by their context.
type Poses = HashMap<(Entity, RigidBodyHandle), Pose>;
type Context<'a> = (Entity, &'a RapierContextSimulation, &'a RapierContextColliders, &'a mut RapierRigidBodySet);

/// A piece with a `Sleeping` of the game's is left to Rapier.
fn settle(
    mut earlier: Local<Poses>,
    mut watched_s: Local<f32>,
    step: Res<Step>,
    configurations: Query<&RapierConfiguration>,
    pieces: Query<&Breakable, (With<Debris>, Without<Sleeping>)>,
    mut contexts: Query<Context>,
) {
    if !step.is_paused() && configurations.iter().all(|it| it.physics_pipeline_active) {
        *watched_s += step.duration_s;
    }
    if *watched_s < WATCH_S {
        return;
    }
    *watched_s = 0.0;
    let earlier_poses = std::mem::take(&mut *earlier);
    for (context, simulation, colliders, mut set) in &mut contexts {
        let mut staying = Vec::new();
        for handle in simulation.islands.active_bodies() {
            let Some(Ok(piece)) = set.rigid_body_entity(handle).map(|body| pieces.get(body)) else { continue };
            let pose = *set.bodies[handle].position();
            earlier.insert((context, handle), pose);
            set_threshold(&mut set.bodies, handle, 1.0);
            let stays = |before| has_stayed(before, &pose, piece.shape().length() as f32);
            staying.extend(earlier_poses.get(&(context, handle)).is_some_and(stays).then_some(handle));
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
