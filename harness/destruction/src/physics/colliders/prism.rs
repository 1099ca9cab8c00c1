//! A convex outline with a thickness: a piece of a pane, or a box.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::math::Pose;
use shatterbench_fracture::Pane;
use smallvec::SmallVec;

/// The outline lies in the XY plane, anticlockwise, and the thickness is centred on it.
#[derive(Clone)]
pub(super) struct Prism {
    pub sides: SmallVec<[Side; 8]>,
    pub half_thickness: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    /// It runs from here to the next side's corner.
    pub corner: Vec2,
    /// Outward.
    pub normal: Vec2,
}

/// One face. Its corners go anticlockwise as seen from outside.
pub(super) struct Face {
    pub id: u8,
    pub normal: Vec3A,
    pub corners: SmallVec<[Vec3A; 12]>,
}

impl Prism {
    /// Relative to the pane's centroid.
    pub(super) fn of_pane(pane: &Pane) -> Self {
        let (corners, centroid) = (pane.outline().corners(), pane.outline().centroid());
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(|(from, to)| {
            Some(Side { corner: (from - centroid).as_vec2(), normal: (from - to).perp().try_normalize()?.as_vec2() })
        });
        Self { sides: sides.collect(), half_thickness: pane.thickness() as f32 / 2.0 }
    }

    pub(super) fn of_box(half_size: Vec3) -> Self {
        let side = |normal: Vec2| Side { corner: (normal - normal.perp()) * half_size.truncate(), normal };
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(side);
        Self { sides: SmallVec::from_slice(&sides), half_thickness: half_size.z }
    }

    /// How far it extends along a direction.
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

    /// Of the face whose normal is nearest to a direction: its number, and the cosine between the two.
    pub(super) fn facing(&self, direction: Vec3A) -> (usize, f32) {
        let flat = (self.sides.len() + usize::from(direction.z < 0.0), direction.z.abs());
        let sides = self.sides.iter().map(|side| side.normal.dot(direction.truncate())).enumerate();
        sides.fold(flat, |best, side| if side.1 > best.1 { side } else { best })
    }

    /// The sides come first, then the front, then the back.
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
