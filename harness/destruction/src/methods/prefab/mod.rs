mod spread;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::{Outline, sites};

use crate::{Abilities, Breakable, Cutting, Impact, Method, Piece, Prepared};

/// Swaps an object for pre-fractured pieces, which were made and uploaded at load.
///
/// By default there is one pattern and one level. [`Fragile`](crate::Fragile)'s `variants` and `prefab_depth` prepare
/// more, as engines do.
#[derive(Debug, Clone, Copy, Default)]
pub struct Prefab;

/// The pre-fractured patterns of a whole object: the point that each is centred on, and the index of its set of pieces.
struct Variants(Vec<(DVec3, u32)>);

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

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        let (settings, mut prepared, mut variants) = (object.settings(), Prepared::default(), Vec::new());
        if let Some(artists) = &settings.pre_fractured {
            variants.push((DVec3::ZERO, store(&mut prepared, object, Piece::of_pre_fractured(object, artists))?));
        } else if settings.variants == 1 {
            variants.push((DVec3::ZERO, store(&mut prepared, object, pre_fracture(object, None, object.seed())?)?));
        } else {
            for (point, number) in spread::over(&object.solid(), settings.variants as usize).into_iter().zip(0..) {
                let pieces = pre_fracture(object, Some(point), object.seed().wrapping_add(number))?;
                variants.push((point, store(&mut prepared, object, pieces)?));
            }
        }
        Ok(prepared.with_data(Variants(variants)))
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let prepared = object.prepared();
        let distance = |(point, _): &&(DVec3, u32)| point.distance_squared(impact.position);
        let nearest =
            || Some(prepared.data::<Variants>()?.0.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.1);
        Ok(prepared.sets[object.tag().or_else(nearest).ok_or("no pieces were prepared")? as usize].clone())
    }
}

/// Stores the pieces of `parent` as a set, and pre-fractures them further down to `prefab_depth`. Returns the set's
/// index. A piece that breaks again is tagged with the index of its own set.
fn store(prepared: &mut Prepared, parent: &Breakable, mut pieces: Vec<Piece>) -> Result<u32> {
    if parent.has_support() {
        Piece::find_neighbours(&mut pieces);
    }
    if parent.depth() < parent.settings().prefab_depth {
        for piece in &mut pieces {
            let body = piece.breakable(parent);
            if body.is_within_limits() {
                let parts = pre_fracture(&body, None, body.seed() ^ body.shape().volume().to_bits())?;
                piece.set_tag(store(prepared, &body, parts)?);
            }
        }
    }
    prepared.sets.push(pieces);
    Ok(prepared.sets.len() as u32 - 1)
}

/// Breaks all of an object into pieces, which are densest round `point` if there is one.
fn pre_fracture(object: &Breakable, point: Option<DVec3>, seed: u64) -> Result<Vec<Piece>> {
    let mut recipe = object.recipe(None);
    (recipe.hit, recipe.seed) = (point, seed);
    let broken = match (object.settings().prefab_from, object.flat_pane()) {
        (Cutting::Slice, _) => object.solid().slice(&recipe)?,
        (_, None) => object.solid().voronoi(&recipe)?,
        (_, Some(pane)) => {
            let sites = match point {
                Some(point) => sites::crowded(pane.outline(), point.truncate(), recipe.pieces, seed)?,
                None if object.depth() > 0 => sites::even(pane.outline(), recipe.pieces, seed)?,
                // The sites are drawn on a unit square and stretched, so that flat panes of every size get the same
                // pattern.
                None => {
                    let pattern = sites::even(&Outline::rectangle(DVec2::ONE)?, recipe.pieces, seed)?;
                    pattern.iter().map(|site| site * pane.whole_size()).collect()
                }
            };
            return Ok(Piece::of_panes(object, pane.fracture(&sites)?));
        }
    };
    Ok(Piece::of_broken(object, broken))
}
