//! The impact point: where a hit meets a solid, and which way the solid faces there.

use glam::{DMat3, DVec3};

use crate::brep::face::FaceId;
use crate::brep::tiling::TileView;
use crate::math::bounds::Bounds;
use crate::math::triangle::{corners_of, nearest_in};
use crate::recipe::Axes;
use crate::solid::Solid;
use crate::solid::attributes::upright_axes;

/// A solid is flat if its thinnest side is less than this share of its middle side.
const FLAT_RATIO: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Impact {
    /// The impact point, inside the solid or on its surface.
    pub point: DVec3,
    /// The outward unit normal of the plane that flat patterns lie in.
    pub facing: DVec3,
}

impl Impact {
    pub(crate) fn on(solid: &Solid, hit: DVec3, axes: Axes) -> Self {
        let Nearest { point: nearest, normal, .. } = Nearest::on(solid, hit);
        let is_inside =
            (hit - nearest).dot(normal) < 0.0 && solid.parts.iter().any(|part| part.winding_number_at(hit) > 0);

        // A plate that is struck on its edge still cracks across its face.
        let size = solid.original.bounds.size();
        let is_flat = size.min_element() < FLAT_RATIO * (size.element_sum() - size.min_element() - size.max_element());
        let facing = match axes.through().or(is_flat.then(|| size.min_position())) {
            Some(axis) => DVec3::AXES[axis] * if normal[axis] < 0.0 { -1.0 } else { 1.0 },
            None => normal,
        };
        Self { point: if is_inside { hit } else { nearest }, facing }
    }

    /// Returns an impact at the centroid, facing along the thinnest side, for a break with no hit.
    pub(super) fn central(solid: &Solid, axes: Axes) -> Self {
        let axis = axes.through().unwrap_or_else(|| solid.original.bounds.size().min_position());
        Self { point: solid.centroid(), facing: DVec3::AXES[axis] }
    }

    /// Returns the matrix whose columns are right, up and outwards.
    pub(super) fn basis(&self) -> DMat3 {
        let (right, up) = upright_axes(self.facing);
        DMat3::from_cols(right, up, self.facing)
    }
}

/// The point of a surface that is nearest to the hit, of those seen so far.
struct Nearest {
    hit: DVec3,
    point: DVec3,
    normal: DVec3,
    distance_squared: f64,
    face: FaceId,
}

impl Nearest {
    fn on(solid: &Solid, hit: DVec3) -> Self {
        let mut nearest = Self { hit, point: hit, normal: DVec3::Z, distance_squared: f64::INFINITY, face: FaceId(0) };
        for part in &solid.parts {
            if nearest.to_box(&part.bounds) <= nearest.distance_squared {
                part.listed_corners().zip(&part.faces).for_each(|(corners, &face)| nearest.offer(corners, face, false));
            }
        }
        let tiles = solid.parts.iter().flat_map(|part| part.shell.intact.tiles());
        let distance = |view: &TileView| nearest.to_box(&view.tile.bounds).to_bits();
        // The nearest tile goes first, and rules out most others.
        for view in tiles.clone().min_by_key(distance).into_iter().chain(tiles) {
            if nearest.to_box(&view.tile.bounds) <= nearest.distance_squared {
                for (face, corners) in view.triangles() {
                    // The earlier face wins a tie, and tiles are not in the order of the faces.
                    nearest.offer(corners_of(view.positions(), &corners), face, face < nearest.face);
                }
            }
        }
        nearest
    }

    /// Returns the squared distance from the hit to a box.
    #[inline]
    fn to_box(&self, bounds: &Bounds) -> f64 {
        (bounds.min - self.hit).max(self.hit - bounds.max).max(DVec3::ZERO).length_squared()
    }

    #[inline]
    fn offer(&mut self, triangle @ [a, b, c]: [DVec3; 3], face: FaceId, wins_tie: bool) {
        let is_nearer = |squared: f64| squared < self.distance_squared || wins_tie && squared == self.distance_squared;
        if is_nearer(self.to_box(&Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }))
            && let Some(normal) = (b - a).cross(c - a).try_normalize()
        {
            let point = nearest_in(triangle, self.hit);
            let distance_squared = point.distance_squared(self.hit);
            if is_nearer(distance_squared) {
                *self = Self { hit: self.hit, point, normal, distance_squared, face };
            }
        }
    }
}
