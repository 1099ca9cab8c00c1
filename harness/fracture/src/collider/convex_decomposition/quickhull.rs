//! Quickhull (Barber, Dobkin and Huhdanpaa 1996), stopped early: the farthest point is added until the
//! rest are near enough.
//!
//! The result lies inside the true hull, so it never overlaps more than that does.

use glam::DVec3;

use crate::brep::hull::Hull;
use crate::math::plane::Plane;
use crate::math::portable::Powers;
use crate::math::triangle::{corners_of, nearest_in, sides};

/// The most corners of a hull. Contacts cost more with each corner, and pieces move no better with more.
const MAX_CORNERS: usize = 32;
/// A point outside the hull is ignored if it is this near to the hull, as a share of the first tetrahedron's height.
const NEAR_ENOUGH: f64 = 0.02;
/// Exact arithmetic decides which side of a facet a point is on, if the point is this near to the facet. The distance
/// is a share of the hull's length.
const EXACT_TEST_SHARE: f64 = 1e-6;
/// The thickness below which a hull is a flake, as a share of its length.
const FLAKE_THICKNESS: f64 = 0.1;
/// The distance beyond which a hull has missed a point, as a share of its length.
const MISS_DISTANCE: f64 = 0.03;
const NONE: u32 = u32::MAX;

pub(super) struct Facet {
    pub plane: Plane,
    corners: [u8; 3],
    /// The first point of the facet's outside set: the points in front of it, linked through [`Point::next`].
    outside_set: u32,
    farthest: u32,
    /// The height of the farthest outside point, or 0 if there is none.
    height: f32,
}

#[derive(Clone, Copy)]
struct Point {
    at: DVec3,
    next: u32,
}

/// A convex hull of at most [`MAX_CORNERS`] corners, with the plane of each facet.
pub(super) struct ConvexHull {
    pub corners: Vec<DVec3>,
    /// Each corner's number among the points that the hull was made of.
    pub sources: [u32; MAX_CORNERS],
    pub facets: Vec<Facet>,
}

impl ConvexHull {
    /// Returns the hull of the points, relative to `origin` and convex even in `f32`. Returns `None` if the points have
    /// no thickness in `f32`.
    pub(super) fn enclosing(points: impl Iterator<Item = DVec3> + Clone, origin: DVec3) -> Option<Self> {
        let hull = Self::within(points.clone(), origin, NEAR_ENOUGH)?;
        if hull.corners.len() < MAX_CORNERS {
            return Some(hull);
        }
        Some(hull.with_rim_of(points, origin).unwrap_or(hull))
    }

