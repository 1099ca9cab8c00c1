//! The mass properties of parts that overlap, with the overlap counted once.
//!
//! The parts' own integrals are exact. Only the share that they count too often is estimated, along a
//! grid of lines, so no Boolean union is needed and a solid with no overlap stays exact.

use glam::{DMat3, DVec3};

use crate::brep::part::Part;
use crate::math::mass::{inertia_of_covariance, outer_square};
use crate::math::portable::Powers;
use crate::spatial::mesh_query::RAY_DIRECTION;
use crate::spatial::scanline::{Interval, intervals};

/// The number of times that the sampling lines cross the surface of a whole model, which is measured once, at load.
pub(crate) const FINE_CROSSINGS: usize = 100_000;
/// The number of times that the sampling lines cross the surface of a piece, which is measured during the hit's frame.
pub(crate) const COARSE_CROSSINGS: usize = 500;

/// The mass properties of the union of some parts, at a density of 1.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct UnionMass {
    pub volume: f64,
    pub centroid: DVec3,
    /// The inertia tensor about the centroid.
    pub inertia: DMat3,
}

impl UnionMass {
    /// Estimates the mass properties along lines that cross the surface about `crossings` times. Returns `None` if the
    /// lines find no overlap.
    pub(crate) fn of(parts: &[Part], crossings: usize, tolerance: f64) -> Option<Self> {
        let mut triangles = Vec::with_capacity(parts.iter().map(Part::triangle_count).sum());
        parts.iter().for_each(|part| triangles.extend(part.corners()));
        let (gross, intervals) = (Part::gross(parts), intervals(&triangles, crossings, tolerance));
        let sampled: f64 = intervals.iter().map(|interval| f64::from(interval.winding_number) * interval.length).sum();
        // The excess is taken as a share of all the volume that the same lines found, so most of their error cancels.
        let excess = |&Interval { middle, length, winding_number }: &Interval| {
            (middle, f64::from(winding_number - 1) * length / sampled * gross.volume, length)
        };
        Self::without_excess(parts, intervals.iter().filter(|interval| interval.winding_number > 1).map(excess))
    }

    /// Subtracts the excess from the parts' mass properties. It is given as rods along [`RAY_DIRECTION`]: each one's
    /// middle, volume and length. Returns `None` if there is no excess, or it leaves no volume.
    pub(crate) fn without_excess(parts: &[Part], rods: impl Iterator<Item = (DVec3, f64, f64)>) -> Option<Self> {
        let gross = Part::gross(parts);
        let (mut excess, mut moment, mut covariance, mut along) = (0.0, DVec3::ZERO, DMat3::ZERO, 0.0);
        rods.for_each(|(middle, volume, length)| {
            let arm = middle - gross.centroid;
            (excess, moment) = (excess + volume, moment + arm * volume);
            (covariance, along) = (covariance + outer_square(arm) * volume, along + length * length * volume);
        });
        covariance += outer_square(RAY_DIRECTION) * (along / 12.0);
        let volume = gross.volume - excess;
        if !(excess > 0.0 && volume > 0.0) {
            return None;
        }
        let shift = -moment / volume;
        let whole = Part::inertia(parts, gross.centroid);
        let net = whole - inertia_of_covariance(covariance + outer_square(shift) * volume);
        // With too few lines, the estimate can leave an inertia tensor that is not positive definite.
        let is_sound =
            net.x_axis.x > 0.0 && net.x_axis.x * net.y_axis.y > net.x_axis.y.squared() && net.determinant() > 0.0;
        let (shift, inertia) = if is_sound { (shift, net) } else { (DVec3::ZERO, whole * (volume / gross.volume)) };
        Some(Self { volume, centroid: gross.centroid + shift, inertia })
    }

    pub(crate) fn placed(self, scale: f64, offset: DVec3) -> Self {
        let Self { volume, centroid, inertia } = self;
        Self {
            volume: volume * scale.cubed(),
            centroid: centroid * scale + offset,
            inertia: inertia * (scale * scale.squared().squared()),
        }
    }
}
