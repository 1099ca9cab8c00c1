//! What the plugin adds to Rapier: colliders, contacts, tolerances, and the order in which it gets bodies.

mod cached_shapes;
pub(crate) mod colliders;
pub(crate) mod contexts;
mod hand_over;
pub(crate) mod pose;
mod sleep;
mod thin_floors;
pub(crate) mod tolerances;
pub(crate) mod touching;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

/// The schedule that the game has put Rapier in.
pub(crate) fn rapiers_schedule(world: &World) -> Option<InternedScheduleLabel> {
    let mut schedules = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    schedules.find(|schedule| schedule.graph().system_sets.contains(PhysicsSet::StepSimulation)).map(Schedule::label)
}

pub(crate) fn add_to(schedule: &mut Schedule) {
    hand_over::add_to(schedule);
    cached_shapes::add_to(schedule);
    thin_floors::add_to(schedule);
    sleep::add_to(schedule);
}
