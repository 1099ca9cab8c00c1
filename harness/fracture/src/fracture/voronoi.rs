//! Voronoi fracture: breaks a solid into the cells of its sites.

use glam::DVec3;

use super::components::{Body, IslandMerging};
use super::{Broken, LooseBodies};
use crate::error::FractureError;
use crate::recipe::{Axes, Pattern, Recipe};
use crate::sites::in_solid::draw_sites;
use crate::solid::Solid;
use crate::threads::span;

/// The most rounds in which the sites of cells that miss the solid are drawn again. A new site can take the whole cell
/// of an authored site outside the solid, so one round may not be enough.
pub(crate) const MAX_DRAWS: u32 = 16;
/// The largest volume of a speck, as a share of the mean piece's. When the caller gives the sites, an island joins a
/// neighbour only if it is a speck.
const SPECK_SHARE: f64 = 1e-7;

impl Solid {
    /// Breaks the solid into Voronoi cells, whose sites follow the recipe.
    #[doc(alias("shatter", "prefracture"))]
    pub fn voronoi(&self, recipe: &Recipe) -> Result<Broken, FractureError> {
        let metric = recipe.metric(&self.original.bounds);
        self.break_by(recipe, |solid, impact, random| {
            let mut sites = draw_sites(solid, recipe, impact, metric, random);
            for _ in 0..MAX_DRAWS {
                let made = solid.cut_cells(&sites, metric)?;
                let is_missed = |site: &usize| made[*site].iter().all(|body| body.is_island);
                let missed: Vec<usize> = (0..sites.len()).filter(is_missed).collect();
                if missed.is_empty() {
                    return Ok(loose(made));
                }
                let again = Recipe { pieces: missed.len(), pattern: Pattern::Even, ..recipe.clone() };
                for (site, drawn) in missed.into_iter().zip(draw_sites(solid, &again, impact, metric, random)) {
                    sites[site] = drawn;
                }
            }
            Err(FractureError::TooFine(sites.len()))
        })
    }

    /// Breaks the solid into the cells of these sites, in their order. A cell that misses the solid makes no piece.
    pub fn voronoi_at(&self, sites: &[DVec3], axes: Axes) -> Result<Broken, FractureError> {
        let (bodies, count) = loose(self.cut_cells(sites, axes.mask())?);
        span!("clipping");
        let crumb_volume = SPECK_SHARE * self.volume() / sites.len() as f64;
        let merging = IslandMerging { gap: self.gap(), crumb_volume, most_pieces: usize::MAX };
        self.gather((merging.apply(bodies), count), Vec::new())
    }
}

fn loose(cells: Vec<Vec<Body>>) -> LooseBodies {
    let count = cells.iter().filter(|bodies| !bodies.is_empty()).count();
    (cells.into_iter().flatten().collect(), count)
}
