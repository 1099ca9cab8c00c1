//! Times destruction and physics inside whichever schedule a game runs Rapier in.
//!
//! Three systems read the clock: before the plugin's work, between that and Rapier's, and after Rapier's. Every other
//! system of the schedule is kept out from between them, so that phases do not overlap.

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::ecs::schedule::graph::{DiGraph, Direction};
use bevy::ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleBuildSettings, ScheduleGraph,
    SystemKey, SystemSetKey,
};
use bevy::platform::collections::HashSet;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;
use indexmap::IndexSet;
use shatterbench_destruction::{DestructionSystems, rapier_schedule};
use shatterbench_results::Phase;

use crate::Clock;

#[derive(Resource, Clone)]
pub(super) struct RapierSpans {
    clock: Clock,
    laps: Arc<Mutex<Laps>>,
}

#[derive(Default)]
struct Laps {
    last_mark: Duration,
    /// The time spent in the interval that ends at each mark. The first interval belongs to neither phase.
    spent: [Duration; 3],
}

impl RapierSpans {
    /// Adds the three marks to Rapier's schedule. Returns `None` for a game without Rapier.
    pub(super) fn add_to(world: &mut World, clock: Clock) -> Option<Self> {
        let (label, spans) = (rapier_schedule(world)?, Self { clock, laps: default() });
        world.insert_resource(spans.clone());
        let mut schedules = world.resource_mut::<Schedules>();
        let schedule = schedules.get_mut(label)?;
        let marks = (
            mark::<0>.before(DestructionSystems::Prepare),
            mark::<1>.after(DestructionSystems::Debris).before(PhysicsSet::SyncBackend),
            mark::<2>.after(PhysicsSet::Writeback),
        );
        schedule.add_systems(marks.chain());
        // Sync points are shared between unrelated systems, so they have to be placed after this pass.
        let settings = schedule.get_build_settings();
        schedule.set_build_settings(ScheduleBuildSettings { auto_insert_apply_deferred: false, ..settings.clone() });
        schedule.add_build_pass(KeepOthersOut).set_build_settings(settings);
        Some(spans)
    }

    /// Returns the time spent in destruction and in physics since the last call.
    pub(super) fn take(&self) -> [(Phase, Duration); 2] {
        let [_, script, physics] = std::mem::take(&mut self.laps.lock().unwrap_or_else(PoisonError::into_inner).spent);
        [(Phase::Script, script), (Phase::Physics, physics)]
    }
}

fn mark<const NUMBER: usize>(spans: Res<RapierSpans>) {
    let (now, mut laps) = (spans.clock.read(), spans.laps.lock().unwrap_or_else(PoisonError::into_inner));
    let since = std::mem::replace(&mut laps.last_mark, now);
    laps.spent[NUMBER] += now.saturating_sub(since);
}

/// A schedule build pass that orders each system either before or after a pair of marks, unless the system has to run
/// between them.
#[derive(Debug)]
struct KeepOthersOut;

impl ScheduleBuildPass for KeepOthersOut {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies,
    ) -> Result<(), ScheduleBuildError> {
        let key_of =
            |wanted: TypeId| graph.systems.iter().find(|(_, it, _)| it.system_type() == wanted).map(|(key, ..)| key);
        let marks = [mark::<0>.system_type_id(), mark::<1>.system_type_id(), mark::<2>.system_type_id()];
        let marks: Vec<SystemKey> = marks.into_iter().filter_map(key_of).collect();
        for &[start, end] in marks.array_windows() {
            let after_start = reachable(order.graph(), start, Direction::Outgoing);
            let before_end = reachable(order.graph(), end, Direction::Incoming);
            for system in order.graph().nodes().collect::<Vec<_>>() {
                if !after_start.contains(&system) {
                    order.add_edge(system, start);
                } else if !before_end.contains(&system) {
                    order.add_edge(end, system);
                }
            }
        }
        Ok(())
    }
}

/// Returns a system together with all that are ordered after it, or before it, according to `direction`.
fn reachable(order: &DiGraph<SystemKey>, from: SystemKey, direction: Direction) -> HashSet<SystemKey> {
    let (mut found, mut waiting) = (HashSet::from([from]), vec![from]);
    while let Some(system) = waiting.pop() {
        waiting.extend(order.neighbors_directed(system, direction).filter(|next| found.insert(*next)));
    }
    found
}
