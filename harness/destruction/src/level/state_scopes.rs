//! Finds the components that tie an entity to one of the game's states, such as `DespawnOnExit`.
//!
//! They are generic over the game's own types, and Bevy keeps no list of them. But they are the components that the
//! systems of its `StateTransition` schedule read.

use bevy::app::MainScheduleOrder;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct StateScopes(Vec<ComponentId>);

/// A start-up schedule that runs before all others, since a schedule that has run does not show what its systems read.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct FindStateScopes;

pub(super) fn add_to(app: &mut App) {
    app.init_resource::<StateScopes>().add_systems(FindStateScopes, find);
    app.world_mut().resource_mut::<MainScheduleOrder>().startup_labels.insert(0, FindStateScopes.intern());
}

impl StateScopes {
    pub(super) fn on(world: &World, entity: Entity) -> Vec<ComponentId> {
        let entity = world.entity(entity);
        world.resource::<Self>().0.iter().copied().filter(|scope| entity.contains_id(*scope)).collect()
    }
}

fn find(world: &mut World) {
    // The label is found by name, since its type is behind a feature of Bevy that this crate does not force on a game.
    let labels = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule.label());
    let Some(label) = labels.into_iter().find(|label| format!("{label:?}") == "StateTransition") else { return };
    let disabled = world.register_component::<Disabled>();
    let _ = world.try_schedule_scope(label, |world, schedule| {
        let systems = &mut schedule.graph_mut().systems;
        for key in systems.iter().map(|(key, ..)| key).collect::<Vec<_>>() {
            let Some(access) = systems.get_mut(key).map(|system| system.initialize(world)) else { continue };
            // Bevy's state-scope systems also match disabled entities, which sets them apart from any that the game has
            // added.
            if access.combined_access().has_archetypal(disabled)
                && let Ok(read) = access.combined_access().try_reads_and_writes()
            {
                world.resource_mut::<StateScopes>().0.extend(read.iter());
            }
        }
    });
}
