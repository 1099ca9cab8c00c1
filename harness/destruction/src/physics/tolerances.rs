//! Rapier's tolerances, scaled to the thinnest thing that can move: its default 5 mm of slop is half a pane.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::IntegrationParameters;
use shatterbench_fracture::Solid;

/// Rapier's default tolerances suit bodies at least this thick: they let one sink in by a tenth of it.
const DEFAULT_THICKNESS_M: f64 = 0.05;
/// A solid's pieces count as this many thicknesses wide. This keeps Rapier's contact margin in
/// proportion to the pieces of a small asset.
const THICKNESSES_A_PIECE: f64 = 6.0;

/// Lowers Rapier's `length_unit` until it suits a body this thick, and keeps its speed limit.
///
/// The plugin does this for each breakable and projectile as it appears. Call it first to have it done at load.
pub fn fit_tolerances(parameters: &mut IntegrationParameters, thickness_m: f64) {
    let length_unit = (thickness_m / DEFAULT_THICKNESS_M) as f32;
    if 0.0 < length_unit && length_unit < parameters.length_unit {
        parameters.normalized_max_linear_velocity = parameters.max_linear_velocity() / length_unit;
        parameters.length_unit = length_unit;
    }
}

/// The thickness that a solid in this many pieces counts as: its mean wall, or a sixth of a piece if that is less.
pub fn thickness_of(solid: &Solid, pieces: u32) -> f64 {
    let area: f64 = solid.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    (2.0 * solid.volume() / area).min((solid.volume() / f64::from(pieces)).cbrt() / THICKNESSES_A_PIECE)
}

/// It is there if the plugin may change them.
#[derive(Resource)]
pub(crate) struct FitsTolerances;

/// In the context that this body is in.
pub(crate) fn fit_to(world: &mut World, body: Entity, thickness_m: f64) {
    let link = world.get::<RapierContextEntityLink>(body).map(|link| link.0);
    if world.contains_resource::<FitsTolerances>() {
        let _ = world.run_system_cached_with(fit_context, (link, thickness_m));
    }
}

fn fit_context(
    In((link, thickness_m)): In<(Option<Entity>, f64)>,
    mut contexts: Query<(Entity, &mut RapierContextSimulation, Has<DefaultRapierContext>)>,
) {
    for (context, mut simulation, is_default) in &mut contexts {
        if link.map_or(is_default, |link| link == context) {
            fit_tolerances(&mut simulation.integration_parameters, thickness_m);
        }
    }
}
