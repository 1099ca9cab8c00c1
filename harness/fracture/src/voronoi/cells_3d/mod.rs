//! 3D Voronoi cells, each made by clipping a box with the bisectors of its site, as in Voro++ (Rycroft 2009).

mod polytope;

use glam::DVec3;

use crate::error::{FractureError, check_length, check_position, check_site_count};
use crate::math::bounds::Bounds;
use crate::polygon::area_vector;
use crate::spatial::kd_tree::{KdNode, KdTree, Site};
use crate::threads;
use polytope::{FIRST_WALL, Polytope};

/// The depth below which a bisector only touches a cell and does not cut it, as a share of the box's diagonal.
const TOUCH: f64 = 1e-13;
/// The approximate number of nearest sites that clip a cell first, in order. They leave it nearly finished, so few cuts
/// are wasted on corners that go later.
const NEAREST: usize = 20;
/// A site is tried without first testing the cell's corners if its squared distance is below this share of
/// `reach_squared`. It must also be among the nearest sites, since a long, thin cell has thousands within its reach.
const SURELY_NEAR: f64 = 1.0 / 16.0;
/// A site is always tried if its squared distance is below this share of `reach_squared`, since rounding would spoil
/// the corners' test.
const TOO_NEAR: f64 = 1e-6;
/// The most batches of sites that the threads share.
const BATCHES: usize = 16;
/// The fewest sites in a full batch.
const LEAST_BATCH: usize = 3;

/// The convex part of a box that is nearest to one site.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    corners: Vec<DVec3>,
    neighbours: Vec<usize>,
    volume: f64,
    /// For each face, its number of corners and then their indices, counter-clockwise. Empty unless `with_inner_faces`
    /// kept them.
    faces: Vec<u32>,
}

impl Cell {
    /// Returns the cell's corners. One where more than three faces meet is listed more than once.
    pub fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    /// Returns the sites whose cells share a face with this cell, nearest first.
    pub fn neighbours(&self) -> &[usize] {
        &self.neighbours
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = self.faces.as_slice();
        std::iter::from_fn(move || {
            let count = *rest.split_off_first()?;
            rest.split_off(..count as usize)
        })
    }

    /// Returns the cell's volume.
    pub fn volume(&self) -> f64 {
        self.volume
    }
}

/// Returns the part of `bounds` nearest to each site, in the order of `sites`. The cells fill the box.
///
/// A cell is `None` if it has no volume: its site repeats an earlier one, or lies so far outside that
/// other sites are nearer everywhere.
pub fn voronoi_cells_3d(bounds: &Bounds, sites: &[DVec3]) -> Result<Vec<Option<Cell>>, FractureError> {
    bounds.size().to_array().into_iter().try_for_each(check_length)?;
    check_position(bounds.centre())?;
    cells(bounds, sites, DVec3::ONE, false)
}

/// Returns each site's cell, where distances are measured after multiplying by `metric`. Cells are long on an axis
/// whose factor is small, and run straight through on one whose factor is zero. `with_inner_faces` keeps the faces of
/// the cells that reach no wall.
pub(crate) fn cells(
    bounds: &Bounds,
    sites: &[DVec3],
    metric: DVec3,
    with_inner_faces: bool,
) -> Result<Vec<Option<Cell>>, FractureError> {
    check_site_count(sites.len())?;
    sites.iter().copied().try_for_each(check_position)?;

    // Adding zero turns -0.0 into 0.0, so that equal sites sort together.
    let mut distinct: Vec<Site> =
        sites.iter().zip(0..).map(|(&at, index)| Site { at: at * metric + 0.0, index }).collect();
    distinct.sort_unstable_by_key(|site| (site.at.to_array().map(f64::to_bits), site.index));
    distinct.dedup_by_key(|site| site.at);
    let tree = KdTree::new(distinct);

    let batches = tree.sites.chunks(tree.sites.len().div_ceil(BATCHES).max(LEAST_BATCH));
    let made = threads::map(batches, |builder: &mut CellBuilder, batch| {
        (builder.metric, builder.touch, builder.near_squared) = (metric, TOUCH * bounds.diagonal(), 0.0);
        let cell = |site: &Site| {
            let at = sites[site.index as usize];
            builder.polytope.start(bounds, at);
            builder.clip_by_all(&tree, site);
            builder.finish(at, sites, with_inner_faces)
        };
        batch.iter().map(cell).collect::<Vec<_>>()
    });
    let mut cells = vec![None; sites.len()];
    tree.sites.iter().zip(made.into_iter().flatten()).for_each(|(site, cell)| cells[site.index as usize] = cell);
    Ok(cells)
}

