//! Schedules the plugin's systems: by default in the schedule that the game has put Rapier in, just before Rapier.

use bevy::app::MainScheduleOrder;
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy_rapier3d::plugin::systems::writeback_rigid_bodies;
use bevy_rapier3d::prelude::PhysicsSet;

/// A schedule between `Update` and `PostUpdate`, for a game that wants Rapier apart from the work of rendering.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Physics;

impl Physics {
    /// Adds the schedule to the app's main schedule order, unless it is there already.
    pub fn add_to(app: &mut App) {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        if !order.labels.contains(&Self.intern()) {
            order.insert_before(PostUpdate, Self);
        }
    }
}

/// The plugin's system sets. They run in this order, before Rapier's `PhysicsSet::SyncBackend`.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DestructionSystems {
    /// Gives new [`Fragile`](crate::Fragile) entities their bodies.
    Prepare,
    /// Finds the last step's collisions, and what each [`Projectile`](crate::Projectile) will hit in the next step.
    FindHits,
    /// Breaks the bodies that were hit, and then carries out the events that ask for a break.
    Break,
    /// Freezes, wakes and removes debris as the [`Limits`](crate::Limits) say, and stops spent bullets.
    Debris,
}

/// Returns the schedule that holds Rapier's systems.
///
/// It looks for one of those systems, since Rapier's sets also appear in any schedule that is ordered against them.
pub fn rapier_schedule(world: &World) -> Option<InternedScheduleLabel> {
    let mut schedules = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    schedules.find(|schedule| has_system(schedule, writeback_rigid_bodies)).map(Schedule::label)
}

pub(crate) fn has_system<Marker>(schedule: &Schedule, system: impl IntoSystem<(), (), Marker>) -> bool {
    let wanted = system.system_type_id();
    // Building a schedule moves its systems out of its graph.
    schedule.graph().systems.iter().any(|(_, system, _)| system.system_type() == wanted)
        || schedule.systems().into_iter().flatten().any(|(_, system)| system.system_type() == wanted)
}

type AddSystems = fn(&mut World, &mut Schedule);

/// The systems that are added at start-up. By then Rapier's schedule is known, whichever plugin was added first.
#[derive(Resource, Default)]
pub(crate) struct Unscheduled {
    /// The schedule of the [`DestructionSystems`], if it is not Rapier's.
    pub own_schedule: Option<InternedScheduleLabel>,
    in_own_schedule: Vec<AddSystems>,
    in_rapiers_schedule: Vec<AddSystems>,
}

/// Adds systems that are in one of the [`DestructionSystems`].
pub(crate) fn add_before_rapier(app: &mut App, add: AddSystems) {
    app.world_mut().get_resource_or_init::<Unscheduled>().in_own_schedule.push(add);
}

pub(crate) fn add_among_rapier(app: &mut App, add: AddSystems) {
    app.world_mut().get_resource_or_init::<Unscheduled>().in_rapiers_schedule.push(add);
}

pub(crate) fn schedule_systems(world: &mut World) {
    let Some(unscheduled) = world.remove_resource::<Unscheduled>() else { return };
    let Some(rapiers) = rapier_schedule(world) else {
        return error!("nothing will break without `RapierPhysicsPlugin`; add it");
    };
    let own = unscheduled.own_schedule.unwrap_or(rapiers);
    use DestructionSystems::*;
    // In `PostUpdate`, new pieces have to be there before Bevy looks for what to draw in this frame.
    let sets = (Prepare, FindHits, Break, Debris).chain().before(PhysicsSet::SyncBackend);
    let sets = sets.before(AssetEventSystems).before(VisibilitySystems::VisibilityPropagate);
    world.resource_mut::<Schedules>().configure_sets(own, sets);
    for (label, all) in [(own, unscheduled.in_own_schedule), (rapiers, unscheduled.in_rapiers_schedule)] {
        world.schedule_scope(label, |world, schedule| all.iter().for_each(|add| add(world, schedule)));
    }
}
