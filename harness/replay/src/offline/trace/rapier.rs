//! Traces the stages of a physics step, from Rapier's own timers.

use std::collections::BTreeMap;
use std::time::Instant;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::ContactPair;
use shatterbench_destruction::{Breakable, Physics};

use super::spans::{RawSpan, SpanLog};
use crate::recorder::hulls_in;

/// The times at which the hand-over of Bevy's changes to Rapier began, and at which Rapier's step began.
#[derive(Resource)]
struct StartTimes([Instant; 2]);

pub(super) fn add_to(app: &mut App, span_log: SpanLog) {
    use PhysicsSet::*;
    let mark = |index: usize| move |mut starts: ResMut<StartTimes>| starts.0[index] = Instant::now();
    let split = move |starts: Res<StartTimes>, simulation: Single<&RapierContextSimulation>| {
        let ([mut start, step], now, counters) = (starts.0, Instant::now(), &simulation.pipeline.counters);
        let (stages, detection) = (&counters.stages, &counters.cd);
        // Rapier gives only each stage's total, so they are laid end to end, in the order of their main parts.
        for (name, took) in [
            ("hand-over", step - start + stages.user_changes.time()),
            ("broad phase", detection.broad_phase_time.time() + detection.final_broad_phase_time.time()),
            ("narrow phase", detection.narrow_phase_time.time()),
            ("islands", stages.island_construction_time.time() + stages.island_constraints_collection_time.time()),
            ("solver", stages.solver_time.time()),
            ("CCD", stages.ccd_time.time().max(counters.ccd.toi_computation_time.time())),
        ] {
            let end = (start + took).min(now);
            span_log.add(RawSpan { name, object: None, thread: std::thread::current().id(), start, end });
            start = end;
        }
    };
    app.insert_resource(StartTimes([Instant::now(); 2])).add_systems(
        Physics,
        (
            mark(0).before(SyncBackend),
            mark(1).after(SyncBackend).before(StepSimulation),
            split.after(StepSimulation).before(Writeback),
        ),
    );
}

/// Counts the hulls of all colliders, and the contacts that the solver was given.
pub(super) fn counts(world: &mut World) -> (u32, u32) {
    let hulls = world.query::<&Collider>().iter(world).map(hulls_in).sum();
    let mut simulations = world.query::<&RapierContextSimulation>();
    let pairs = simulations.iter(world).flat_map(|simulation| simulation.narrow_phase.contact_pairs());
    (hulls, pairs.map(contacts_in).sum())
}

fn contacts_in(pair: &ContactPair) -> u32 {
    let manifolds = pair.manifolds.iter().chain(&pair.solver_clusters);
    manifolds.map(|manifold| manifold.data.solver_contacts.len() as u32).sum()
}

/// Counts the contacts of awake bodies, by the name of the breakable object that each body is, or is a piece of. A
/// contact between two such bodies is shared equally.
pub(super) fn contacts_by_object(world: &mut World) -> BTreeMap<String, f64> {
    let mut contexts = world.query::<(&RapierContextSimulation, &RapierContextColliders, &RapierRigidBodySet)>();
    let (world, mut by_object) = (&*world, BTreeMap::new());
    for (simulation, colliders, bodies) in contexts.iter(world) {
        for pair in simulation.narrow_phase.contact_pairs().filter(|pair| contacts_in(pair) > 0) {
            let handles = [pair.collider1, pair.collider2];
            let body_of = |handle| bodies.bodies.get(colliders.colliders.get(handle)?.parent()?);
            if !handles.into_iter().filter_map(body_of).any(|body| body.is_dynamic() && !body.is_sleeping()) {
                continue;
            }
            let breakable = |handle| world.get::<Breakable>(colliders.collider_entity(handle)?);
            let objects: Vec<&Breakable> = handles.into_iter().filter_map(breakable).collect();
            for object in &objects {
                *by_object.entry(object.name().into()).or_default() +=
                    f64::from(contacts_in(pair)) / objects.len() as f64;
            }
        }
    }
    by_object
}
