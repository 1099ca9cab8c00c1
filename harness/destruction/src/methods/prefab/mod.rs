mod spread;

use bevy::math::{DVec2, DVec3};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_fracture::{Outline, sites};

use crate::{Abilities, Breakable, Cutting, Impact, Method, Piece};

/// Swaps an object for pre-fractured pieces, which were made and uploaded at load.
///
/// By default there is one pattern and one level. [`Fragile`](crate::Fragile)'s `variants` and `prefab_depth` prepare
/// more, as engines do.
#[derive(Debug, Clone, Copy, Default)]
pub struct Prefab;

#[derive(Resource, Default)]
struct Prepared {
    /// Each set of pieces that replaces an object or a piece. A piece that breaks again is tagged with its set's place.
    sets: Vec<Vec<Piece>>,
    /// For each kind of object, its variants: the point that each suits, and its set.
    variants: HashMap<usize, Vec<(DVec3, u32)>>,
}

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
        app.init_resource::<Prepared>();
    }

    fn prepare(&self, world: &mut World, object: &Breakable) -> Result {
        if world.resource::<Prepared>().variants.contains_key(&object.kind()) {
            return Ok(());
        }
        let (settings, mut variants) = (object.settings(), Vec::new());
        if let Some(artists) = &settings.pre_fractured {
            let pieces = Piece::of_pre_fractured(world, object, artists);
            variants.push((DVec3::ZERO, store(world, object, pieces)?));
        } else if settings.variants == 1 {
            let pieces = pre_fracture(world, object, None, object.seed())?;
            variants.push((DVec3::ZERO, store(world, object, pieces)?));
        } else {
            for (point, number) in spread::over(&object.solid(), settings.variants as usize).into_iter().zip(0..) {
                let pieces = pre_fracture(world, object, Some(point), object.seed().wrapping_add(number))?;
                variants.push((point, store(world, object, pieces)?));
            }
        }
        world.resource_mut::<Prepared>().variants.insert(object.kind(), variants);
        Ok(())
    }

    fn prepared_bytes(&self, world: &World) -> usize {
        world.resource::<Prepared>().sets.iter().flatten().map(Piece::heap_bytes).sum()
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let Prepared { sets, variants } = world.resource();
        let distance = |(point, _): &&(DVec3, u32)| point.distance_squared(impact.position);
        let nearest =
            || Some(variants.get(&object.kind())?.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.1);
        Ok(sets[object.tag().or_else(nearest).ok_or("no pieces were prepared")? as usize].clone())
    }
}

/// Keeps the pieces of `parent`, and pieces of those down to `prefab_depth`. Returns their set's place.
fn store(world: &mut World, parent: &Breakable, mut pieces: Vec<Piece>) -> Result<u32> {
    if parent.has_support() {
        Piece::find_neighbours(&mut pieces);
    }
    if parent.depth() < parent.settings().prefab_depth {
        for piece in &mut pieces {
            let body = piece.breakable(parent);
            if body.is_within_limits() {
                let seed = body.seed() ^ body.shape().volume().to_bits();
                let parts = pre_fracture(world, &body, None, seed)?;
                piece.set_tag(store(world, &body, parts)?);
            }
        }
    }
    let sets = &mut world.resource_mut::<Prepared>().into_inner().sets;
    sets.push(pieces);
    Ok(sets.len() as u32 - 1)
}

/// All of it, into pieces that gather round a point, if there is one.
fn pre_fracture(world: &mut World, object: &Breakable, point: Option<DVec3>, seed: u64) -> Result<Vec<Piece>> {
    let mut recipe = object.recipe(None);
    (recipe.hit, recipe.seed) = (point, seed);
    let broken = match (object.settings().prefab_from, object.flat_pane()) {
        (Cutting::Slice, _) => object.solid().slice(&recipe)?,
        (_, None) => object.solid().voronoi(&recipe)?,
        (_, Some(pane)) => {
            let sites = match point {
                Some(point) => sites::crowded(pane.outline(), point.truncate(), recipe.pieces, seed)?,
                None if object.depth() > 0 => sites::even(pane.outline(), recipe.pieces, seed)?,
                // Drawn on a unit square and stretched, so that panes of every size get the one pattern.
                None => {
                    let pattern = sites::even(&Outline::rectangle(DVec2::ONE)?, recipe.pieces, seed)?;
                    pattern.iter().map(|site| site * pane.whole_size()).collect()
                }
            };
            return Ok(Piece::of_cells(world, object, pane.fracture(&sites)?));
        }
    };
    Ok(Piece::of_broken(world, object, broken))
}
