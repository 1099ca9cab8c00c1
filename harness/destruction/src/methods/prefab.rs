use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_fracture::{Outline, sites};

use crate::{Abilities, Breakable, Cutting, Impact, Method, Piece};

/// Swaps an object for pre-fractured pieces, which were made and uploaded at load.
#[derive(Debug, Clone, Copy, Default)]
pub struct Prefab;

/// Objects that are alike share one broken model, as they would in a game.
#[derive(Resource, Default)]
struct BrokenModels(HashMap<usize, Vec<Piece>>);

impl Method for Prefab {
    fn name(&self) -> &str {
        "prefab"
    }

    fn description(&self) -> &str {
        "Swaps in pieces made before play, the same for every hit"
    }

    fn abilities(&self) -> Abilities {
        let mut abilities: Abilities = default();
        abilities.breaks_solids = true;
        abilities
    }

    fn set_up(&self, app: &mut App) {
        app.init_resource::<BrokenModels>();
    }

    fn prepare(&self, world: &mut World, object: &Breakable) -> Result {
        if !world.resource::<BrokenModels>().0.contains_key(&object.kind()) {
            let mut pieces = broken_model(world, object)?;
            if object.has_support() {
                Piece::find_neighbours(&mut pieces);
            }
            world.resource_mut::<BrokenModels>().0.insert(object.kind(), pieces);
        }
        Ok(())
    }

    fn fracture(&self, world: &mut World, object: &Breakable, _: &Impact) -> Result<Vec<Piece>> {
        let model = world.resource::<BrokenModels>().0.get(&object.kind());
        Ok(model.ok_or("no broken model was prepared")?.clone())
    }
}

fn broken_model(world: &mut World, object: &Breakable) -> Result<Vec<Piece>> {
    if let Some(artists) = &object.settings().pre_fractured {
        return Ok(Piece::of_pre_fractured(world, artists));
    }
    let broken = match (object.settings().prefab_from, object.flat_pane()) {
        (Cutting::Slice, _) => object.solid().slice(&object.recipe(None))?,
        (_, None) => object.solid().voronoi(&object.recipe(None))?,
        (_, Some(pane)) => {
            // Drawn on a unit square and stretched, so that panes of every size get the one pattern.
            let pattern = sites::even(&Outline::rectangle(DVec2::ONE)?, object.piece_count(), object.seed())?;
            let sites: Vec<DVec2> = pattern.iter().map(|site| site * pane.whole_size()).collect();
            return Ok(Piece::of_cells(world, object, pane.fracture(&sites)?));
        }
    };
    Ok(Piece::of_broken(world, object, broken))
}
