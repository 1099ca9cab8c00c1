//! The [`Method`] trait, and the pieces that a method returns.

mod piece;
mod prepared;

use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::Plane;

pub use piece::Piece;
pub(crate) use piece::{PieceBody, Representation};
pub use prepared::Prepared;

use crate::record::Cracks;
use crate::{Abilities, BreakRecord, Breakable, Impact};

/// A way of breaking things: a pure function from a shape, its settings and an impact to pieces.
///
/// It may be called on any thread, and for several objects at once. It must not read a clock, draw unseeded random
/// numbers or remember earlier calls, so that a break can be made again. The plugin finds the hits, and spawns every
/// method's pieces in the same way, so that a comparison is fair.
pub trait Method: Send + Sync + 'static {
    /// Returns the method's name in scenes, in `--method` and in results.
    fn name(&self) -> &str;

    /// Returns a one-line description of the method.
    fn description(&self) -> &str;

    /// Returns what the method can do.
    fn abilities(&self) -> Abilities;

    /// Adds what the method needs to the app, such as an observer that draws its [particles](Piece::particle).
    fn set_up(&self, _app: &mut App) {}

    /// Does the work that need not wait for a hit, once for all objects of one [kind](Breakable::kind). The result is
    /// their [`Breakable::prepared`], and is freed with the last of them.
    fn prepare(&self, _object: &Breakable) -> Result<Prepared> {
        Ok(Prepared::default())
    }

    /// Returns the pieces that replace `object` when it is hit.
    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>>;

    /// Returns the pieces that replace `object` when a [`Cut`](crate::Cut) crosses it, or `None` to leave it as it is.
    ///
    /// By default, a method that fractures at the hit returns the two sides of the plane. Any other cannot follow a
    /// plane, and does what a game would: it swaps a whole object for its pieces.
    fn fracture_along(&self, object: &Breakable, plane: &Plane, impact: &Impact) -> Result<Option<Vec<Piece>>> {
        if !self.abilities().fractures_at_hit {
            return (object.depth() == 0).then(|| self.fracture(object, impact)).transpose();
        }
        let halves = object.solid().cut(plane);
        let is_parted = !halves.iter().any(Vec::is_empty);
        Ok(is_parted.then(|| halves.into_iter().flatten().map(|half| Piece::of_solid(object, half)).collect()))
    }

    /// Returns the pieces that replace `object` in a [`Shatter`](crate::Shatter). The sites are in the object's
    /// coordinates.
    ///
    /// By default, a method that breaks solids at the hit returns the sites' Voronoi cells, and any other returns its
    /// usual pieces.
    fn fracture_at_sites(&self, object: &Breakable, sites: &[DVec3], impact: &Impact) -> Result<Vec<Piece>> {
        let Abilities { fractures_at_hit, breaks_solids, .. } = self.abilities();
        if !(fractures_at_hit && breaks_solids) {
            return self.fracture(object, impact);
        }
        let Some(pane) = object.flat_pane() else {
            let broken = object.solid().voronoi_at(sites, object.settings().axes)?;
            return Ok(Piece::of_broken(object, broken));
        };
        let sites: Vec<DVec2> = sites.iter().map(|site| site.truncate()).collect();
        Ok(Piece::of_panes(object, pane.fracture(&sites)?))
    }
}

/// The methods of the [`BreakablePlugin`](crate::BreakablePlugin).
#[derive(Resource)]
pub struct Methods(pub(crate) Vec<Arc<dyn Method>>);

impl Methods {
    /// Returns the method that breaks every object which names no other.
    pub fn default_method(&self) -> &dyn Method {
        &*self.0[0]
    }

    pub(crate) fn of(&self, object: &Breakable) -> &Arc<dyn Method> {
        &self.0[object.kind.method]
    }
}

/// Returns the pieces of a recorded break, or `None` if it leaves the body as it is.
pub(crate) fn fracture(
    method: &dyn Method,
    body: &Breakable,
    record: &BreakRecord,
) -> Result<Option<Vec<Piece>>, String> {
    let impact = record.impact_on(body);
    let pieces = match &record.cracks {
        Cracks::Pattern | Cracks::Throughout => method.fracture(body, &impact).map(Some),
        Cracks::Plane(normal) => {
            let plane = Plane::new(impact.position, normal.as_dvec3()).map_err(|error| error.to_string())?;
            method.fracture_along(body, &plane, &impact)
        }
        Cracks::Sites(offsets) => {
            let sites: Vec<DVec3> = offsets.iter().map(|offset| offset.as_dvec3() + body.shape.centroid()).collect();
            method.fracture_at_sites(body, &sites, &impact).map(Some)
        }
    };
    pieces.map_err(|error| error.to_string())
}
