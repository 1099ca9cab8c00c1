//! The flat section through which a bond carries load, and its section properties.

use glam::{DQuat, DVec2, DVec3};

use crate::math::portable::unit_vector;

/// Eight directions, counter-clockwise. The farthest points along them include every corner of a rectangle.
const COMPASS: [[f64; 2]; 8] = [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.]];
/// The least length of the sum of a patch's area vectors, as a share of its area. With less, its triangles face both
/// ways, as round a peg in a hole.
const ONE_SIDED: f64 = 0.25;
/// The least area with which a patch bears load, a square of 0.1 mm, so that its stress is finite.
const LEAST_AREA_M2: f64 = 1e-8;
/// The least radius of gyration with which a patch bears load, so that its bending stress is finite.
const LEAST_GYRATION_M: f64 = 1e-5;

/// The area over which two bodies touch, projected on one plane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patch {
    /// The centroid of the area.
    pub centre: DVec3,
    /// The unit normal, from the first body to the second.
    pub normal: DVec3,
    /// The area, in m².
    pub area: f64,
    /// The first principal axis, a unit vector in the plane. The second is `normal.cross(axis)`.
    pub axis: DVec3,
    /// The integrals of x² and y² over the area, in m⁴, where x and y run from the centre along the principal axes.
    pub second_moments: DVec2,
    /// The x and y of the farthest point in each of eight directions, counter-clockwise. Points may repeat.
    pub outline: [DVec2; 8],
}

impl Patch {
    /// Returns a square with sides of `side` metres, for bodies that meet only at a point or an edge.
    /// A normal of no length is taken as down.
    pub fn square(centre: DVec3, normal: DVec3, side: f64) -> Self {
        let (normal, area) = (normal.normalize_or(DVec3::NEG_Y), side * side);
        let corners = [[1., 1.], [-1., 1.], [-1., -1.], [1., -1.]].map(|it| DVec2::from(it) * side.abs() / 2.0);
        let outline = std::array::from_fn(|point| corners[point / 2]);
        let second_moments = DVec2::splat(area * area / 12.0);
        Self { centre, normal, area, axis: normal.any_orthonormal_vector(), second_moments, outline }
    }

    /// Returns the patch rotated about the origin and then translated.
    pub fn moved(&self, rotation: DQuat, translation: DVec3) -> Self {
        let centre = rotation * self.centre + translation;
        Self { centre, normal: rotation * self.normal, axis: rotation * self.axis, ..*self }
    }

    /// Returns the same area with the two bodies swapped.
    pub fn flipped(&self) -> Self {
        let outline = std::array::from_fn(|point| self.outline[(8 - point) % 8] * DVec2::new(1.0, -1.0));
        Self { normal: -self.normal, outline, ..*self }
    }

    /// Returns the projection of triangles that are wound about the direction from the first body to the second.
    pub(super) fn of(triangles: &[[DVec3; 3]]) -> Option<Self> {
        let normal = mean_normal(triangles)?;
        let area_of = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).dot(normal).abs() / 2.0;
        let area: f64 = triangles.iter().map(area_of).sum();
        let centre = triangles.iter().map(|it| area_of(it) * (it[0] + it[1] + it[2])).sum::<DVec3>() / (3.0 * area);

        let (u, v) = normal.any_orthonormal_pair();
        let products = |offset: DVec3| {
            let (x, y) = (offset.dot(u), offset.dot(v));
            DVec3::new(x * x, y * y, x * y)
        };
        let integral = |triangle: &[DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner - centre);
            (products(a) + products(b) + products(c) + products(a + b + c)) * area_of(triangle) / 12.0
        };
        let [xx, yy, xy] = triangles.iter().map(integral).sum::<DVec3>().to_array();
        let turn = unit_vector(libm::atan2(2.0 * xy, xx - yy) / 2.0);
        let spread = DVec2::new((xx - yy) / 2.0, xy).length();
        let second_moments = ((xx + yy) / 2.0 + DVec2::new(spread, -spread)).max(DVec2::ZERO);

        let axis = turn.x * u + turn.y * v;
        let mut patch = Self { centre, normal, area, axis, second_moments, outline: [DVec2::ZERO; 8] };
        patch.outline = patch.farthest(triangles.iter().filter(|it| area_of(it) > 0.0).flatten());
        // A mesh with hidden faces touches in several layers, which together cannot cover more than their extent.
        let covered = (patch.extent().element_product() / area).min(1.0);
        (patch.area, patch.second_moments) = (area * covered, second_moments * covered);
        patch.is_finite().then_some(patch)
    }

    fn farthest<'a>(&self, points: impl Iterator<Item = &'a DVec3>) -> [DVec2; 8] {
        // The directions are stretched to the patch's shape, or a long strip would have only two farthest points.
        let [x, y] = self.bearing_moments().to_array().map(f64::sqrt);
        let directions = COMPASS.map(|direction| DVec2::from(direction) * DVec2::new(y, x));
        let mut outline = [DVec2::ZERO; 8];
        for point in points.map(|&point| self.in_plane(point - self.centre)) {
            for (best, direction) in outline.iter_mut().zip(directions) {
                if point.dot(direction) > best.dot(direction) {
                    *best = point;
                }
            }
        }
        outline
    }

    /// Returns a vector's components along the principal axes.
    pub(super) fn in_plane(&self, vector: DVec3) -> DVec2 {
        DVec2::new(vector.dot(self.axis), vector.dot(self.normal.cross(self.axis)))
    }

    /// Returns the patch's length along each principal axis, in metres.
    pub fn extent(&self) -> DVec2 {
        let along = |axis: DVec2| self.outline.iter().map(|point| point.dot(axis)).fold(0.0, f64::max);
        DVec2::new(along(DVec2::X) + along(DVec2::NEG_X), along(DVec2::Y) + along(DVec2::NEG_Y))
    }

    pub(super) fn bearing_area(&self) -> f64 {
        self.area.max(LEAST_AREA_M2)
    }

    pub(super) fn bearing_moments(&self) -> DVec2 {
        self.second_moments.max(DVec2::splat(self.bearing_area() * LEAST_GYRATION_M * LEAST_GYRATION_M))
    }

    pub(super) fn is_finite(&self) -> bool {
        let in_plane = self.outline.iter().sum::<DVec2>() + self.second_moments;
        (self.centre + self.normal + self.axis + self.area).is_finite() && in_plane.is_finite()
    }
}

fn mean_normal(triangles: &[[DVec3; 3]]) -> Option<DVec3> {
    let vectors = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a));
    let sum: DVec3 = vectors.clone().sum();
    if sum.length() >= ONE_SIDED * vectors.clone().map(DVec3::length).sum::<f64>() {
        return sum.try_normalize();
    }
    vectors.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
}
