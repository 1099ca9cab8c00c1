//! What an engine asks of the geometry in the frame of a hit, timed by stage.

use std::hint::black_box;
use std::time::Instant;

use shatterbench_fracture::{DVec3, FractureError, InsideUvs, Pattern, Recipe, Solid, Threads};

const PIECES: usize = 15;
/// The timed stages: the break itself, and then the making of each piece's hulls, surfaces and mass properties.
pub(crate) const STAGES: [&str; 2] = ["break", "bodies"];

pub(crate) struct Cost {
    pub stages_ms: [f64; 2],
    pub pieces: usize,
    pub hulls: usize,
    /// The number of corners of all the hulls together.
    pub corners: usize,
}

/// Returns a recipe with the hit where `run --mesh` shoots: at the facing triangle that is nearest to the line through
/// the centroid.
pub(crate) fn recipe(solid: &Solid, seed: u64) -> Recipe {
    let (centroid, facing) = (solid.centroid(), DVec3::new(0.0, 0.1, 1.0).normalize());
    let is_facing = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(facing) > 0.3;
    let middles = solid.triangles().filter(is_facing).map(|corners| corners.iter().sum::<DVec3>() / 3.0);
    let off_line = |point: &DVec3| (point - centroid).reject_from_normalized(facing).length_squared();
    let mut recipe = Recipe::new(PIECES, seed);
    (recipe.hit, recipe.pattern) = (middles.min_by(|a, b| off_line(a).total_cmp(&off_line(b))), Pattern::Chunks);
    recipe
}

pub(crate) fn cost(solid: &Solid, recipe: &Recipe, slices: bool) -> Result<Cost, FractureError> {
    let (broken, break_ms) = timed(|| if slices { solid.slice(recipe) } else { solid.voronoi(recipe) });
    let pieces = broken?.pieces;
    let make = |piece: &Solid| {
        let surfaces = piece.surfaces_beside_meshlets(InsideUvs::default());
        (piece.collider_hulls(), surfaces, piece.volume(), piece.centroid(), piece.inertia())
    };
    let (made, bodies_ms) = timed(|| Threads::map(pieces.iter().collect(), make));
    let hulls = || made.iter().flat_map(|(hulls, ..)| hulls);
    let corners = hulls().map(|hull| hull.points.len()).sum();
    Ok(Cost { stages_ms: [break_ms, bodies_ms], pieces: pieces.len(), hulls: hulls().count(), corners })
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let made = black_box(work());
    (made, start.elapsed().as_secs_f64() * 1e3)
}