#[derive(Default)]
struct CellBuilder {
    polytope: Polytope,
    metric: DVec3,
    touch: f64,
    /// The square of twice the farthest corner's distance. A site beyond that cannot cut the cell.
    reach_squared: f64,
    /// The sites near the current site, with their squared distances.
    nearest: Vec<(f64, Site)>,
    /// The squared distance within which sites clip first. It carries over to the next site, which is near this one.
    near_squared: f64,
    neighbours: Vec<(f64, usize)>,
    faces: Vec<u32>,
}

impl CellBuilder {
    fn clip_by_all(&mut self, tree: &KdTree, own: &Site) {
        let near_squared = self.gather_nearest(tree, own);
        for index in 0..self.nearest.len() {
            let other = self.nearest[index].1;
            self.clip(other.at - own.at, other.index);
        }
        self.update_reach();

        let may_cut = |builder: &Self, node: &KdNode, distance_squared: f64| {
            // A site cuts a corner off only if it is nearer to that corner than the cell's own site is.
            let is_exposed = |corner: &DVec3| {
                let corner = *corner * builder.metric;
                node.distance_squared(own.at + corner) < corner.length_squared()
            };
            distance_squared < builder.reach_squared
                && (distance_squared
                    < near_squared.min(SURELY_NEAR * builder.reach_squared).max(TOO_NEAR * builder.reach_squared)
                    || builder.polytope.corners.iter().any(is_exposed))
        };
        tree.search(own.at, self, may_cut, |builder, sites| {
            for other in sites {
                let distance_squared = other.at.distance_squared(own.at);
                let is_new = distance_squared >= near_squared && other.index != own.index;
                if is_new && distance_squared < builder.reach_squared && builder.clip(other.at - own.at, other.index) {
                    builder.update_reach();
                }
            }
        });
    }

    /// Lists in `nearest`, by distance, every site within a radius that holds about [`NEAREST`] sites. Returns the
    /// radius squared.
    fn gather_nearest(&mut self, tree: &KdTree, own: &Site) -> f64 {
        let mut limit = if self.near_squared > 0.0 { self.near_squared } else { f64::INFINITY };
        self.nearest.clear();
        let mut state = (&mut self.nearest, &mut limit);
        tree.search(
            own.at,
            &mut state,
            |(_, limit), _, distance_squared| distance_squared < **limit,
            |(nearest, limit), sites| {
                let measured = sites.iter().map(|other| (other.at.distance_squared(own.at), *other));
                nearest.extend(measured.filter(|(distance, other)| distance < limit && other.index != own.index));
                if nearest.len() > 2 * NEAREST {
                    **limit = nearest.select_nth_unstable_by(NEAREST, |a, b| a.0.total_cmp(&b.0)).1.0;
                    nearest.retain(|(distance, _)| distance < limit);
                }
            },
        );
        self.nearest.sort_unstable_by_key(|(distance, _)| distance.to_bits());
        let growth = (NEAREST + 4) as f64 / (self.nearest.len() + 4) as f64;
        self.near_squared = self.nearest.get(NEAREST).map_or(limit * growth.sqrt(), |(distance, _)| *distance);
        limit
    }

    fn clip(&mut self, offset: DVec3, site: u32) -> bool {
        // Sites a few ulps apart at the origin would underflow every product below.
        let direction = if offset.length_squared() < 1e-200 { offset / offset.abs().max_element() } else { offset };
        let normal = direction * self.metric;
        self.polytope.clip(normal, offset.dot(direction) / 2.0, self.touch * normal.abs().element_sum(), site)
    }

    fn update_reach(&mut self) {
        let squares = self.polytope.corners.iter().map(|&corner| (corner * self.metric).length_squared());
        self.reach_squared = 4.0 * squares.fold(0.0, |most, square| if square > most { square } else { most });
    }

    fn finish(&mut self, site: DVec3, sites: &[DVec3], with_inner_faces: bool) -> Option<Cell> {
        let mut six_volumes = 0.0;
        let mut keeps_faces = with_inner_faces;
        self.faces.clear();
        self.neighbours.clear();
        self.polytope.each_face(|face, ring, corners| {
            six_volumes += area_vector(corners, ring).dot(corners[ring[0] as usize] - corners[0]);
            keeps_faces &= face < FIRST_WALL;
            if keeps_faces {
                self.faces.push(ring.len() as u32);
                self.faces.extend_from_slice(ring);
            }
            if face < FIRST_WALL {
                self.neighbours.push((((sites[face as usize] - site) * self.metric).length_squared(), face as usize));
            }
        });
        self.neighbours.sort_unstable_by_key(|&(distance, index)| (distance.to_bits(), index));
        self.neighbours.dedup();
        (six_volumes > 0.0).then(|| Cell {
            corners: self.polytope.corners.iter().map(|&corner| corner + site).collect(),
            neighbours: self.neighbours.iter().map(|neighbour| neighbour.1).collect(),
            volume: six_volumes / 6.0,
            faces: if keeps_faces { self.faces.clone() } else { Vec::new() },
        })
    }
}
