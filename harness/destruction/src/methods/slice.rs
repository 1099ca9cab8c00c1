use bevy::prelude::*;

use crate::{Abilities, Breakable, Impact, Method, Piece, Prepared};

/// Breaks an object at the moment of the hit, by cutting it with planes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slice;

impl Method for Slice {
    fn name(&self) -> &str {
        "slice"
    }

    fn description(&self) -> &str {
        "Halves the largest piece with random planes, at the hit; pieces break again"
    }

    fn abilities(&self) -> Abilities {
        super::runtime_abilities()
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        Ok(Prepared::default().with_meshlets(object))
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let broken = object.solid().slice(&object.recipe(Some(impact)))?;
        Ok(Piece::of_broken(object, broken))
    }
}
