use bevy::prelude::*;

use super::voronoi::Voronoi;
use crate::{Abilities, Breakable, Impact, Method, Piece, Prepared};

/// Makes [`Voronoi`]'s pieces on another thread, before a hit that can be forecast.
///
/// The plugin forecasts where each [`Projectile`](crate::Projectile) will strike in the next half second, and what an
/// [`Announce`](crate::Announce)d blow will break. The pieces are used if the real hit is close to the forecast one:
/// within 5 cm, within a twentieth of the body's length, and within a quarter of its `radius`. Otherwise the body
/// breaks as under `Voronoi`.
///
/// The break is never delayed: if its pieces are not ready, its frame waits for them. Forecasts depend on the
/// simulation alone, so a deterministic game stays deterministic.
#[derive(Debug, Clone, Copy, Default)]
pub struct Predictive;

impl Method for Predictive {
    fn name(&self) -> &str {
        "predictive"
    }

    fn description(&self) -> &str {
        "Computes Voronoi cells on another thread, ahead of a hit that it sees coming"
    }

    fn abilities(&self) -> Abilities {
        let mut abilities = Voronoi.abilities();
        abilities.fractures_ahead = true;
        abilities
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        Voronoi.prepare(object)
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        Voronoi.fracture(object, impact)
    }
}
