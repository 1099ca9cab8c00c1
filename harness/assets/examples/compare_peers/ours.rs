//! Our side of each comparison.

use std::hint::black_box;
use std::time::Instant;

use shatterbench_fracture::{Bounds, DVec3, Recipe, Solid, voronoi_cells_3d};

use crate::Result;
use crate::rounds::{Batch, Contender};

pub(crate) const UNIT_CUBE: Bounds = Bounds { min: DVec3::ZERO, max: DVec3::ONE };

/// A contender that calls a function with each seed. The function returns how many pieces it made, and freeing them is
/// timed too.
struct Ours<F>(F);

impl<F: FnMut(u64) -> Result<usize>> Contender for Ours<F> {
    fn time(&mut self, calls: u64) -> Result<Batch> {
        let start = Instant::now();
        let pieces = (1..=calls).map(&mut self.0).sum::<Result<usize>>()?;
        Ok(Batch { seconds: start.elapsed().as_secs_f64(), pieces })
    }
}

pub(crate) fn cells(sites: &[DVec3]) -> Box<dyn Contender + '_> {
    Box::new(Ours(move |_| Ok(black_box(voronoi_cells_3d(&UNIT_CUBE, black_box(sites))?).len())))
}

#[derive(Clone, Copy)]
pub(crate) enum Method {
    Voronoi,
    Slice,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Voronoi => "voronoi",
            Self::Slice => "slice",
        }
    }

    /// Returns a contender that times the whole fracture, from drawing the sites or planes to every piece's surfaces.
    pub(crate) fn fracture(self, solid: &Solid, pieces: usize) -> Box<dyn Contender + '_> {
        Box::new(Ours(move |seed| {
            let recipe = Recipe::new(pieces, seed);
            let broken = match self {
                Self::Voronoi => solid.voronoi(&recipe)?,
                Self::Slice => solid.slice(&recipe)?,
            };
            Ok(black_box(broken.pieces.iter().map(Solid::surfaces).collect::<Vec<_>>()).len())
        }))
    }
}
