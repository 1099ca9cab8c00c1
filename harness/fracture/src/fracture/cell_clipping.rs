//! Clips a solid by the Voronoi cells of its sites, a batch of cells to a thread.

use std::borrow::Borrow;
use std::cmp::Reverse;

use glam::DVec3;

use super::components::Body;
use super::part_clipping::ClipBuffers;
use crate::brep::part::Part;
use crate::brep::shell::Shell;
use crate::error::FractureError;
use crate::math::bounds::Bounds;
use crate::math::plane::Plane;
use crate::solid::Solid;
use crate::threads::{self, span};
use crate::voronoi::cells_3d::{Cell, cells};

/// A shell with at most this many points is clipped by each cell directly. Trimming it first would cost more.
const FEW_POINTS: usize = 96;
/// The number of batches of cells that the threads share. It is fixed, so that the pieces do not depend on the threads.
const BATCHES: usize = 16;
/// The margin that a trimmed shell keeps round its cells, in tolerances. It leaves no trace of the trim in a piece.
const TRIM_MARGIN: f64 = 100.0;

impl Solid {
    /// Clips the solid by each site's cell, and returns the bodies in each cell.
    pub(super) fn cut_cells(&self, sites: &[DVec3], metric: DVec3) -> Result<Vec<Vec<Body>>, FractureError> {
        let mut jobs = self.jobs(sites, metric)?;
        span!("clipping");
        let mut batches = Vec::new();
        split_into_batches(&mut jobs, BATCHES, &mut batches);
        // The largest batches go first, so that no thread is still busy with one when the others have finished.
        batches.sort_by_cached_key(|jobs| Reverse(jobs.iter().map(|job| job.cell.volume()).sum::<f64>().to_bits()));
        threads::map(batches, |buffers: &mut ClipBuffers, jobs| {
            for part in &self.parts {
                let mut near: Vec<&mut CellJob> = jobs.iter_mut().filter(|job| job.may_meet(&part.bounds)).collect();
                PartClipper { part, gap: self.gap(), buffers }.clip_recursively(&part.shell, &mut near);
            }
            for job in jobs {
                buffers.triangulate(&mut job.fragments);
                job.bodies = self.bodies_of(std::mem::take(&mut job.fragments));
            }
        });
        let mut made = vec![Vec::new(); sites.len()];
        jobs.into_iter().for_each(|job| made[job.site] = job.bodies);
        Ok(made)
    }

    fn jobs(&self, sites: &[DVec3], metric: DVec3) -> Result<Vec<CellJob>, FractureError> {
        span!("cells");
        let bounds = self.bounds();
        let cells = cells(&bounds.grown(1e-3 * bounds.size().min_element()), sites, metric, true)?;
        let job = |(site, cell): (usize, Option<Cell>)| Some(CellJob::new(site, cell?, sites, metric));
        Ok(cells.into_iter().enumerate().filter_map(job).collect())
    }
}

struct CellJob {
    site: usize,
    cell: Cell,
    bounds: Bounds,
    bisectors: Vec<Plane>,
    fragments: Vec<Part>,
    bodies: Vec<Body>,
}

impl CellJob {
    fn new(site: usize, cell: Cell, sites: &[DVec3], metric: DVec3) -> Self {
        let bisector = |&other: &usize| {
            let offset = (sites[other] - sites[site]) * metric;
            let normal = (offset / offset.abs().max_element() * metric).normalize();
            Plane::through(sites[site].midpoint(sites[other]), normal)
        };
        let (bounds, bisectors) = (Bounds::of(cell.corners().iter().copied()), cell.neighbours().iter().map(bisector));
        Self { site, bounds, bisectors: bisectors.collect(), cell, fragments: Vec::new(), bodies: Vec::new() }
    }

    fn may_meet(&self, bounds: &Bounds) -> bool {
        self.bounds.overlaps(bounds) && self.bisectors.iter().all(|plane| plane.heights(bounds)[0] < 0.0)
    }
}

/// Splits the jobs at the median along the longest side of their box, as a BVH is split.
fn halves<T: Borrow<CellJob>>(jobs: &mut [T]) -> [&mut [T]; 2] {
    let centre = |job: &T| job.borrow().bounds.centre();
    let (axis, middle) = (Bounds::of(jobs.iter().map(centre)).size().max_position(), jobs.len() / 2);
    jobs.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    jobs.split_at_mut(middle).into()
}

fn split_into_batches<'a>(jobs: &'a mut [CellJob], most: usize, batches: &mut Vec<&'a mut [CellJob]>) {
    if jobs.len() <= most {
        batches.extend(jobs.chunks_mut(1));
    } else if most == 1 {
        batches.push(jobs);
    } else {
        halves(jobs).into_iter().for_each(|half| split_into_batches(half, most / 2, batches));
    }
}

/// Clips one part by many cells.
struct PartClipper<'a> {
    part: &'a Part,
    gap: f64,
    buffers: &'a mut ClipBuffers,
}

impl PartClipper<'_> {
    /// Clips a shell by each job's cell. It halves the cells recursively, and trims the shell to the box of each half.
    /// The work is then the triangles times the logarithm of the cells, not their product.
    fn clip_recursively(&mut self, shell: &Shell, jobs: &mut [&mut CellJob]) {
        let is_small = shell.has_at_most(FEW_POINTS);
        if jobs.len() <= 3 || is_small {
            let has_inner_cell = jobs.iter().any(|job| job.cell.faces().next().is_some());
            let walls = if is_small && has_inner_cell && jobs.len() > 1 { shell.planes() } else { Vec::new() };
            return jobs.iter_mut().for_each(|job| self.cut_cell(shell, &walls, job));
        }
        let reach = Bounds::of(jobs.iter().flat_map(|job| [job.bounds.min, job.bounds.max]));
        let (reach, whole) = (reach.grown(TRIM_MARGIN * self.part.tolerance), shell.bounds());
        let walls = DVec3::AXES.into_iter().flat_map(|axis| {
            [(Plane::through(reach.max, axis), whole.max), (Plane::through(reach.min, -axis), whole.min)]
        });
        // A wall that cuts off under a tenth of the box is not worth a pass over the shell.
        let is_worthwhile =
            |(wall, corner): &(Plane, DVec3)| wall.height(*corner) > 0.1 * wall.normal.dot(whole.size()).abs();
        self.buffers.clipper.set_tolerance(self.part.tolerance);
        let trimmed = self.buffers.clipper.behind_all(shell, walls.filter(is_worthwhile).map(|(wall, _)| wall));
        halves(jobs).into_iter().for_each(|half| self.clip_recursively(trimmed.as_ref().unwrap_or(shell), half));
    }

    /// Clips a shell by one cell. `walls` is empty, or holds the planes of all the shell's faces: a cell that lies
    /// behind them all is a fragment as it stands.
    fn cut_cell(&mut self, shell: &Shell, walls: &[Plane], job: &mut CellJob) {
        let (Self { part, gap, buffers }, CellJob { cell, bisectors, fragments, .. }) = (self, job);
        let is_clear_of = |wall: &Plane| cell.corners().iter().all(|&corner| wall.height(corner) < -part.tolerance);
        if !walls.is_empty() && cell.faces().next().is_some() && walls.iter().all(is_clear_of) {
            let inside = Shell::of_caps(cell.corners().into(), cell.faces(), part.tolerance);
            part.add_fragments(
                inside,
                part.samples.iter().filter_map(|sample| sample.inside(bisectors, *gap)),
                fragments,
            );
        } else {
            buffers.add_behind(part, shell, bisectors, *gap, fragments);
        }
    }
}
