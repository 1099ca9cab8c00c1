//! The prism, a convex outline with a thickness, which is the shape of a flat pane's piece or of a box.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::shape::ConvexPolyhedron;
use shatterbench_fracture::Pane;
use smallvec::SmallVec;

/// The cosine below which an angle counts as a right angle, allowing for `f32` rounding.
const RIGHT_ANGLE_COSINE: f32 = 1e-4;
/// The limit on a prism's sides. A contact's id holds the indices of two edges, in seven bits each.
const MAX_SIDES: usize = 126;

/// A convex outline extruded along Z. The outline lies in the XY plane, anticlockwise, and the thickness is centred on
/// it.
#[derive(Clone)]
pub(super) struct Prism {
    pub sides: SmallVec<[Side; 8]>,
    pub half_thickness: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The corner at which the side starts. It ends at the next side's corner.
    pub corner: Vec2,
    /// The outward unit normal.
    pub normal: Vec2,
}

/// One face of a prism. Its corners go anticlockwise as seen from outside.
pub(super) struct Face {
    pub id: u8,
    pub normal: Vec3A,
    pub corners: SmallVec<[Vec3A; 12]>,
}

impl Prism {
    /// Returns a flat pane's prism, relative to its centroid, or `None` if the pane has too many sides.
    pub(super) fn of_pane(pane: &Pane) -> Option<Self> {
        let (corners, centroid) = (pane.outline().corners(), pane.outline().centroid());
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(|(from, to)| {
            Some(Side { corner: (from - centroid).as_vec2(), normal: (from - to).perp().try_normalize()?.as_vec2() })
        });
        let prism = Self { sides: sides.collect(), half_thickness: pane.thickness() as f32 / 2.0 };
        (prism.sides.len() < MAX_SIDES).then_some(prism)
    }

    /// Returns a hull as a prism along Z, if it is one: every face is parallel to Z, or is one of two caps at equal
    /// distances from the origin.
    pub(super) fn of_hull(hull: &ConvexPolyhedron) -> Option<Self> {
        let half_thickness = hull.points().first()?.z.abs();
        let is_on_an_end = |point: &Vec3| (point.z.abs() - half_thickness).abs() <= RIGHT_ANGLE_COSINE * half_thickness;
        let is_square =
            |normal: Vec3| normal.z.abs() < RIGHT_ANGLE_COSINE || normal.truncate().length() < RIGHT_ANGLE_COSINE;
        if !(hull.points().iter().all(is_on_an_end) && hull.faces().iter().all(|face| is_square(face.normal))) {
            return None;
        }
        let front: Vec<Vec2> =
            hull.points().iter().filter(|point| point.z > 0.0).map(|point| point.truncate()).collect();
        let corners = convex_outline(front);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let sides =
            sides.filter_map(|(&corner, to)| Some(Side { corner, normal: (corner - to).perp().try_normalize()? }));
        Some(Self { sides: sides.collect(), half_thickness })
            .filter(|prism| (3..MAX_SIDES).contains(&prism.sides.len()))
    }

    pub(super) fn of_box(half_size: Vec3) -> Self {
        let side = |normal: Vec2| Side { corner: (normal - normal.perp()) * half_size.truncate(), normal };
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(side);
        Self { sides: SmallVec::from_slice(&sides), half_thickness: half_size.z }
    }

    /// Returns how far the prism extends along a direction, which is its support function.
    pub(super) fn reach(&self, direction: Vec3A) -> f32 {
        let flat = direction.truncate();
        let farther = |most: f32, along: f32| if along > most { along } else { most };
        self.sides.iter().map(|side| side.corner.dot(flat)).fold(f32::MIN, farther)
            + self.half_thickness * direction.z.abs()
    }

    pub(super) fn bounds(&self, pose: &Pose) -> Aabb {
        let axes = Mat3A::from_quat(pose.rotation);
        let corners = self.sides.iter().map(|side| axes.x_axis * side.corner.x + axes.y_axis * side.corner.y);
        let (low, high) = corners.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (centre, thickness) = (Vec3A::from(pose.translation), axes.z_axis.abs() * self.half_thickness);
        Aabb::new((centre + low - thickness).into(), (centre + high + thickness).into())
    }

    /// Returns the index of the face whose normal is nearest to a direction, and the cosine between the two.
    pub(super) fn facing(&self, direction: Vec3A) -> (usize, f32) {
        let flat = (self.sides.len() + usize::from(direction.z < 0.0), direction.z.abs());
        let sides = self.sides.iter().map(|side| side.normal.dot(direction.truncate())).enumerate();
        sides.fold(flat, |best, side| if side.1 > best.1 { side } else { best })
    }

    /// Returns a face by its index. The sides come first, then the front, then the back.
    pub(super) fn face(&self, number: usize) -> Face {
        let (count, z) = (self.sides.len(), self.half_thickness);
        let at = |side: &Side, z: f32| Vec3A::from(side.corner.extend(z));
        let (normal, corners) = match self.sides.get(number) {
            Some(side) => {
                let next = self.sides.get(number + 1).unwrap_or(&self.sides[0]);
                let corners = [at(side, -z), at(next, -z), at(next, z), at(side, z)];
                (side.normal.extend(0.0).into(), SmallVec::from_slice(&corners))
            }
            None if number == count => (Vec3A::Z, self.sides.iter().map(|side| at(side, z)).collect()),
            None => (Vec3A::NEG_Z, self.sides.iter().rev().map(|side| at(side, -z)).collect()),
        };
        Face { id: number as u8, normal, corners }
    }
}

/// Returns the corners of a convex outline round the origin, anticlockwise, given points on that outline.
fn convex_outline(mut points: Vec<Vec2>) -> Vec<Vec2> {
    let angle = |point: &Vec2| libm::atan2f(point.y, point.x);
    points.sort_unstable_by(|a, b| angle(a).total_cmp(&angle(b)));
    // Collinear points are dropped. A cut through a face's diagonal leaves one in the middle of an edge, or of a cap.
    let is_corner = |points: &[Vec2], index: usize| {
        let [before, at, after] = [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
        (at - before).perp_dot(after - at) > RIGHT_ANGLE_COSINE * before.distance(at) * at.distance(after)
    };
    while let Some(index) = (0..points.len()).find(|&index| !is_corner(&points, index)) {
        points.remove(index);
    }
    points
}
