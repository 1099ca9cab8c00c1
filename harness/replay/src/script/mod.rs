//! Plays a scene's script. It only fires balls, moves bodies and triggers the destruction crate's events.

mod aim;
mod blasts;
mod cuts;
mod drags;
mod shots;
mod triggers;

use bevy::prelude::*;
use shatterbench_destruction::DestructionSystems;
use shatterbench_scene::Scene;

use crate::Script;
use crate::playback::Playback;

/// The system sets of the script, which run between the plugin's. A scene gets only the systems that it needs.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum ScriptSystems {
    Shots,
    Triggers,
    Cuts,
    Blasts,
    Drags,
}

pub(crate) fn add_to(app: &mut App, scene: &Scene) {
    use DestructionSystems::{Break, Debris, FindHits, Prepare};
    use ScriptSystems::*;
    app.configure_sets(Script, (Prepare, Shots, FindHits, Triggers, Cuts, Blasts, Break, Drags, Debris).chain())
        .add_systems(Script, shots::fire_due_shots.in_set(Shots));
    if !triggers::PendingTriggers::of(scene).is_empty() {
        add_triggers(app);
    }
    if !scene.drags.is_empty() {
        add_drags(app);
    }
    if !scene.cuts.is_empty() {
        app.add_systems(Script, cuts::make_due_cuts.in_set(Cuts));
    }
    if !scene.blasts.is_empty() {
        app.add_systems(Script, blasts::set_off_due_blasts.in_set(Blasts));
    }
}

fn add_triggers(app: &mut App) {
    reload_triggers(app.world_mut());
    app.add_systems(Script, triggers::fire_triggers.in_set(ScriptSystems::Triggers));
}

fn add_drags(app: &mut App) {
    app.init_resource::<drags::Holds>().add_systems(Script, drags::move_hands.in_set(ScriptSystems::Drags));
}

/// Adds the systems that a person's actions may come to need. Until then they do nothing.
pub(crate) fn enable_actions(app: &mut App) {
    if !app.world().contains_resource::<triggers::PendingTriggers>() {
        add_triggers(app);
    }
    if !app.world().contains_resource::<drags::Holds>() {
        add_drags(app);
    }
    initialize(app.world_mut());
}

/// Reloads the triggers from the playing scene. A trigger that has already fired finds its object gone, and does
/// nothing.
pub(crate) fn reload_triggers(world: &mut World) {
    world.insert_resource(triggers::PendingTriggers::of(&world.resource::<Playback>().scene));
}

/// Builds the schedule now, without running it. Bevy would otherwise do so inside frame 0.
pub(crate) fn initialize(world: &mut World) {
    world.schedule_scope(Script, |world, schedule| {
        // A schedule that cannot be built says why when it first runs.
        let _ = schedule.initialize(world);
    });
}
