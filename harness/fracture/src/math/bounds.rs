//! Axis-aligned bounding boxes.

use glam::DVec3;

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "aabb")]
pub struct Bounds {
    /// The lowest coordinates.
    pub min: DVec3,
    /// The highest.
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box round the points. With no points, `min` is above `max`.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::empty(), |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub(crate) fn empty() -> Self {
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }

    /// Its sides.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Its middle.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The distance between opposite corners.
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

    /// The width of the gap between the two, or 0.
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
