//! The quadric error of a point (Garland and Heckbert 1997).

use glam::{DMat3, DVec3};

use crate::math::mass::outer_square;
use crate::math::triangle::area_vector;

/// The weight that pulls a new point towards the middle of its edge, where the planes leave it free to slide.
const PULL: f64 = 1e-3;

/// The sum of squared distances to planes, weighted by area.
#[derive(Clone, Copy)]
pub(super) struct Quadric {
    matrix: DMat3,
    vector: DVec3,
    constant: f64,
    weight: f64,
}

impl Quadric {
    pub(super) const ZERO: Self = Self { matrix: DMat3::ZERO, vector: DVec3::ZERO, constant: 0.0, weight: 0.0 };

    pub(super) fn of(corners: [DVec3; 3]) -> Self {
        let (normal, weight) = area_vector(corners).normalize_and_length();
        let offset = normal.dot(corners[0]);
        Self {
            matrix: outer_square(normal) * weight,
            vector: normal * offset * weight,
            constant: offset * offset * weight,
            weight,
        }
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            matrix: self.matrix + other.matrix,
            vector: self.vector + other.vector,
            constant: self.constant + other.constant,
            weight: self.weight + other.weight,
        }
    }

    /// Returns the point of least error near `middle`, and its mean squared distance from the planes.
    pub(super) fn least(self, middle: DVec3) -> (DVec3, f64) {
        let Self { matrix, vector, constant, weight } = self;
        let point =
            middle + (matrix / weight + DMat3::IDENTITY * PULL).inverse() * ((vector - matrix * middle) / weight);
        (point, (point.dot(matrix * point - 2.0 * vector) + constant) / weight)
    }
}
