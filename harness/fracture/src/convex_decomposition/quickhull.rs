//! Quickhull (Barber, Dobkin and Huhdanpaa 1996), stopped early: the farthest point is added until the
//! rest are near enough.
//!
//! It lies inside the true hull, so it never overlaps more than that does.

use glam::DVec3;

use crate::extrude::Hull;
use crate::plane::Plane;

/// Contacts between hulls cost more with each corner, and shards move no better for it.
const MAX_CORNERS: usize = 32;
/// A point is left out if it is nearer than this share of the first tetrahedron's height.
const NEAR_ENOUGH: f64 = 0.02;
/// Nearer to a facet than this share of the hull's length, a point's side is decided exactly.
const DOUBT: f64 = 1e-6;

pub(super) struct Facet {
    corners: [u32; 3],
    pub plane: Plane,
    /// The points in front of it, as a range of the hull's list.
    waiting: std::ops::Range<usize>,
    farthest: (f64, DVec3),
}

pub(super) struct Convex {
    pub corners: Vec<DVec3>,
    pub facets: Vec<Facet>,
    waiting: Vec<DVec3>,
    near_enough: f64,
}

impl Convex {
    /// Relative to `origin`, and convex even in `f32`. `None` if the points have no thickness there.
    pub(super) fn round(points: &[DVec3], origin: DVec3) -> Option<Self> {
        let mut loose: Vec<DVec3> = points.iter().map(|point| (point - origin).as_vec3().as_dvec3()).collect();
        let (corners, height) = first_tetrahedron(&loose)?;
        let waiting = Vec::with_capacity(4 * loose.len());
        let facets = Vec::with_capacity(2 * MAX_CORNERS);
        let mut hull = Self { corners: corners.into(), facets, waiting, near_enough: NEAR_ENOUGH * height };
        for corners in [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]] {
            hull.add_facet(corners, &mut loose);
        }

        let doubt = DOUBT * corners[0].distance(corners[1]).max(corners[0].distance(corners[2]));
        let mut edges: Vec<[u32; 2]> = Vec::new();
        while hull.corners.len() < MAX_CORNERS {
            let (height, apex) = hull.facets.iter().map(|facet| facet.farthest).max_by(|a, b| a.0.total_cmp(&b.0))?;
            if height == 0.0 {
                break;
            }
            loose.clear();
            edges.clear();
            hull.facets.retain(|facet| {
                let [a, b, c] = facet.corners;
                let over = facet.plane.height(apex);
                let is_seen = if over.abs() > doubt {
                    over > 0.0
                } else {
                    is_in_front([a, b, c].map(|corner| hull.corners[corner as usize]), apex)
                };
                if is_seen {
                    loose.extend_from_slice(&hull.waiting[facet.waiting.clone()]);
                    edges.extend([[a, b], [b, c], [c, a]]);
                }
                !is_seen
            });
            hull.corners.push(apex);
            for &[from, to] in edges.iter().filter(|[from, to]| !edges.contains(&[*to, *from])) {
                hull.add_facet([from, to, hull.corners.len() as u32 - 1], &mut loose);
            }
        }
        Some(hull)
    }

    /// Takes the loose points that are in front of it.
    fn add_facet(&mut self, corners: [u32; 3], loose: &mut Vec<DVec3>) {
        let [a, b, c] = corners.map(|corner| self.corners[corner as usize]);
        let plane = Plane::through(a, (b - a).cross(c - a).normalize_or_zero());
        let (start, mut farthest) = (self.waiting.len(), (0.0f64, a));
        // With no branch on the side, which could not be predicted.
        self.waiting.resize(start + loose.len(), a);
        let (mut taken, mut left) = (start, 0);
        for index in 0..loose.len() {
            let point = loose[index];
            let height = plane.height(point);
            (self.waiting[taken], loose[left]) = (point, point);
            taken += usize::from(height > self.near_enough);
            left += usize::from(height <= self.near_enough);
            if height > farthest.0.max(self.near_enough) {
                farthest = (height, point);
            }
        }
        self.waiting.truncate(taken);
        loose.truncate(left);
        self.facets.push(Facet { corners, plane, waiting: start..self.waiting.len(), farthest });
    }

    pub(super) fn volume(&self) -> f64 {
        let triangles = self.facets.iter().map(|facet| facet.corners.map(|corner| self.corners[corner as usize]));
        crate::mass::Moments::of(triangles).volume
    }

    /// A corner that a later one has buried is left out.
    pub(super) fn to_hull(&self) -> Hull {
        let mut numbers = [None; MAX_CORNERS];
        let mut points = Vec::with_capacity(self.corners.len());
        let mut number = |corner: u32| {
            *numbers[corner as usize].get_or_insert_with(|| {
                points.push(self.corners[corner as usize].as_vec3().into());
                points.len() as u32 - 1
            })
        };
        let triangles = self.facets.iter().map(|facet| facet.corners.map(&mut number)).collect();
        Hull { points, triangles }
    }
}

/// Exact, so that the facets that a point sees always make one patch.
fn is_in_front(triangle: [DVec3; 3], point: DVec3) -> bool {
    crate::triangle::height(triangle, point) > 0.0
}

/// Four points far apart, the last in front of the first three, and its height there.
fn first_tetrahedron(points: &[DVec3]) -> Option<([DVec3; 4], f64)> {
    let a = farthest(points, |point| point.distance_squared(points[0]))?;
    let b = farthest(points, |point| point.distance_squared(a))?;
    let c = farthest(points, |point| (point - a).cross(b - a).length_squared())?;
    let base = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
    let d = farthest(points, |point| base.height(point).abs())?;
    let height = base.height(d).abs();
    let corners = if is_in_front([a, b, c], d) { [a, b, c, d] } else { [a, c, b, d] };
    (height > f64::from(f32::EPSILON) * a.distance(b)).then_some((corners, height))
}

fn farthest(points: &[DVec3], measure: impl Fn(DVec3) -> f64) -> Option<DVec3> {
    let measured = points.iter().map(|point| (measure(*point), point));
    measured.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, point)| *point)
}
