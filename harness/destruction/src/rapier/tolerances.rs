//! Scales Rapier's tolerances to the thinnest thing that can move. Its default 5 mm of slop is half a window pane's
//! thickness.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::IntegrationParameters;
use shatterbench_fracture::Solid;

use crate::{Broke, Projectile};

/// The least thickness that Rapier's default tolerances suit. They let such a body sink in by a tenth of it.
const DEFAULT_THICKNESS_M: f64 = 0.05;
/// The ratio of a solid piece's width to the thickness that it counts as having. It keeps Rapier's contact margin in
/// proportion to the pieces of a small asset.
const THICKNESSES_PER_PIECE: f64 = 6.0;

/// Lowers Rapier's `length_unit` until it suits a body this thick, without changing Rapier's speed limit.
///
/// [`TolerancesPlugin`] does this at each break. Call it before play to have the same tolerances throughout.
pub fn fit_tolerances(parameters: &mut IntegrationParameters, thickness_m: f64) {
    let length_unit = (thickness_m / DEFAULT_THICKNESS_M) as f32;
    if 0.0 < length_unit && length_unit < parameters.length_unit {
        parameters.normalized_max_linear_velocity = parameters.max_linear_velocity() / length_unit;
        parameters.length_unit = length_unit;
    }
}

/// Returns the thickness in metres to [fit tolerances](fit_tolerances) to, for a solid in this many pieces. That is its
/// mean wall thickness, or a sixth of a piece's width if that is less.
pub fn thickness_of(solid: &Solid, pieces: u32) -> f64 {
    let area: f64 = solid.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    (2.0 * solid.volume() / area).min(libm::cbrt(solid.volume() / f64::from(pieces)) / THICKNESSES_PER_PIECE)
}

/// [Fits](fit_tolerances) a context's tolerances to each thing that breaks in it, and to the projectile that breaks it.
///
/// From then on every body of that context sinks in less, and has to be slower before it sleeps.
#[derive(Debug, Default)]
pub struct TolerancesPlugin;

impl Plugin for TolerancesPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(fit_to_break);
    }
}

fn fit_to_break(
    broke: On<Broke>,
    (links, projectiles): (Query<&RapierContextEntityLink>, Query<&Projectile>),
    mut contexts: Query<(Entity, &mut RapierContextSimulation, Has<DefaultRapierContext>)>,
) {
    let ball = broke.by.and_then(|by| projectiles.get(by).ok());
    // Rounding the radius to `f32` must not undercut a thickness that was given at load.
    let diameter_m = ball.map_or(f64::INFINITY, |ball| 2.0 * f64::from(ball.radius.next_up()));
    for (context, mut simulation, is_default) in &mut contexts {
        if links.get(broke.body).map_or(is_default, |link| link.0 == context) {
            fit_tolerances(&mut simulation.integration_parameters, broke.breakable.kind.thickness_m.min(diameter_m));
        }
    }
}
