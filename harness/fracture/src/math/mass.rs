//! Mass properties of a closed surface (volume, centroid, inertia tensor), as sums over signed tetrahedra.

use glam::{DMat3, DVec3, Vec3Swizzles};

/// The signed volume and the centroid of a closed surface.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Moments {
    pub volume: f64,
    pub centroid: DVec3,
}

impl Moments {
    pub(crate) fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        // An apex on the surface keeps a small piece far from the origin precise.
        let (mut apex, mut sums) = (None, Integrals::default());
        triangles.for_each(|triangle| _ = sums.add_volume(triangle, *apex.get_or_insert(triangle[0])));
        sums.moments(apex.unwrap_or_default())
    }

    pub(crate) fn with(self, other: Self) -> Self {
        let volume = self.volume + other.volume;
        Self { volume, centroid: self.centroid + (other.centroid - self.centroid) * (other.volume / volume) }
    }
}

/// Sums over the tetrahedra between triangles and one apex, in coordinates from that apex. The sums for portions of a
/// closed surface add up to those for the whole.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Integrals {
    /// Six times the volume.
    volume: f64,
    /// 24 times the first moment.
    moment: DVec3,
    /// 120 times the second moments XX, YY and ZZ.
    squares: DVec3,
    /// 120 times the second moments XY, YZ and ZX.
    products: DVec3,
}

impl Integrals {
    /// Adds a triangle's volume and first moment, but not its second moments. Returns its corners relative to the apex,
    /// and six times its tetrahedron's volume.
    #[inline(always)]
    pub(crate) fn add_volume(&mut self, [a, b, c]: [DVec3; 3], apex: DVec3) -> ([DVec3; 3], f64) {
        let (a, b, c) = (a - apex, b - apex, c - apex);
        let own = a.dot(b.cross(c));
        (self.volume, self.moment) = (self.volume + own, self.moment + (a + b + c) * own);
        ([a, b, c], own)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, triangle: [DVec3; 3], apex: DVec3) {
        let ([a, b, c], weight) = self.add_volume(triangle, apex);
        let sum = a + b + c;
        self.squares += (a * a + b * b + c * c + sum * sum) * weight;
        self.products += (a * a.yzx() + b * b.yzx() + c * c.yzx() + sum * sum.yzx()) * weight;
    }

    #[inline]
    pub(crate) fn with(self, other: &Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            moment: self.moment + other.moment,
            squares: self.squares + other.squares,
            products: self.products + other.products,
        }
    }

    pub(crate) fn moments(&self, apex: DVec3) -> Moments {
        let offset = if self.volume == 0.0 { DVec3::ZERO } else { self.moment / (4.0 * self.volume) };
        Moments { volume: self.volume / 6.0, centroid: apex + offset }
    }

    /// Returns the inertia tensor about the point at `offset` from the apex, at a density of 1.
    pub(crate) fn inertia(&self, offset: DVec3) -> DMat3 {
        let (volume, moment) = (self.volume / 6.0, self.moment / 24.0);
        let arm = offset * volume - moment;
        let [xx, yy, zz] = (self.squares / 120.0 + offset * (arm - moment)).to_array();
        let [xy, yz, zx] = (self.products / 120.0 + offset * arm.yzx() - moment * offset.yzx()).to_array();
        inertia_of_covariance(DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]))
    }
}

/// Converts a covariance, the integral of [`outer_square`] over a solid, to an inertia tensor.
pub(crate) fn inertia_of_covariance(covariance: DMat3) -> DMat3 {
    let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
    DMat3::from_diagonal(DVec3::splat(trace)) - covariance
}

/// Returns the outer product of a vector with itself.
#[inline]
pub(crate) fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
