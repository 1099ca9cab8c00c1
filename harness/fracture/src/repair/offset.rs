//! The mitred offset of a surface: how each point has to move for its faces to rise by one unit.

use glam::{DMat3, DVec3};

use crate::math::mass::outer_square;
use crate::math::triangle::area_vector;

/// The farthest that a point moves, in units of the offset. A crease sharper than 29 degrees gets thinner, and makes no
/// spike.
const MITRE_LIMIT: f64 = 4.0;
/// The damping term that keeps a point from sliding along a surface that is nearly flat there.
const DAMPING: f64 = 0.01;
/// The number of iterations of the damped least-squares solve. Each leaves a fiftieth of the error at a right angle.
const STEPS: usize = 6;
/// The height below which a face's normal is noise, as a share of the face's length.
const SLIVER_HEIGHT: f64 = 1e-6;

/// The least-squares sums over the faces round one point.
#[derive(Clone, Copy)]
pub(crate) struct Mitre {
    matrix: DMat3,
    sum: DVec3,
    weight: f64,
}

impl Mitre {
    pub(crate) const NONE: Self = Self { matrix: DMat3::ZERO, sum: DVec3::ZERO, weight: 0.0 };

    /// Adds a face whose first corner is the point. The face is weighted by its angle there.
    pub(crate) fn with(self, face @ [at, after, before]: [DVec3; 3]) -> Self {
        let across = area_vector(face);
        if across.length() <= SLIVER_HEIGHT * at.distance_squared(after).max(at.distance_squared(before)) {
            return self;
        }
        let (normal, angle) = (across.normalize(), libm::atan2(across.length(), (after - at).dot(before - at)));
        Self {
            matrix: self.matrix + outer_square(normal) * angle,
            sum: self.sum + normal * angle,
            weight: self.weight + angle,
        }
    }

    /// Returns the move that comes nearest to lifting every face by one unit, by least squares.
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
