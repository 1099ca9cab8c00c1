use bevy::prelude::*;
use shatterbench_fracture::sites;

use crate::{Abilities, Breakable, Impact, Method, Piece, Prepared};

/// Breaks an object at the moment of the hit, into the Voronoi cells of sites that are crowded round the hit.
#[derive(Debug, Clone, Copy, Default)]
pub struct Voronoi;

impl Method for Voronoi {
    fn name(&self) -> &str {
        "voronoi"
    }

    fn description(&self) -> &str {
        "Computes Voronoi cells round the hit, when it happens; pieces break again"
    }

    fn abilities(&self) -> Abilities {
        super::runtime_abilities()
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        Ok(Prepared::default().with_meshlets(object))
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let Some(pane) = object.flat_pane() else {
            let broken = object.solid().voronoi(&object.recipe(Some(impact)))?;
            return Ok(Piece::of_broken(object, broken));
        };
        let draw = || sites::crowded(pane.outline(), impact.point, object.piece_count(), impact.seed);
        let sites = info_span!("sites").in_scope(draw)?;
        let cells = info_span!("cells").in_scope(|| pane.fracture(&sites))?;
        Ok(Piece::of_panes(object, cells))
    }
}
