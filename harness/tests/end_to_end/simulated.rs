//! Methods on a simulated clock, whose times are exact however busy the machine is.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use shatterbench::bevy::math::DVec3;
use shatterbench::bevy::prelude::*;
use shatterbench::fracture::Plane;
use shatterbench::{Abilities, Breakable, Impact, Method, Physics, Piece, Prepared};
use shatterbench_replay::Clock;

/// The physics time that a frame takes for each body that is a piece or is breakable.
const BODY_COST: Duration = Duration::from_micros(10);
/// The script time that a fracture at the hit takes for each triangle of its object.
const TRIANGLE_COST: Duration = Duration::from_micros(1);

/// The simulated clock. It is global because a method has no access to the `World`, which is safe because a worker
/// replays one scene at a time.
pub(crate) static CLOCK: LazyLock<Clock> = LazyLock::new(Clock::simulated);

/// A wrapper that breaks objects as the inner method does, and advances the simulated clock in proportion to the work.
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
        app.insert_resource(CLOCK.clone()).add_systems(Physics, step);
        self.0.set_up(app);
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        self.0.prepare(object)
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        // Work on the background thread is not part of any frame, so it does not advance the clock.
        let is_in_background = std::thread::current().name().is_some_and(|name| name.starts_with("background"));
        if self.abilities().fractures_at_hit && !is_in_background {
            CLOCK.advance(TRIANGLE_COST * object.solid().triangle_count() as u32);
        }
        self.0.fracture(object, impact)
    }

    fn fracture_along(&self, object: &Breakable, plane: &Plane, impact: &Impact) -> Result<Option<Vec<Piece>>> {
        self.0.fracture_along(object, plane, impact)
    }

    fn fracture_at_sites(&self, object: &Breakable, sites: &[DVec3], impact: &Impact) -> Result<Vec<Piece>> {
        self.0.fracture_at_sites(object, sites, impact)
    }
}
