//! Breaks a pane by any pattern, without leaving two dimensions.

use glam::DVec2;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::Pane;
use crate::error::FractureError;
use crate::fracture::voronoi::MAX_DRAWS;
use crate::polygon::outline::Outline;
use crate::recipe::{Axes, Pattern, Recipe};
use crate::sites;
use crate::sites::impact::Impact;
use crate::sites::in_solid::draw_sites;
use crate::voronoi::cells_2d::voronoi_cells;

impl Pane {
    /// Breaks the whole pane straight through, into Voronoi cells whose sites follow the recipe. The recipe's `axes`
    /// and `radius` are ignored.
    pub fn voronoi(&self, recipe: &Recipe) -> Result<Vec<Pane>, FractureError> {
        let recipe = &Recipe { axes: Axes::XY, radius: None, ..recipe.clone() };
        recipe.check()?;
        if let (Pattern::Crowded, Some(hit)) = (&recipe.pattern, recipe.hit) {
            return self.fracture(&sites::crowded(self.outline(), hit.truncate(), recipe.pieces, recipe.seed)?);
        }

        let solid = self.solid();
        let (metric, impact) =
            (recipe.metric(&solid.bounds()), recipe.hit.map(|hit| Impact::on(&solid, hit, recipe.axes)));
        let mut random = Pcg64Mcg::seed_from_u64(recipe.seed);
        // The outline and the sites are scaled by the metric, and the cells are scaled back afterwards.
        let mut draw = |recipe: &Recipe| -> Vec<DVec2> {
            draw_sites(&solid, recipe, impact, metric, &mut random)
                .iter()
                .map(|site| (site * metric).truncate())
                .collect()
        };
        let mut sites = draw(recipe);
        let too_fine = FractureError::TooFine(sites.len());
        let squeezed = stretched(self.outline(), metric.truncate()).ok_or(too_fine.clone())?;
        for _ in 0..MAX_DRAWS {
            let cells = voronoi_cells(&squeezed, &sites)?;
            let cells: Vec<Option<Outline>> =
                cells.iter().map(|cell| stretched(cell.as_ref()?, metric.truncate().recip())).collect();
            let missed: Vec<usize> = (0..cells.len()).filter(|site| cells[*site].is_none()).collect();
            if missed.is_empty() {
                return Ok(cells.into_iter().flatten().map(|cell| self.with_outline(cell)).collect());
            }
            let again = Recipe { pieces: missed.len(), pattern: Pattern::Even, ..recipe.clone() };
            missed.into_iter().zip(draw(&again)).for_each(|(site, drawn)| sites[site] = drawn);
        }
        Err(too_fine)
    }
}

fn stretched(outline: &Outline, factors: DVec2) -> Option<Outline> {
    Outline::enclosing(outline.corners().iter().map(|corner| corner * factors).collect())
}