    /// Returns a better hull for a flake whose rim this hull misses, and otherwise `None`. A point beyond a sharp rim
    /// is near the facets' planes, so Quickhull spends its corners on the flat sides. The better hull's corners are
    /// chosen from the points stretched to a greater thickness.
    fn with_rim_of(&self, points: impl Iterator<Item = DVec3> + Clone, origin: DVec3) -> Option<Self> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| self.corners[corner]);
        let (normal, length) = ((b - a).cross(c - a).try_normalize()?, a.distance(b));
        let flatness = (d - a).dot(normal).abs() / length;
        let misses_a_point = |facet: &Facet| {
            let mut farthest = points.clone().skip(facet.farthest as usize).take(1).map(|point| point - origin);
            farthest.any(|point| {
                let is_far =
                    |corners| nearest_in(self.triangle(corners), point).distance(point) > MISS_DISTANCE * length;
                is_far(facet.corners) && self.facets().all(is_far)
            })
        };
        if flatness > FLAKE_THICKNESS || !self.facets.iter().filter(|facet| facet.height > 0.0).any(misses_a_point) {
            return None;
        }
        let points: Vec<DVec3> = points.map(|point| point - origin).collect();
        let stretched = points.iter().map(|&point| point + normal * (point.dot(normal) * FLAKE_THICKNESS / flatness));
        let thick = Self::within(stretched, DVec3::ZERO, NEAR_ENOUGH)?;
        let chosen = thick.sources[..thick.corners.len()].iter().map(|&source| points[source as usize]);
        let hull = Self::within(chosen, DVec3::ZERO, NEAR_ENOUGH * NEAR_ENOUGH)?;
        Some(Self { sources: hull.sources.map(|chosen| thick.sources[chosen as usize]), ..hull })
    }

    fn within(points: impl Iterator<Item = DVec3> + Clone, origin: DVec3, share: f64) -> Option<Self> {
        let mut all = Vec::with_capacity(points.clone().count());
        points.for_each(|point| all.push(Point { at: (point - origin).as_vec3().as_dvec3(), next: NONE }));
        let (first, height) = first_tetrahedron(&all)?;
        let (corners, facets) = (Vec::with_capacity(MAX_CORNERS), Vec::with_capacity(2 * MAX_CORNERS));
        let mut hull = Self { corners, sources: [0; MAX_CORNERS], facets };
        first.into_iter().for_each(|point| _ = hull.add_corner(&all, point));
        [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]].into_iter().for_each(|corners| hull.add_facet(corners));
        let near_enough = share * height;
        (0..all.len() as u32).for_each(|point| hull.assign_to_facet(&mut all, point, 0, near_enough));

        let exact_within =
            EXACT_TEST_SHARE * hull.corners[0].distance(hull.corners[1]).max(hull.corners[0].distance(hull.corners[2]));
        let mut seen: Vec<([u8; 3], u32)> = Vec::with_capacity(MAX_CORNERS);
        while hull.corners.len() < MAX_CORNERS {
            // The bits of positive numbers sort as the numbers do.
            let key = |facet: &Facet| u64::from(facet.height.to_bits()) << 32 | u64::from(facet.farthest);
            let Some(highest) = hull.facets.iter().map(key).max().filter(|key| key >> 32 != 0) else { break };
            let apex = hull.add_corner(&all, highest as u32);
            hull.remove_visible_from(all[highest as u32 as usize].at, exact_within, &mut seen);

            // For each corner, a bit for each corner that an edge of a visible facet leads to.
            let mut leads_to = [0u32; MAX_CORNERS];
            let edges = || seen.iter().flat_map(|(corners, _)| sides(*corners));
            edges().for_each(|[from, to]| leads_to[usize::from(from)] |= 1 << to);
            let first_new = hull.facets.len();
            let horizon = edges().filter(|&[from, to]| leads_to[usize::from(to)] & 1 << from == 0);
            horizon.for_each(|[from, to]| hull.add_facet([from, to, apex]));
            for &(_, mut point) in &seen {
                while point != NONE {
                    let next = all[point as usize].next;
                    hull.assign_to_facet(&mut all, point, first_new, near_enough);
                    point = next;
                }
            }
        }
        Some(hull)
    }

    fn add_corner(&mut self, points: &[Point], point: u32) -> u8 {
        self.sources[self.corners.len()] = point;
        self.corners.push(points[point as usize].at);
        self.corners.len() as u8 - 1
    }

    #[inline]
    fn add_facet(&mut self, corners: [u8; 3]) {
        let [a, b, c] = self.triangle(corners);
        let plane = Plane::through(a, (b - a).cross(c - a).normalize_or_zero());
        self.facets.push(Facet { plane, corners, outside_set: NONE, farthest: 0, height: 0.0 });
    }

    /// Removes the facets that are visible from `apex`, and lists their corners and outside sets in `seen`.
    fn remove_visible_from(&mut self, apex: DVec3, exact_within: f64, seen: &mut Vec<([u8; 3], u32)>) {
        // A mask replaces a branch on the side, which the CPU could not predict. A hull has fewer than 64 facets.
        let mut maybe = 0u64;
        for (index, facet) in self.facets.iter().enumerate() {
            maybe |= u64::from(facet.plane.height(apex) >= -exact_within) << index;
        }
        seen.clear();
        while let Some(index) = maybe.checked_ilog2() {
            maybe ^= 1 << index;
            let Facet { plane, corners, outside_set, .. } = self.facets[index as usize];
            if plane.height(apex) > exact_within || is_in_front(self.triangle(corners), apex) {
                seen.push((corners, outside_set));
                self.facets.swap_remove(index as usize);
            }
        }
    }

    /// Adds a point to the outside set of the facet that it is farthest in front of, among those from `first` on.
    #[inline]
    fn assign_to_facet(&mut self, points: &mut [Point], number: u32, first: usize, near_enough: f64) {
        let point = &mut points[number as usize];
        let (mut height, mut best) = (near_enough, usize::MAX);
        for (index, facet) in self.facets[first..].iter().enumerate() {
            let own = facet.plane.height(point.at);
            (height, best) = std::hint::select_unpredictable(own > height, (own, index), (height, best));
        }
        if let Some(facet) = self.facets[first..].get_mut(best) {
            point.next = std::mem::replace(&mut facet.outside_set, number);
            let own = (height as f32, number);
            (facet.height, facet.farthest) =
                std::hint::select_unpredictable(own.0 > facet.height, own, (facet.height, facet.farthest));
        }
    }

    #[inline]
    fn triangle(&self, [a, b, c]: [u8; 3]) -> [DVec3; 3] {
        corners_of(&self.corners, &[a.into(), b.into(), c.into()])
    }

    pub(super) fn facets(&self) -> impl Iterator<Item = [u8; 3]> {
        self.facets.iter().map(|facet| facet.corners)
    }

    pub(super) fn planes(&self) -> impl Iterator<Item = Plane> {
        self.facets.iter().map(|facet| facet.plane)
    }

    pub(super) fn volume(&self) -> f64 {
        crate::math::mass::Moments::of(self.facets().map(|corners| self.triangle(corners))).volume
    }

    /// Finds the middle corner of a facet whose corners are collinear. When points tie for farthest, one in the middle
    /// of an edge can be added first.
    fn corner_in_edge(&self) -> Option<u8> {
        let is_in_edge = |middle: DVec3, from: DVec3, to: DVec3| {
            let (from, to) = (from - middle, to - middle);
            from.cross(to).length_squared() <= (EXACT_TEST_SHARE * from.distance_squared(to)).squared()
                && from.dot(to) < 0.0
        };
        self.facets().find_map(|corners| {
            let [a, b, c] = self.triangle(corners);
            let found = [is_in_edge(a, b, c), is_in_edge(b, c, a), is_in_edge(c, a, b)];
            found.into_iter().position(|is_found| is_found).map(|corner| corners[corner])
        })
    }

    /// Converts to a [`Hull`]. It leaves out corners that later ones have enclosed, and those in the middle of an edge,
    /// whose facets have no normal.
    pub(super) fn to_hull(&self) -> Hull {
        let without = |gone: u8| {
            let others = self.corners.iter().zip(0..).filter(|(_, corner)| *corner != gone);
            Self::within(others.map(|(at, _)| *at), DVec3::ZERO, NEAR_ENOUGH * NEAR_ENOUGH)
        };
        if let Some(fewer) = self.corner_in_edge().and_then(without) {
            return fewer.to_hull();
        }
        let mut numbers = [None; MAX_CORNERS];
        let mut points = Vec::with_capacity(self.corners.len());
        let mut number = |corner: u8| {
            *numbers[usize::from(corner)].get_or_insert_with(|| {
                points.push(self.corners[usize::from(corner)].as_vec3().into());
                points.len() as u32 - 1
            })
        };
        let triangles = self.facets.iter().map(|facet| facet.corners.map(&mut number)).collect();
        Hull { points, triangles }
    }
}

