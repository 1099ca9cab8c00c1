//! The mitred offset of a surface: how each point has to move for its faces to rise by one unit.

use glam::{DMat3, DVec3};

use crate::math::mass::square;
use crate::math::triangle::area_vector;

/// The farthest that a point moves. A sharper crease than 29 degrees gets thinner rather than a spike.
const MITRE_LIMIT: f64 = 4.0;
/// Keeps a point from sliding along a surface that is nearly flat there.
const DAMPING: f64 = 0.01;
/// Each step leaves a fiftieth of the error at a right angle.
const STEPS: usize = 6;
/// The normal of a face that is lower than this share of its length is noise.
const SLIVER: f64 = 1e-6;

/// The faces round one point.
#[derive(Clone, Copy)]
pub(crate) struct Mitre {
    matrix: DMat3,
    sum: DVec3,
    weight: f64,
}

impl Mitre {
    pub(crate) const NONE: Self = Self { matrix: DMat3::ZERO, sum: DVec3::ZERO, weight: 0.0 };

    /// With one more face, whose first corner is the point. It is weighted by its angle there.
    pub(crate) fn with(self, face @ [at, after, before]: [DVec3; 3]) -> Self {
        let across = area_vector(face);
        if across.length() <= SLIVER * at.distance_squared(after).max(at.distance_squared(before)) {
            return self;
        }
        let (normal, angle) = (across.normalize(), libm::atan2(across.length(), (after - at).dot(before - at)));
        Self {
            matrix: self.matrix + square(normal) * angle,
            sum: self.sum + normal * angle,
            weight: self.weight + angle,
        }
    }

    /// The move that comes nearest to lifting them all, by least squares.
    pub(crate) fn offset(self) -> DVec3 {
        if self.weight == 0.0 {
            return DVec3::ZERO;
        }
        let (matrix, mean) = (self.matrix / self.weight, self.sum / self.weight);
        let inverse = (matrix + DMat3::IDENTITY * DAMPING).inverse();
        let step = |offset: DVec3, _| offset + inverse * (mean - matrix * offset);
        (0..STEPS).fold(mean.normalize_or_zero(), step).clamp_length_max(MITRE_LIMIT)
    }
}
