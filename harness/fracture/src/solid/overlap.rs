//! The mass properties of parts that overlap, with the overlap counted once.
//!
//! The parts' own integrals are exact. Only the share that they count too often is estimated, along a
//! grid of lines, so no Boolean union is needed and a solid with no overlap stays exact.

use glam::{DMat3, DVec3};

use crate::brep::part::Part;
use crate::math::mass::{inertia_of_covariance, square};
use crate::math::portable::Powers;
use crate::spatial::mesh_query::ASKEW;
use crate::spatial::scanline::{Stretch, stretches};

/// How often the lines cross the surface of a whole model, which is measured once, at load.
pub(crate) const FINE: usize = 100_000;
/// The same for a piece, which is measured in the frame of the hit.
pub(crate) const QUICK: usize = 500;

/// At a density of 1.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Union {
    pub volume: f64,
    pub centroid: DVec3,
    /// About the centroid.
    pub inertia: DMat3,
}

impl Union {
    /// `None` if the lines find no overlap.
    pub(crate) fn of(parts: &[Part], crossings: usize, tolerance: f64) -> Option<Self> {
        let mut triangles = Vec::with_capacity(parts.iter().map(Part::triangle_count).sum());
        parts.iter().for_each(|part| triangles.extend(part.corners()));
        let (gross, stretches) = (Part::gross(parts), stretches(&triangles, crossings, tolerance));
        let sampled: f64 = stretches.iter().map(|stretch| f64::from(stretch.depth) * stretch.length).sum();
        // As a share of what the same lines found in all, most of their error cancels.
        let excess = |&Stretch { middle, length, depth }: &Stretch| {
            (middle, f64::from(depth - 1) * length / sampled * gross.volume, length)
        };
        Self::less(parts, stretches.iter().filter(|stretch| stretch.depth > 1).map(excess))
    }

    /// Less what is counted too often, given as rods along [`ASKEW`]: each one's middle, volume and length.
    pub(crate) fn less(parts: &[Part], rods: impl Iterator<Item = (DVec3, f64, f64)>) -> Option<Self> {
        let gross = Part::gross(parts);
        let (mut excess, mut moment, mut covariance, mut along) = (0.0, DVec3::ZERO, DMat3::ZERO, 0.0);
        rods.for_each(|(middle, volume, length)| {
            let arm = middle - gross.centroid;
            (excess, moment) = (excess + volume, moment + arm * volume);
            (covariance, along) = (covariance + square(arm) * volume, along + length * length * volume);
        });
        covariance += square(ASKEW) * (along / 12.0);
        let volume = gross.volume - excess;
        if !(excess > 0.0 && volume > 0.0) {
            return None;
        }
        let shift = -moment / volume;
        let whole = Part::inertia(parts, gross.centroid);
        let net = whole - inertia_of_covariance(covariance + square(shift) * volume);
        // Too few lines can take more away than there is.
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
