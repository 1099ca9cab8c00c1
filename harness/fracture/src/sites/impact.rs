//! The impact point: where a hit meets a solid, and which way the solid faces there.

use glam::{DMat3, DVec3};

use crate::math::triangle::nearest_in;
use crate::recipe::Axes;
use crate::solid::Solid;
use crate::solid::attributes::upright_axes;

/// A solid is flat if its thinnest side is below this share of the next.
const FLAT: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Impact {
    /// Inside the solid, or on its surface.
    pub point: DVec3,
    /// Outwards, square to the plane that flat patterns lie in.
    pub facing: DVec3,
}

impl Impact {
    pub(crate) fn on(solid: &Solid, hit: DVec3, axes: Axes) -> Self {
        let (mut nearest, mut normal, mut least) = (hit, DVec3::Z, f64::INFINITY);
        for triangle @ [a, b, c] in solid.triangles() {
            let to_box = (a.min(b).min(c) - hit).max(hit - a.max(b).max(c)).max(DVec3::ZERO);
            if to_box.length_squared() < least
                && let Some(own_normal) = (b - a).cross(c - a).try_normalize()
            {
                let point = nearest_in(triangle, hit);
                if point.distance_squared(hit) < least {
                    (nearest, normal, least) = (point, own_normal, point.distance_squared(hit));
                }
            }
        }
        let is_inside = (hit - nearest).dot(normal) < 0.0
            && solid.parts.iter().any(|part| part.bounds.contains(hit) && part.shell.encloses(hit));

        // A plate that is struck on its edge still cracks across its face.
        let size = solid.original.bounds.size();
        let is_flat = size.min_element() < FLAT * (size.element_sum() - size.min_element() - size.max_element());
        let facing = match axes.through().or(is_flat.then(|| size.min_position())) {
            Some(axis) => DVec3::AXES[axis] * if normal[axis] < 0.0 { -1.0 } else { 1.0 },
            None => normal,
        };
        Self { point: if is_inside { hit } else { nearest }, facing }
    }

    /// At the centroid, facing along the thinnest side.
    pub(super) fn central(solid: &Solid, axes: Axes) -> Self {
        let axis = axes.through().unwrap_or_else(|| solid.original.bounds.size().min_position());
        Self { point: solid.centroid(), facing: DVec3::AXES[axis] }
    }

    /// Right, up and outwards, as its columns.
    pub(super) fn frame(&self) -> DMat3 {
        let (right, up) = upright_axes(self.facing);
        DMat3::from_cols(right, up, self.facing)
    }
}
