//! Breaking, for a game of someone else's.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{RigidBody, Velocity};

use super::push::Force;
use super::{breaking, collisions};
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::recorder::BodyIds;
use crate::stage::{batch, fragile};
use crate::{Breakable, Method, Script, engine};

/// Breaks a game's [`Fragile`](crate::Fragile) entities with a method, when something runs into them hard
/// enough or on a [`Strike`]. Each break triggers [`Broke`](crate::Broke).
///
/// It works in the [`Script`] schedule, and needs Rapier to step once a frame after that: in
/// [`Physics`](crate::Physics), or in Rapier's default `PostUpdate`. A fault is logged, and leaves the object whole.
#[derive(Clone)]
#[non_exhaustive]
pub struct BreakablePlugin {
    /// How things break.
    pub method: Arc<dyn Method>,
    /// The seed of every pattern; 1 by default.
    pub seed: u64,
}

impl BreakablePlugin {
    /// Breaks with one of [`built_in_methods`](crate::built_in_methods), or with a method of your own.
    pub fn new(method: Arc<dyn Method>) -> Self {
        Self { method, seed: 1 }
    }
}

/// Trigger it to break a fragile entity or one of its pieces, whatever its `break_energy_j`.
/// It does nothing to an entity that cannot break, or cannot break again.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Strike {
    /// What to break.
    pub body: Entity,
    /// Where, in the world.
    pub point: Vec3,
    /// How fast the pieces leave that point.
    pub speed: f32,
}

impl Strike {
    /// A strike at a point of the world, which the pieces leave at `speed`.
    pub fn new(body: Entity, point: Vec3, speed: f32) -> Self {
        Self { body, point, speed }
    }
}

/// Kept for the script phase, so that a strike finds an entity that was spawned in its own frame ready.
#[derive(Resource, Default)]
struct Strikes(Vec<Strike>);

impl Plugin for BreakablePlugin {
    fn build(&self, app: &mut App) {
        engine::add_schedules(app);
        // The energy of a collision comes from these. It fails only if bodies exist already.
        let _ = app.try_register_required_components::<RigidBody, Velocity>();
        let systems =
            (fragile::give_bodies, collisions::break_on_collision, apply_strikes, collisions::note_velocities);
        app.insert_resource(ActiveMethod(self.method.clone()))
            .insert_resource(fragile::Kinds::new(self.seed))
            .init_resource::<BodyIds>()
            .init_resource::<Fault>()
            .init_resource::<Strikes>()
            .init_resource::<collisions::Watch>()
            .add_observer(|strike: On<Strike>, mut strikes: ResMut<Strikes>| strikes.0.push(*strike))
            .add_systems(Script, (systems.chain(), Fault::log).chain());
        batch::add_to(app);
        crate::colliders::add_to(app);
        self.method.set_up(app);
    }
}

fn apply_strikes(world: &mut World) {
    let abilities = world.resource::<ActiveMethod>().abilities();
    for Strike { body, point, speed } in std::mem::take(&mut world.resource_mut::<Strikes>().0) {
        if !(point.is_finite() && speed.is_finite()) {
            error!("a strike at {point} with speed {speed} is left out: give it finite numbers");
        } else if world.get::<Breakable>(body).is_some_and(|body| body.breaks_under(f32::INFINITY, abilities))
            && let Err(error) = breaking::strike(world, body, point, Force::Burst(speed))
        {
            Fault::raise(world, error);
        }
    }
}
