//! Oriented planes.

use glam::DVec3;

use super::bounds::Bounds;
use crate::error::{FractureError, check_position};

/// A plane with a front, which its normal points to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plane {
    pub(crate) normal: DVec3,
    pub(crate) offset: f64,
}

impl Plane {
    /// Returns the plane through `point`. The normal may have any length but zero.
    pub fn new(point: DVec3, normal: DVec3) -> Result<Self, FractureError> {
        check_position(point)?;
        Ok(Self::through(point, normal.try_normalize().ok_or(FractureError::Normal)?))
    }

    #[inline]
    pub(crate) fn through(point: DVec3, unit_normal: DVec3) -> Self {
        Self { normal: unit_normal, offset: unit_normal.dot(point) }
    }

    /// Returns a point's signed distance from the plane, positive in front.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Returns the least and the greatest signed distance of a box from the plane.
    #[inline]
    pub(crate) fn heights(&self, bounds: &Bounds) -> [f64; 2] {
        let (middle, reach) = (self.height(bounds.centre()), self.normal.abs().dot(bounds.size()) / 2.0);
        [middle - reach, middle + reach]
    }

    pub(crate) fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}
