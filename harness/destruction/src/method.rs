use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::Plane;

use crate::{Abilities, Breakable, Impact, Piece};

/// A way of breaking things.
///
/// A method only supplies pieces. The plugin finds the hits, and spawns every method's pieces in
/// the same way, so that a comparison is fair. A method must not read a clock or draw unseeded
/// random numbers: frame N has to be the same work in every run.
pub trait Method: Send + Sync + 'static {
    /// Its name in scenes, in `--method` and in results.
    fn name(&self) -> &str;

    /// One line on what it does.
    fn description(&self) -> &str;

    /// What it can do.
    fn abilities(&self) -> Abilities;

    /// Adds its resources and systems, before anything is loaded.
    fn set_up(&self, _app: &mut App) {}

    /// Called for each whole breakable object at load. Its time is reported as `prepare_ms`.
    fn prepare(&self, _world: &mut World, _object: &Breakable) -> Result {
        Ok(())
    }

    /// The memory that `prepare` has taken so far, apart from meshes. It is reported as part of `prepared_kb`.
    fn prepared_bytes(&self, _world: &World) -> usize {
        0
    }

    /// The pieces that replace `object`. Called in the script phase of the hit's frame.
    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>>;

    /// The pieces that replace `object` when a [`Cut`](crate::Cut) crosses it, or `None` to leave it as it is.
    ///
    /// By default, a method that fractures at the hit gives the two sides of the plane. Any other cannot follow a
    /// plane, and does what a game would: it swaps a whole object for its pieces.
    fn fracture_along(
        &self,
        world: &mut World,
        object: &Breakable,
        plane: &Plane,
        impact: &Impact,
    ) -> Result<Option<Vec<Piece>>> {
        if !self.abilities().fractures_at_hit {
            return (object.depth() == 0).then(|| self.fracture(world, object, impact)).transpose();
        }
        let halves = object.solid().cut(plane);
        let is_parted = !halves.iter().any(Vec::is_empty);
        Ok(is_parted.then(|| halves.into_iter().flatten().map(|half| Piece::of_solid(world, object, half)).collect()))
    }

    /// The pieces that replace `object` when a [`Shatter`](crate::Shatter) lists sites, here in its own coordinates.
    ///
    /// By default, a method that breaks solids at the hit gives their Voronoi cells, and any other its own pieces.
    fn fracture_at_sites(
        &self,
        world: &mut World,
        object: &Breakable,
        sites: &[DVec3],
        impact: &Impact,
    ) -> Result<Vec<Piece>> {
        let Abilities { fractures_at_hit, breaks_solids, .. } = self.abilities();
        if !(fractures_at_hit && breaks_solids) {
            return self.fracture(world, object, impact);
        }
        let Some(pane) = object.flat_pane() else {
            let broken = object.solid().voronoi_at(sites, object.settings().axes)?;
            return Ok(Piece::of_broken(world, object, broken));
        };
        let sites: Vec<DVec2> = sites.iter().map(|site| site.truncate()).collect();
        Ok(Piece::of_cells(world, object, pane.fracture(&sites)?))
    }
}

/// The plugin's methods. The first breaks whatever names no other.
#[derive(Resource)]
pub(crate) struct Methods(pub Vec<Arc<dyn Method>>);

impl Methods {
    pub(crate) fn of(world: &World, object: &Breakable) -> Arc<dyn Method> {
        world.resource::<Self>().0[object.kind.method].clone()
    }
}
