use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Pane, Plane, Solid};

/// The geometry of an object or a piece, in metres and in the coordinates of the whole object.
#[derive(Debug, Clone)]
pub enum Shape {
    /// A box, or a piece of one that cracked straight through.
    Pane(Arc<Pane>),
    /// Any other closed shape.
    Solid(Arc<Solid>),
}

/// Returns a world-space point in the frame of a pose that has no scale.
pub(crate) fn offset_from(pose: &Transform, point: Vec3) -> Vec3 {
    pose.rotation.inverse() * (point - pose.translation)
}

impl Shape {
    /// Returns the volume, in cubic metres.
    pub fn volume(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.volume(),
            Self::Solid(solid) => solid.volume(),
        }
    }

    /// Returns the centre of mass, which is where a piece's `Transform` is.
    pub fn centroid(&self) -> DVec3 {
        match self {
            Self::Pane(pane) => pane.outline().centroid().extend(0.0),
            Self::Solid(solid) => solid.centroid(),
        }
    }

    /// Converts a world-space point to the shape's coordinates, given the pose of its centroid.
    pub fn local(&self, pose: &Transform, point: Vec3) -> DVec3 {
        offset_from(pose, point).as_dvec3() + self.centroid()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Self::Pane(pane) => {
                let corners = pane.outline().corners().iter();
                Bounds::of(corners.flat_map(|corner| [-0.5, 0.5].map(|face| corner.extend(face * pane.thickness()))))
            }
            Self::Solid(solid) => solid.bounds(),
        }
    }

    pub(crate) fn size(&self) -> DVec3 {
        self.bounds().size()
    }

    /// Returns the length across the shape: the diameter of a pane's outline, or the longest side of a solid's bounding
    /// box.
    pub fn length(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.outline().diameter(),
            Self::Solid(_) => self.size().max_element(),
        }
    }

    /// Returns roughly the area that the shape covers when it lies flat.
    pub(crate) fn area(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.outline().area(),
            Self::Solid(_) => {
                let size = self.size();
                (size * size.yzx()).max_element() / 2.0
            }
        }
    }

    pub(crate) fn is_crossed_by(&self, plane: &Plane) -> bool {
        let reaches = |side: f64| {
            let is_beyond = |corner: DVec3| side * plane.height(corner) > 0.0;
            match self {
                Self::Pane(pane) => (pane.outline().corners().iter())
                    .flat_map(|corner| [-0.5, 0.5].map(|face| corner.extend(face * pane.thickness())))
                    .any(is_beyond),
                Self::Solid(solid) => solid.triangles().flatten().any(is_beyond),
            }
        };
        reaches(1.0) && reaches(-1.0)
    }
}
