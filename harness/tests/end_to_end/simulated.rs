//! Methods on a simulated clock, whose times are exact however busy the machine is.

use std::sync::Arc;
use std::time::Duration;

use shatterbench::bevy::math::DVec3;
use shatterbench::bevy::prelude::*;
use shatterbench::fracture::Plane;
use shatterbench::{Abilities, Breakable, Impact, Method, Physics, Piece};
use shatterbench_replay::Clock;

/// The physics time that a frame takes for each body that has come of a break or can break.
const BODY_COST: Duration = Duration::from_micros(10);
/// The script time that a fracture at the hit takes for each triangle of its object.
const TRIANGLE_COST: Duration = Duration::from_micros(1);

/// Behaves as its method does, in a time that grows with its work.
struct Simulated(Arc<dyn Method>);

pub(crate) fn on_a_simulated_clock(method: Arc<dyn Method>) -> Arc<dyn Method> {
    Arc::new(Simulated(method))
}

impl Method for Simulated {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn description(&self) -> &str {
        self.0.description()
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities()
    }

    fn set_up(&self, app: &mut App) {
        let step = |clock: Res<Clock>, bodies: Query<(), With<Breakable>>| {
            clock.advance(BODY_COST * bodies.iter().len() as u32);
        };
        app.insert_resource(Clock::simulated()).add_systems(Physics, step);
        self.0.set_up(app);
    }

    fn prepare(&self, world: &mut World, object: &Breakable) -> Result {
        self.0.prepare(world, object)
    }

    fn prepared_bytes(&self, world: &World) -> usize {
        self.0.prepared_bytes(world)
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        // A background thread's world has no clock.
        if let Some(clock) = world.get_resource::<Clock>().filter(|_| self.abilities().fractures_at_hit) {
            clock.advance(TRIANGLE_COST * object.solid().triangle_count() as u32);
        }
        self.0.fracture(world, object, impact)
    }

    fn fracture_along(
        &self,
        world: &mut World,
        object: &Breakable,
        plane: &Plane,
        impact: &Impact,
    ) -> Result<Option<Vec<Piece>>> {
        self.0.fracture_along(world, object, plane, impact)
    }

    fn fracture_at_sites(
        &self,
        world: &mut World,
        object: &Breakable,
        sites: &[DVec3],
        impact: &Impact,
    ) -> Result<Vec<Piece>> {
        self.0.fracture_at_sites(world, object, sites, impact)
    }
}
