//! The breaks that a sweep tries.

use std::fmt;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_fracture::{Broken, DVec3, FractureError, Pattern, Recipe, Solid};

const PIECE_COUNTS: [usize; 5] = [2, 3, 15, 50, 200];
// The lengths of these three lists share no factor, so 66 seeds try every combination.
const PATTERNS: [Pattern; 6] =
    [Pattern::Crowded, Pattern::Even, Pattern::Radial, Pattern::Disc, Pattern::Chunks, Pattern::Splinters(None)];
const AXES: [&str; 11] = ["xyz", "xy", "xyz", "x", "xyz", "yz", "xyz", "y", "xyz", "xz", "z"];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Method {
    Voronoi,
    Slice,
}

impl Method {
    pub(crate) const ALL: [Self; 2] = [Self::Voronoi, Self::Slice];

    pub(super) fn apply(self, solid: &Solid, recipe: &Recipe) -> Result<Broken, FractureError> {
        match self {
            Self::Voronoi => solid.voronoi(recipe),
            Self::Slice => solid.slice(recipe),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Voronoi => "voronoi",
            Self::Slice => "slice",
        })
    }
}

/// Returns a recipe for each count of pieces, without a hit and with one.
pub(super) fn recipes(solid: &Solid, seed: u64) -> Vec<Recipe> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut recipes = Vec::new();
    for (step, pieces) in PIECE_COUNTS.into_iter().enumerate() {
        let turn = seed as usize % (PATTERNS.len() * AXES.len()) * PIECE_COUNTS.len() + step;
        for hit in [None, Some(point_on(solid, &mut random))] {
            let mut recipe = Recipe::new(pieces, seed);
            recipe.hit = hit;
            recipe.pattern = PATTERNS[turn % PATTERNS.len()].clone();
            recipe.axes = AXES[turn % AXES.len()].parse().expect("the listed axes are valid");
            recipes.push(recipe);
        }
    }
    recipes
}

/// Returns a random point of the surface. Half are on a vertex or an edge, where the surface has no single normal.
fn point_on(solid: &Solid, random: &mut Pcg64Mcg) -> DVec3 {
    let triangle = random.random_range(0..solid.triangle_count());
    let [a, b, c] = solid.triangles().nth(triangle).expect("it has as many triangles as it counts");
    match random.random_range(0..4) {
        0 => a,
        1 => a.midpoint(b),
        _ => a.lerp(b, random.random()).lerp(c, random.random()),
    }
}
