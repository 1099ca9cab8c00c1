//! The script phase: fire the shots that are due, find what is struck or cut, break it, clear debris.

mod aim;
mod background;
mod balls;
mod breaking;
mod bullets;
mod collisions;
mod cuts;
mod debris;
mod drags;
mod drawn;
mod hits;
mod plugin;
mod push;
mod queue;
mod support;
mod triggers;

use bevy::prelude::*;
use shatterbench_scene::Scene;

pub(crate) use balls::{Ball, PassThrough};
pub(crate) use drawn::{DrawnPieces, Launch};
pub use plugin::{BreakablePlugin, Strike};
pub(crate) use queue::waiting_breaks;
pub(crate) use triggers::follows_sites;

use crate::method::ActiveMethod;
use crate::{Script, Setup};

/// The scene that is playing, and how far it has got.
#[derive(Resource)]
pub(crate) struct Playback {
    pub scene: Scene,
    pub frame: u32,
}

/// The order of the script phase. A scene gets only the systems that it needs.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Collisions,
    Balls,
    Triggers,
    Cuts,
    Queue,
    Drags,
    Debris,
    Velocities,
}

pub(crate) fn add_to(app: &mut App, Setup { scene, method, .. }: &Setup) {
    use Part::*;
    app.insert_resource(Playback { scene: scene.clone(), frame: 0 })
        .insert_resource(ActiveMethod(method.clone()))
        .init_resource::<support::Structures>()
        .init_resource::<breaking::LeftStanding>()
        .configure_sets(Script, (Collisions, Balls, Triggers, Cuts, Queue, Drags, Debris, Velocities).chain())
        .add_systems(
            Script,
            (balls::fire_due_shots, hits::resolve_hits, bullets::stop_at_obstacles).chain().in_set(Balls),
        );
    if let Some(watch) = collisions::Watch::of(scene) {
        let systems =
            (collisions::break_on_collision.in_set(Collisions), collisions::note_velocities.in_set(Velocities));
        app.insert_resource(watch).add_systems(Script, systems);
    }
    if !triggers::Armed::of(scene).is_empty() {
        add_triggers(app);
    }
    if !scene.drags.is_empty() {
        add_drags(app);
    }
    if !scene.cuts.is_empty() {
        app.add_systems(Script, cuts::make_due_cuts.in_set(Cuts));
    }
    if scene.limits.defers_breaks() {
        app.init_resource::<queue::Queue>().add_systems(Script, queue::apply_due_breaks.in_set(Queue));
    }
    if scene.limits.background_frames.is_some() && method.abilities().runs_in_background {
        app.insert_resource(background::Background::new(method.clone()));
    }
    if scene.limits.removes_debris() {
        app.add_systems(Script, debris::remove_debris.in_set(Debris));
    }
}

fn add_triggers(app: &mut App) {
    rearm(app.world_mut());
    app.add_systems(Script, triggers::fire_triggers.in_set(Part::Triggers));
}

fn add_drags(app: &mut App) {
    app.init_resource::<drags::Holds>().add_systems(Script, drags::move_hands.in_set(Part::Drags));
}

/// Adds the systems that a person's actions may come to need. Until then they do nothing.
pub(crate) fn open_to_actions(app: &mut App) {
    if !app.world().contains_resource::<triggers::Armed>() {
        add_triggers(app);
    }
    if !app.world().contains_resource::<drags::Holds>() {
        add_drags(app);
    }
    initialize(app.world_mut());
}

/// Reads the playing scene's triggers again. One that has fired finds its object gone, and does nothing.
pub(crate) fn rearm(world: &mut World) {
    world.insert_resource(triggers::Armed::of(&world.resource::<Playback>().scene));
}

/// Builds the schedule now, without running it. Bevy would otherwise do so inside frame 0.
pub(crate) fn initialize(world: &mut World) {
    world.schedule_scope(Script, |world, schedule| {
        // A schedule that cannot be built says why when it first runs.
        let _ = schedule.initialize(world);
    });
}
