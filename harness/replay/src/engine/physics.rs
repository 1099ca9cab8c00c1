//! Sets up Rapier, in a schedule of its own and with tolerances that suit the scene.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::IntegrationParameters;
use shatterbench_destruction::{PassThrough, Physics, fit_tolerances};
use shatterbench_scene::{MAX_SHOT_SPEED, Scene};

use crate::playback::{GRAVITY, STEP_S};

pub(super) fn add_to(app: &mut App, scene: &Scene, thinnest_object_m: f64) {
    // A light piece leaves a heavy ball at up to twice the ball's speed.
    let mut integration_parameters =
        IntegrationParameters { normalized_max_linear_velocity: 2.0 * MAX_SHOT_SPEED as f32, ..default() };
    // Balls that are yet to be fired count too, so that the tolerances never change during a run.
    let balls = scene.smallest_ball().into_iter().map(|ball| 2.0 * ball.radius);
    fit_tolerances(&mut integration_parameters, balls.fold(thinnest_object_m, f64::min));
    let initialization = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters,
        rapier_configuration: RapierConfiguration { gravity: GRAVITY, ..RapierConfiguration::new(1.0) },
    };

    // The plugin inserts these queues without having them cleared, so they would grow for ever.
    app.add_message::<CollisionEvent>().add_message::<ContactForceEvent>().add_message::<MassModifiedEvent>();
    let plugin =
        RapierPhysicsPlugin::<PassThrough>::default().in_schedule(Physics).with_custom_initialization(initialization);
    app.insert_resource(timestep(STEP_S)).add_plugins(plugin);
}

fn timestep(dt: f32) -> TimestepMode {
    TimestepMode::Fixed { dt, substeps: 1 }
}

/// Hands the scene's bodies to Rapier without moving them, so that frame 0 is a frame like any other.
pub(super) fn load_bodies(world: &mut World) {
    let running = std::mem::replace(&mut *world.resource_mut::<TimestepMode>(), timestep(0.0));
    // The second pass processes the components that the first one added.
    for _ in 0..2 {
        world.run_schedule(Physics);
    }
    world.insert_resource(running);
}
