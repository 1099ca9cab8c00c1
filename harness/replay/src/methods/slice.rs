//! Breaks an object at the moment of the hit, by cutting it with planes.

use bevy::prelude::*;

use crate::{Abilities, Breakable, Impact, Method, Piece};

pub(super) struct Slice;

impl Method for Slice {
    fn name(&self) -> &str {
        "slice"
    }

    fn description(&self) -> &str {
        "Halves the largest piece with random planes, at the hit; pieces break again"
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            fractures_at_hit: true,
            breaks_again: true,
            breaks_solids: true,
            runs_in_background: true,
            ..default()
        }
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let broken = object.solid().slice(&object.recipe(Some(impact)))?;
        Ok(Piece::of_broken(world, object, broken))
    }
}
