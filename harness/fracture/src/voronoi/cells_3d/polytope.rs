//! A convex polytope as a half-edge mesh, clipped by one plane after another.
//!
//! Three edges meet at every corner. Where more bisectors pass through one point there are several
//! corners in one place, so sites on a sphere or a grid are not special cases.

use glam::DVec3;

use crate::math::bounds::Bounds;

/// The first face number of the box's six walls. Lower face numbers are the indices of sites.
pub(super) const FIRST_WALL: u32 = u32::MAX - 5;

/// An edge as it leaves a corner: four times the corner's index, plus the edge's slot there, from 0 to 2.
type HalfEdge = u32;

#[derive(Clone, Copy)]
struct Links {
    /// The corner's three edges, as they leave the corners at their other ends.
    twins: [HalfEdge; 3],
    /// The face that each edge runs counter-clockwise round.
    faces: [u32; 3],
}

#[derive(Default)]
pub(super) struct Polytope {
    /// The corners, relative to the site.
    pub corners: Vec<DVec3>,
    links: Vec<Links>,
    heights: Vec<f64>,
    lost: Vec<u32>,
    /// The edges from a lost corner to a kept one.
    severed: Vec<HalfEdge>,
}

/// Returns the next edge round a face, given the twin of the edge that arrived at this corner.
fn next_in_face(twin: HalfEdge) -> HalfEdge {
    if twin & 3 == 0 { twin + 2 } else { twin - 1 }
}

impl Polytope {
    pub(super) fn start(&mut self, bounds: &Bounds, site: DVec3) {
        self.corners.clear();
        self.links.clear();
        for corner in 0..8u32 {
            let is_high = [1, 2, 4].map(|bit| corner & bit != 0);
            self.corners.push(DVec3::select(is_high.into(), bounds.max, bounds.min) - site);
            // Neighbouring corners are mirror images, so their axes come in opposite orders.
            let axes = if corner.count_ones() % 2 == 0 { [0, 2, 1] } else { [0, 1, 2] };
            let wall = |axis: usize| FIRST_WALL + 2 * axis as u32 + u32::from(is_high[axis]);
            self.links.push(Links {
                twins: [0, 1, 2].map(|slot| 4 * (corner ^ (1 << axes[slot])) + [0, 2, 1][slot]),
                faces: [0, 1, 2].map(|slot| wall(axes[(slot + 2) % 3])),
            });
        }
    }

    fn twin(&self, edge: HalfEdge) -> HalfEdge {
        self.links[edge as usize / 4].twins[edge as usize & 3]
    }

    fn set_twin(&mut self, edge: HalfEdge, twin: HalfEdge) {
        self.links[edge as usize / 4].twins[edge as usize & 3] = twin;
    }

    fn face(&self, edge: HalfEdge) -> u32 {
        self.links[edge as usize / 4].faces[edge as usize & 3]
    }

    /// Cuts off the corners whose product with `normal` exceeds `limit` by more than `slack`.
    /// Returns whether there were any.
    pub(super) fn clip(&mut self, normal: DVec3, limit: f64, slack: f64, face: u32) -> bool {
        if self.corners.iter().all(|corner| corner.dot(normal) - limit <= slack) {
            return false;
        }
        self.heights.clear();
        self.heights.extend(self.corners.iter().map(|corner| corner.dot(normal) - limit));
        // The corners are listed without a branch for each, which the CPU could not predict.
        self.lost.resize(self.corners.len(), 0);
        let mut count = 0;
        for (corner, &height) in self.heights.iter().enumerate() {
            self.lost[count] = corner as u32;
            count += usize::from(height > slack);
        }
        self.lost.truncate(count);
        self.severed.resize(3 * count, 0);
        count = 0;
        for &corner in &self.lost {
            for (slot, twin) in (0..).zip(self.links[corner as usize].twins) {
                self.severed[count] = 4 * corner + slot;
                count += usize::from(self.heights[twin as usize / 4] <= slack);
            }
        }
        self.severed.truncate(count);

        self.add_face(face);
        self.remove_lost();
        true
    }

    fn add_face(&mut self, face: u32) {
        let first_new = 4 * self.corners.len() as u32;
        for index in 0..self.severed.len() {
            let (edge, added) = (self.severed[index], first_new + 4 * index as u32);
            let twin = self.twin(edge);
            let (gone, kept) = (edge as usize / 4, twin as usize / 4);
            let share = (self.heights[kept] / (self.heights[kept] - self.heights[gone])).max(0.0);
            self.corners.push(self.corners[kept] + (self.corners[gone] - self.corners[kept]) * share);
            self.links.push(Links { twins: [twin, 0, 0], faces: [self.face(edge), face, self.face(twin)] });
            self.set_twin(twin, added);
            self.set_twin(edge, added);
        }
        for index in 0..self.severed.len() {
            // Walk round the old face, through the lost corners, to the next new corner.
            let mut arrival = self.severed[index];
            while arrival < first_new {
                arrival = self.twin(next_in_face(arrival));
            }
            let added = first_new + 4 * index as u32;
            self.set_twin(added + 2, arrival + 1);
            self.set_twin(arrival + 1, added + 2);
        }
    }

    fn remove_lost(&mut self) {
        while let Some(corner) = self.lost.pop() {
            self.corners.swap_remove(corner as usize);
            self.links.swap_remove(corner as usize);
            if let Some(&moved) = self.links.get(corner as usize) {
                for (slot, twin) in (0..).zip(moved.twins) {
                    self.set_twin(twin, 4 * corner + slot);
                }
            }
        }
    }

    /// Calls `visit` with each face's number and its corners, counter-clockwise from outside.
    pub(super) fn each_face(&mut self, mut visit: impl FnMut(u32, &[u32], &[DVec3])) {
        let (mut seen, mut ring) = (std::mem::take(&mut self.severed), std::mem::take(&mut self.lost));
        seen.clear();
        seen.resize(4 * self.corners.len(), 0);
        for first in (0..self.corners.len() as u32).flat_map(|corner| 4 * corner..4 * corner + 3) {
            ring.clear();
            let mut edge = first;
            while std::mem::replace(&mut seen[edge as usize], 1) == 0 {
                ring.push(edge / 4);
                edge = next_in_face(self.twin(edge));
            }
            if ring.len() >= 3 {
                visit(self.face(first), &ring, &self.corners);
            }
        }
        (self.severed, self.lost) = (seen, ring);
    }
}
