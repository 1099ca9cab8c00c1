//! 2D Voronoi cells, each made by clipping the outline with the bisectors of its site.
//!
//! No triangulation is built, so sites on one circle or one line are not special cases.

use glam::DVec2;

use crate::error::{FractureError, check_point, check_site_count};
use crate::math::portable::Powers;
use crate::polygon::outline::Outline;

/// The distance within which corners are welded, as a share of the outline's diameter. Sites on one circle send many
/// bisectors through one point, and rounding would leave a cluster there.
const WELD: f64 = 1e-13;

/// Returns the part of `outline` nearest to each site, in the order of `sites`. The cells tile the outline.
///
/// A cell is `None` if it has no area: its site repeats an earlier one, or lies so far outside that
/// other sites are nearer everywhere.
pub fn voronoi_cells(outline: &Outline, sites: &[DVec2]) -> Result<Vec<Option<Outline>>, FractureError> {
    check_site_count(sites.len())?;
    sites.iter().copied().try_for_each(check_point)?;

    // Walking outwards along the longer axis meets near sites early, and says when to stop.
    let axis = usize::from(!outline.is_wide());
    let mut order: Vec<usize> = (0..sites.len()).collect();
    // Adding zero turns -0.0 into 0.0, so that equal sites sort together.
    let key = |index: usize, axis: usize| sites[index][axis] + 0.0;
    order.sort_by(|&a, &b| {
        let on = |axis| key(a, axis).total_cmp(&key(b, axis));
        on(axis).then_with(|| on(1 - axis))
    });
    order.dedup_by_key(|index| sites[*index]);
    let sorted: Vec<DVec2> = order.iter().map(|&index| sites[index]).collect();

    let weld_distance = WELD * outline.diameter();
    let (along, window) = (DVec2::AXES[axis], sorted.len().isqrt());
    let mut cell = CellPolygon::default();
    let mut cells = vec![None; sites.len()];
    for (rank, &site) in sorted.iter().enumerate() {
        cell.start(outline, site);
        let first = nearest_by_quadrant(&sorted, rank, window);
        first.iter().filter(|&&other| other != rank).for_each(|&other| cell.clip(sorted[other] - site));
        // Clips by one site, and returns whether a site farther along the axis could still cut the cell.
        let mut visit = |other: usize| {
            let offset = sorted[other] - site;
            if offset.length_squared() < cell.reach_squared && !first.contains(&other) {
                cell.clip(offset);
            }
            offset.dot(along).squared() < cell.reach_squared
        };
        let (mut below, mut above) = ((0..rank).rev(), rank + 1..sorted.len());
        while below.next().is_some_and(&mut visit) | above.next().is_some_and(&mut visit) {}
        cells[order[rank]] = cell.finish(site, weld_distance);
    }
    Ok(cells)
}

/// Returns the nearest site in each quadrant round the site at `rank`, among those within `window` places of it. An
/// empty quadrant gets `rank`. Clipping by these first makes the cell small at once, and most other sites then miss it.
fn nearest_by_quadrant(sorted: &[DVec2], rank: usize, window: usize) -> [usize; 4] {
    let mut nearest = [(f64::INFINITY, rank); 4];
    for other in (rank.saturating_sub(window)..rank).chain(rank + 1..sorted.len().min(rank + 1 + window)) {
        let offset = sorted[other] - sorted[rank];
        let best = &mut nearest[usize::from(offset.x < 0.0) + 2 * usize::from(offset.y < 0.0)];
        if offset.length_squared() < best.0 {
            *best = (offset.length_squared(), other);
        }
    }
    nearest.map(|(_, other)| other)
}

/// A cell that is being clipped, relative to its site. Its buffers serve every cell of a break.
#[derive(Default)]
struct CellPolygon {
    corners: Vec<DVec2>,
    spare: Vec<DVec2>,
    /// The square of twice the farthest corner's distance. A site beyond that cannot cut the cell.
    reach_squared: f64,
}

impl CellPolygon {
    fn start(&mut self, outline: &Outline, site: DVec2) {
        self.corners.clear();
        self.corners.extend(outline.corners().iter().map(|&corner| corner - site));
        self.update_reach();
    }

    fn update_reach(&mut self) {
        let squares = self.corners.iter().map(|corner| corner.length_squared());
        self.reach_squared = 4.0 * squares.fold(0.0, f64::max);
    }

    /// Keeps what is nearer to the site than to another site at `offset`.
    fn clip(&mut self, offset: DVec2) {
        let distance_squared = offset.length_squared();
        if distance_squared >= self.reach_squared {
            return;
        }
        // Sites a few ulps apart at the origin would underflow every product below.
        let direction = if distance_squared < 1e-200 { offset / offset.abs().max_element() } else { offset };
        let limit = offset.dot(direction) / 2.0;
        let excess = |corner: DVec2| corner.dot(direction) - limit;
        if self.corners.iter().all(|&corner| excess(corner) <= 0.0) {
            return;
        }

        self.spare.clear();
        let mut from = self.corners[self.corners.len() - 1];
        for &to in &self.corners {
            let (before, after) = (excess(from), excess(to));
            if (before > 0.0) != (after > 0.0) {
                self.spare.push(from + (to - from) * (before / (before - after)));
            }
            if after <= 0.0 {
                self.spare.push(to);
            }
            from = to;
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
        self.update_reach();
    }

    fn finish(&self, site: DVec2, weld_distance: f64) -> Option<Outline> {
        let same = |a: DVec2, b: DVec2| a.distance_squared(b) <= weld_distance * weld_distance;
        let mut corners: Vec<DVec2> = self.corners.iter().map(|&corner| corner + site).collect();
        corners.dedup_by(|a, b| same(*a, *b));
        while corners.len() > 1 && same(corners[0], corners[corners.len() - 1]) {
            corners.pop();
        }
        Outline::enclosing(corners)
    }
}
