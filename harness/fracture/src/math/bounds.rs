//! Axis-aligned bounding boxes.

use glam::DVec3;

/// An axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "aabb")]
pub struct Bounds {
    /// The box's lowest coordinate on each axis.
    pub min: DVec3,
    /// The box's highest coordinate on each axis.
    pub max: DVec3,
}

impl Bounds {
    /// Returns the smallest box round the points. With no points, `min` is above `max`.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::empty(), |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub(crate) fn empty() -> Self {
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }

    /// Returns the box's length along each axis.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Returns the box's centre.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Returns the distance between opposite corners.
    pub fn diagonal(&self) -> f64 {
        self.size().length()
    }

    #[inline]
    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub(crate) fn with(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the width of the gap between two boxes, or 0 if they meet.
    pub(crate) fn distance_to(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }

    #[inline]
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
