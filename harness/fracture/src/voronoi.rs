//! Voronoi fracture: breaks a solid into the cells of its sites.

use glam::DVec3;

use crate::assembly::{Body, Joining};
use crate::bounds::Bounds;
use crate::breaking::{Loose, Workshop};
use crate::error::FractureError;
use crate::part::Part;
use crate::patterns::draw_sites;
use crate::plane::Plane;
use crate::recipe::{Axes, Broken, Pattern, Recipe};
use crate::shell::Shell;
use crate::solid::Solid;
use crate::space::{Cell, cells};

/// How often the sites of cells that miss the solid are drawn again. A new site can take all that an
/// authored one outside the solid had, so it may take a few rounds.
pub(crate) const DRAWS: u32 = 16;
/// With the caller's own sites, only an island below this share of a mean piece leaves its cell.
const SPECK_SHARE: f64 = 1e-7;
/// A shell with no more points than this goes straight to each cell: trimming it first would cost more.
const FEW_POINTS: usize = 96;
/// A trimmed shell reaches this many tolerances beyond its cells, so that no trace of the trim is left.
const TRIM_MARGIN: f64 = 100.0;

impl Solid {
    /// Breaks it into Voronoi cells, whose sites follow the recipe.
    #[doc(alias("shatter", "prefracture"))]
    pub fn voronoi(&self, recipe: &Recipe) -> Result<Broken, FractureError> {
        let metric = recipe.metric(&self.skin.bounds);
        self.break_by(recipe, |solid, strike, random| {
            let mut sites = draw_sites(solid, recipe, strike, metric, random);
            for _ in 0..DRAWS {
                let made = solid.cut_cells(&sites, metric)?;
                let is_missed = |site: &usize| made[*site].iter().all(|body| body.is_island);
                let missed: Vec<usize> = (0..sites.len()).filter(is_missed).collect();
                if missed.is_empty() {
                    return Ok(loose(made));
                }
                let again = Recipe { pieces: missed.len(), pattern: Pattern::Even, ..recipe.clone() };
                for (site, drawn) in missed.into_iter().zip(draw_sites(solid, &again, strike, metric, random)) {
                    sites[site] = drawn;
                }
            }
            Err(FractureError::TooFine(sites.len()))
        })
    }

    /// Breaks it into the cells of these sites, in their order. A cell that misses it makes no piece.
    pub fn voronoi_at(&self, sites: &[DVec3], axes: Axes) -> Result<Broken, FractureError> {
        let (bodies, count) = loose(self.cut_cells(sites, axes.mask())?);
        let crumb_volume = SPECK_SHARE * self.volume() / sites.len() as f64;
        let joining = Joining { gap: self.gap(), crumb_volume, most_pieces: usize::MAX };
        self.gather((joining.apply(bodies), count), Vec::new())
    }

    /// The bodies in each site's cell.
    fn cut_cells(&self, sites: &[DVec3], metric: DVec3) -> Result<Vec<Vec<Body>>, FractureError> {
        let bounds = self.bounds();
        let cells = cells(&bounds.grown(1e-3 * bounds.size().min_element()), sites, metric, true)?;
        let job = |(site, cell): (usize, Option<Cell>)| {
            cell.map(|cell| Job { site, bounds: Bounds::of(cell.corners().iter().copied()), cell })
        };
        let jobs: Vec<Job> = cells.into_iter().enumerate().filter_map(job).collect();

        let made = vec![Vec::new(); sites.len()];
        let mut cutter = Cutter { sites, metric, tolerance: 0.0, workshop: Workshop::default(), made };
        for part in &self.parts {
            cutter.tolerance = part.tolerance;
            cutter.workshop.knife.set_tolerance(part.tolerance);
            let reach = part.shell.bounds();
            cutter
                .share_out(&part.shell, &mut jobs.iter().filter(|job| job.bounds.overlaps(&reach)).collect::<Vec<_>>());
        }
        Ok(cutter.made.into_iter().map(|fragments| self.bodies_of(fragments)).collect())
    }
}

fn loose(cells: Vec<Vec<Body>>) -> Loose {
    let count = cells.iter().filter(|bodies| !bodies.is_empty()).count();
    (cells.into_iter().flatten().collect(), count)
}

struct Job {
    site: usize,
    cell: Cell,
    bounds: Bounds,
}

struct Cutter<'a> {
    sites: &'a [DVec3],
    metric: DVec3,
    tolerance: f64,
    workshop: Workshop,
    /// By the site.
    made: Vec<Vec<Part>>,
}

impl Cutter<'_> {
    /// Halves the cells again and again, and hands each half only the part of the shell that is near
    /// it. The work is then the triangles times the logarithm of the cells, not their product.
    fn share_out(&mut self, shell: &Shell, jobs: &mut [&Job]) {
        if jobs.len() <= 3 || shell.points.len() <= FEW_POINTS {
            let walls = if shell.points.len() <= FEW_POINTS { shell.planes() } else { Vec::new() };
            return jobs.iter().for_each(|job| self.cut_cell(shell, &walls, job));
        }
        let axis = Bounds::of(jobs.iter().map(|job| job.bounds.centre())).size().max_position();
        let middle = jobs.len() / 2;
        jobs.select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let whole = shell.bounds();
        for half in <[_; 2]>::from(jobs.split_at_mut(middle)) {
            let reach = Bounds::of(half.iter().flat_map(|job| [job.bounds.min, job.bounds.max]));
            let reach = reach.grown(TRIM_MARGIN * self.tolerance);
            let walls = DVec3::AXES.into_iter().flat_map(|axis| {
                [(Plane::through(reach.max, axis), whole.max), (Plane::through(reach.min, -axis), whole.min)]
            });
            // A wall that takes only a shaving off is not worth a pass over the shell.
            let is_worthwhile =
                |(wall, corner): &(Plane, DVec3)| wall.height(*corner) > 0.1 * wall.normal.dot(whole.size()).abs();
            match self.workshop.knife.behind_all(shell, walls.filter(is_worthwhile).map(|(wall, _)| wall)) {
                Some(trimmed) => self.share_out(&trimmed, half),
                None => self.share_out(shell, half),
            }
        }
    }

    /// A cell that lies behind `walls`, the planes of all the shell's faces, is a piece as it stands.
    fn cut_cell(&mut self, shell: &Shell, walls: &[Plane], job: &Job) {
        let site = self.sites[job.site];
        let bisector = |&other: &usize| {
            let offset = (self.sites[other] - site) * self.metric;
            let normal = (offset / offset.abs().max_element() * self.metric).normalize();
            Plane::through(site.midpoint(self.sites[other]), normal)
        };
        let is_clear_of = |wall: &Plane| job.cell.corners().iter().all(|&corner| wall.height(corner) < -self.tolerance);
        let inside = if !walls.is_empty() && job.cell.faces().next().is_some() && walls.iter().all(is_clear_of) {
            Some(Shell::of_caps(job.cell.corners().into(), job.cell.faces(), self.tolerance))
        } else {
            self.workshop.knife.behind_all(shell, job.cell.neighbours().iter().map(bisector))
        };
        let parts = self.workshop.parts_of(inside.unwrap_or_else(|| shell.clone()), self.tolerance);
        self.made[job.site].extend(parts);
    }
}
