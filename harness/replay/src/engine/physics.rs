//! Rapier, in a schedule of its own and with tolerances that suit the scene.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::IntegrationParameters;
use shatterbench_scene::{MAX_SHOT_SPEED, Scene};

use super::Physics;
use crate::STEP_S;
use crate::script::PassThrough;

pub(crate) const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// Rapier's default tolerances suit bodies at least this thick: they let one sink in by a tenth of it.
const DEFAULT_THICKNESS_M: f64 = 0.05;

pub(super) fn add_to(app: &mut App, scene: &Scene, thinnest_object_m: f64) {
    let balls = scene.smallest_ball().into_iter().map(|ball| 2.0 * ball.radius);
    let thinnest_m = balls.chain([thinnest_object_m]).fold(DEFAULT_THICKNESS_M, f64::min);
    let length_unit = (thinnest_m / DEFAULT_THICKNESS_M) as f32;
    let initialization = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters: IntegrationParameters {
            length_unit,
            // A light piece leaves a heavy ball at up to twice the ball's speed.
            normalized_max_linear_velocity: 2.0 * MAX_SHOT_SPEED as f32 / length_unit,
            ..default()
        },
        rapier_configuration: RapierConfiguration { gravity: GRAVITY, ..RapierConfiguration::new(1.0) },
    };

    // The plugin inserts these queues without having them cleared, so they would grow for ever.
    app.add_message::<CollisionEvent>().add_message::<ContactForceEvent>().add_message::<MassModifiedEvent>();
    let plugin =
        RapierPhysicsPlugin::<PassThrough>::default().in_schedule(Physics).with_custom_initialization(initialization);
    app.insert_resource(timestep(STEP_S)).add_plugins(plugin);
    crate::colliders::add_to(app);
    super::hand_over::add_to(app, scene);
}

fn timestep(dt: f32) -> TimestepMode {
    TimestepMode::Fixed { dt, substeps: 1 }
}

/// Hands the scene's bodies to Rapier without moving them, so that frame 0 is a frame like any other.
pub(super) fn load_bodies(world: &mut World) {
    let running = std::mem::replace(&mut *world.resource_mut::<TimestepMode>(), timestep(0.0));
    // The second pass meets the components that the first one added.
    for _ in 0..2 {
        world.run_schedule(Physics);
    }
    world.insert_resource(running);
}
