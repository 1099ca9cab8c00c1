//! Mass properties of a closed surface (volume, centroid, inertia tensor), as sums over signed tetrahedra.

use glam::{DMat3, DVec3, Vec3Swizzles};

#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Moments {
    pub volume: f64,
    pub centroid: DVec3,
}

impl Moments {
    pub(crate) fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        // An apex on the surface keeps a small piece far from the origin precise.
        let mut apex = None;
        let (six_volumes, moment) = triangles.fold((0.0, DVec3::ZERO), |(volume, moment), triangle| {
            let apex = *apex.get_or_insert(triangle[0]);
            let [a, b, c] = [triangle[0] - apex, triangle[1] - apex, triangle[2] - apex];
            let own = a.dot(b.cross(c));
            (volume + own, moment + (a + b + c) * own)
        });
        let offset = if six_volumes == 0.0 { DVec3::ZERO } else { moment / (4.0 * six_volumes) };
        Self { volume: six_volumes / 6.0, centroid: apex.unwrap_or_default() + offset }
    }

    pub(crate) fn with(self, other: Self) -> Self {
        let volume = self.volume + other.volume;
        Self { volume, centroid: self.centroid + (other.centroid - self.centroid) * (other.volume / volume) }
    }
}

/// The inertia tensor about `centre`, at a density of 1.
pub(crate) fn inertia(triangles: impl Iterator<Item = [DVec3; 3]>, centre: DVec3) -> DMat3 {
    // The tensor is symmetric: its diagonal, and then XY, YZ and ZX.
    let (squares, products) = triangles.fold((DVec3::ZERO, DVec3::ZERO), |(squares, products), [a, b, c]| {
        let (a, b, c) = (a - centre, b - centre, c - centre);
        let (sum, weight) = (a + b + c, a.dot(b.cross(c)));
        (
            squares + (a * a + b * b + c * c + sum * sum) * weight,
            products + (a * a.yzx() + b * b.yzx() + c * c.yzx() + sum * sum.yzx()) * weight,
        )
    });
    let ([xx, yy, zz], [xy, yz, zx]) = ((squares / 120.0).to_array(), (products / 120.0).to_array());
    let covariance = DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]);
    inertia_of_covariance(covariance)
}

/// `covariance` is the integral of [`square`] over the solid.
pub(crate) fn inertia_of_covariance(covariance: DMat3) -> DMat3 {
    let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
    DMat3::from_diagonal(DVec3::splat(trace)) - covariance
}

/// The outer product of a vector with itself.
#[inline]
pub(crate) fn square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
