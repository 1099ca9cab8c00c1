//! Faces whose rings touch themselves, as they do where a plane runs along an edge or through a corner.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::FixedState;
use glam::DVec3;

use super::collinear::thinned;
use super::ears::is_convex_corner;
use super::{Projection, Triangulator, area_vector};
use crate::math::bounds::Bounds;
use crate::math::triangle::corners_of;

/// The factors on the flat tolerance that are tried in turn. A corner that a cut has snapped to can lie across another
/// edge, by many tolerances if the faces meet at a shallow angle. Ears then have to keep farther from that corner.
const TOLERANCE_FACTORS: [f64; 4] = [1.0, 8.0, 64.0, 512.0];
/// The most corners in a spike of no area that is split off a ring.
const LONGEST_SPIKE: usize = 32;

impl Triangulator {
    /// Triangulates as [`Triangulator::fill`] does, for a caller that tells points apart only by their positions. No
    /// triangle has two corners in one place, and none spans a neck of no width.
    pub(crate) fn fill_by_place(
        &mut self,
        points: &[DVec3],
        rings: &[&[u32]],
        flat: f64,
        triangles: &mut Vec<[u32; 3]>,
    ) {
        if let [ring] = rings
            && fill_plain(points, ring, flat, triangles)
        {
            return;
        }
        let first = triangles.len();
        let is_filled = thinned(points, rings, flat).is_some_and(|(rings, skipped)| {
            self.fold = None;
            self.fill(points, &rings.iter().map(Vec::as_slice).collect::<Vec<_>>(), flat, triangles);
            skipped.put_back(triangles, first);
            self.fold.is_none_or(|fold| fold <= flat)
        });
        if !is_filled {
            triangles.truncate(first);
            self.fill_unfolded(points, rings, flat, triangles);
        }
        for index in (first..triangles.len()).rev() {
            let [a, b, c] = corners_of(points, &triangles[index]);
            if a == b || b == c || c == a {
                triangles.swap_remove(index);
            }
        }
    }

    fn fill_unfolded(&mut self, points: &[DVec3], rings: &[&[u32]], flat: f64, triangles: &mut Vec<[u32; 3]>) {
        let first = triangles.len();
        self.fold = None;
        self.fill(points, rings, flat, triangles);
        if let Some(mut least_fold) = self.fold {
            let loops: Vec<Vec<u32>> = regions(points, rings)
                .into_iter()
                .flat_map(|ring| split_off_spikes(points, ring, flat * TOLERANCE_FACTORS[TOLERANCE_FACTORS.len() - 1]))
                .collect();
            let loops: Vec<&[u32]> = loops.iter().map(Vec::as_slice).collect();
            let mut again = Vec::new();
            for factor in TOLERANCE_FACTORS {
                self.fold = None;
                again.clear();
                self.fill(points, &loops, flat * factor, &mut again);
                if self.fold.unwrap_or(0.0) <= least_fold {
                    least_fold = self.fold.unwrap_or(0.0);
                    triangles.truncate(first);
                    triangles.append(&mut again);
                }
                if least_fold <= flat {
                    break;
                }
            }
        }
    }
}

/// Triangulates a non-degenerate triangle or a convex quadrilateral, which most faces are, as ear clipping would.
/// Returns false for any other ring.
#[inline]
fn fill_plain(points: &[DVec3], ring: &[u32], flat: f64, triangles: &mut Vec<[u32; 3]>) -> bool {
    let at = |corner: u32| points[corner as usize];
    match *ring {
        [a, b, c] if at(a) != at(b) && at(b) != at(c) && at(c) != at(a) => triangles.push([a, b, c]),
        [a, b, c, d] => {
            let projection = Projection::along((at(c) - at(a)).cross(at(d) - at(b)));
            let flattened = |corner: u32| projection.apply(at(corner));
            let (p, q, r, s) = (flattened(a), flattened(b), flattened(c), flattened(d));
            if ![[s, p, q], [p, q, r], [q, r, s], [r, s, p]].into_iter().all(|corner| is_convex_corner(corner, flat)) {
                return false;
            }
            triangles.extend([[d, a, b], [b, c, d]]);
        }
        _ => return false,
    }
    true
}

/// Chains the rings' edges afresh, so that each ring keeps to one region where several meet at a point. Two edges that
/// run back along each other are left out.
fn regions(points: &[DVec3], rings: &[&[u32]]) -> Vec<Vec<u32>> {
    let mut firsts: HashMap<[u64; 3], u32, FixedState> = HashMap::default();
    let mut leaving: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for ring in rings {
        let first_there =
            |&corner: &u32| *firsts.entry(points[corner as usize].to_array().map(f64::to_bits)).or_insert(corner);
        let corners: Vec<u32> = ring.iter().chain(&ring[..1]).map(first_there).collect();
        for (from, to) in corners.windows(2).map(|pair| (pair[0], pair[1])).filter(|(from, to)| from != to) {
            let back = leaving.entry(to).or_default();
            match back.iter().position(|&end| end == from) {
                Some(reverse) => _ = back.swap_remove(reverse),
                None => leaving.entry(from).or_default().push(to),
            }
        }
    }

    let projection = Projection::of(points, rings);
    let way = |from: u32, to: u32| projection.apply(points[to as usize] - points[from as usize]);
    let mut regions = Vec::new();
    for start in leaving.keys().copied().collect::<Vec<_>>() {
        while let Some(second) = leaving.get_mut(&start).and_then(Vec::pop) {
            let (mut ring, mut from, mut at) = (vec![start], start, second);
            while at != start
                && let Some(ends) = leaving.get_mut(&at)
            {
                // The inside is on the left, so the sharpest turn that way stays in it.
                let turn = |index: &usize| {
                    let (before, after) = (way(from, at), way(at, ends[*index]));
                    libm::atan2(before.perp_dot(after), before.dot(after))
                };
                let Some(sharpest) = (0..ends.len()).max_by(|a, b| turn(a).total_cmp(&turn(b))) else { break };
                ring.push(at);
                (from, at) = (at, ends.swap_remove(sharpest));
            }
            regions.push(ring);
        }
    }
    regions
}

/// Splits each loop of no area off a ring, and returns those loops and then the rest. A fin of no thickness leaves such
/// a spike, which ears would otherwise reach across to.
fn split_off_spikes(points: &[DVec3], ring: Vec<u32>, flat: f64) -> Vec<Vec<u32>> {
    let (mut path, mut rings): (Vec<u32>, _) = (Vec::new(), Vec::new());
    let is_flat = |corners: &[u32]| {
        let length = Bounds::of(corners.iter().map(|&corner| points[corner as usize])).diagonal();
        area_vector(points, corners).length() <= 2.0 * flat * length
    };
    for corner in ring {
        let is_root = |&step: &usize| {
            points[path[step] as usize].distance(points[corner as usize]) <= flat && is_flat(&path[step..])
        };
        if let Some(step) = (path.len().saturating_sub(LONGEST_SPIKE)..path.len().saturating_sub(1)).find(is_root) {
            rings.push([&path[step..], &[corner]].concat());
            path.truncate(step + 1);
        }
        path.push(corner);
    }
    rings.push(path);
    rings
}