/// Returns whether a point is in front of a triangle. The test is exact, so that the facets visible from a point are
/// always connected.
fn is_in_front(triangle: [DVec3; 3], point: DVec3) -> bool {
    // Points on a face that is perpendicular to an axis are common, and slow to decide exactly.
    let [a, b, c] = triangle;
    !(a.cmpeq(point) & b.cmpeq(point) & c.cmpeq(point)).any() && crate::math::triangle::height(triangle, point) > 0.0
}

/// Returns the indices of four points that are far apart, the last in front of the first three, and that point's
/// height.
fn first_tetrahedron(points: &[Point]) -> Option<([u32; 4], f64)> {
    let start = points.first()?.at;
    let (first, a) = farthest(points, |point| point.distance_squared(start));
    let (second, b) = farthest(points, |point| point.distance_squared(a));
    let (third, c) = farthest(points, |point| (point - a).cross(b - a).length_squared());
    let base = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
    let (last, d) = farthest(points, |point| base.height(point).abs());
    let height = base.height(d).abs();
    let corners = if is_in_front([a, b, c], d) { [first, second, third, last] } else { [first, third, second, last] };
    (height > f64::from(f32::EPSILON) * a.distance(b)).then_some((corners, height))
}

fn farthest(points: &[Point], measure: impl Fn(DVec3) -> f64) -> (u32, DVec3) {
    let measured = points.iter().zip(0..).map(|(point, number)| (measure(point.at), number));
    let (_, number) = measured.fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
    (number, points[number as usize].at)
}
