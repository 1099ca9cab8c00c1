//! The separating axis test (SAT): the axis along which two prisms are farthest apart, or overlap least.
//!
//! The candidates are the faces' normals and the cross products of edges (Gottschalk, Lin and Manocha 1996, "OBBTree").

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::prism::Prism;

/// The squared sine below which two edges count as parallel, since their cross product is then mostly rounding in
/// `f32`.
const PARALLEL_SINE_SQUARED: f32 = 1e-8;

/// Two prisms and the transforms between them. The near prism is the one in whose frame the results are given.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub near: &'a Prism,
    pub far: &'a Prism,
    pub far_to_near: Affine3A,
    pub near_to_far: Affine3A,
}

#[derive(Clone, Copy)]
pub(super) struct Separation {
    /// The unit axis, which points from the near prism to the far one.
    pub axis: Vec3A,
    /// The distance between the prisms along the axis. It is negative if they overlap.
    pub gap: f32,
}

impl Separation {
    const NONE: Self = Self { axis: Vec3A::Z, gap: f32::MIN };

    fn wider(self, other: Self) -> Self {
        if other.gap > self.gap { other } else { self }
    }
}

impl<'a> Pair<'a> {
    pub(super) fn new(near: &'a Prism, far: &'a Prism, rotation: Quat, translation: Vec3) -> Self {
        let far_to_near = Affine3A::from_rotation_translation(rotation, translation);
        let matrix3 = far_to_near.matrix3.transpose();
        let near_to_far = Affine3A { matrix3, translation: -(matrix3 * far_to_near.translation) };
        Self { near, far, far_to_near, near_to_far }
    }

    pub(super) fn swapped(&self) -> Self {
        Self { near: self.far, far: self.near, far_to_near: self.near_to_far, near_to_far: self.far_to_near }
    }

    /// Converts an axis from the near prism's frame to the far one's, and reverses it.
    pub(super) fn axis_from_far(&self, axis: Vec3A) -> Vec3A {
        self.near_to_far.matrix3 * -axis
    }

    pub(super) fn along(&self, axis: Vec3A) -> Separation {
        self.beyond(axis, self.near.reach(axis))
    }

    fn beyond(&self, axis: Vec3A, near_reach: f32) -> Separation {
        let far_start = self.far_to_near.translation.dot(axis) - self.far.reach(self.axis_from_far(axis));
        Separation { axis, gap: far_start - near_reach }
    }

    /// Returns the axis of greatest separation, or an earlier one whose gap is above `enough`. An axis between two
    /// edges must beat every face's by `margin`, since a contact between faces is steadier.
    pub(super) fn max_separation(&self, enough: f32, margin: f32) -> Separation {
        let faces = self.either_way(enough, Self::at_near_faces);
        // With parallel outlines, as in a flat pane that has just broken, the edges give only the faces' axes.
        if faces.gap > enough || self.far_to_near.z_axis.truncate().length_squared() < PARALLEL_SINE_SQUARED {
            return faces;
        }
        let across = Vec3A::Z.cross(self.far_to_near.z_axis).normalize();
        let edges = [self.between_rims(), self.either_way(enough, Self::at_near_rims), self.along(across)]
            .into_iter()
            .fold(self.along(-across), Separation::wider);
        if edges.gap > faces.gap + margin { edges } else { faces }
    }

    fn either_way(&self, enough: f32, search: impl Fn(&Self) -> Separation) -> Separation {
        let near = search(self);
        if near.gap > enough {
            return near;
        }
        let swapped = self.swapped();
        let far = search(&swapped);
        near.wider(Separation { axis: swapped.axis_from_far(far.axis), ..far })
    }

    fn at_near_faces(&self) -> Separation {
        let flat = [Vec3A::Z, Vec3A::NEG_Z].map(|axis| self.beyond(axis, self.near.half_thickness));
        let sides = self.near.sides.iter();
        let sides = sides.map(|side| self.beyond(side.normal.extend(0.0).into(), side.normal.dot(side.corner)));
        sides.fold(flat[0].wider(flat[1]), Separation::wider)
    }

    /// Tests the near prism's rims against the edges through the far prism's thickness. A rim is an edge of an outline.
    fn at_near_rims(&self) -> Separation {
        let sides = self.near.sides.iter().filter_map(|side| {
            let axis = outward_axis(side.normal.extend(0.0).into(), side.normal.perp(), self.far_to_near.z_axis)?;
            Some(self.beyond(axis, axis.truncate().dot(side.corner) + self.near.half_thickness * axis.z.abs()))
        });
        sides.fold(Separation::NONE, Separation::wider)
    }

    fn between_rims(&self) -> Separation {
        let (mut max_separation, far_z) = (Separation::NONE, self.far_to_near.z_axis);
        for far in &self.far.sides {
            let [normal, along] = [far.normal, far.normal.perp()]
                .map(|flat| self.far_to_near.transform_vector3a(flat.extend(0.0).into()));
            let corner = self.far_to_near.transform_point3a(far.corner.extend(0.0).into());
            for near in &self.near.sides {
                let axis = outward_axis(near.normal.extend(0.0).into(), near.normal.perp(), along);
                // Only an axis that leaves one rim and enters the other has those rims as its extremes.
                let Some(axis) = axis.filter(|axis| axis.dot(normal) <= 0.0) else { continue };
                let thickness =
                    self.near.half_thickness * axis.z.abs() + self.far.half_thickness * axis.dot(far_z).abs();
                let gap = axis.dot(corner) - axis.truncate().dot(near.corner) - thickness;
                max_separation = max_separation.wider(Separation { axis, gap });
            }
        }
        max_separation
    }
}

/// Returns the unit axis perpendicular to a rim and to another edge, pointing out of the rim's side. Returns `None` if
/// the two are parallel.
fn outward_axis(side_normal: Vec3A, rim: Vec2, other_edge: Vec3A) -> Option<Vec3A> {
    let axis = Vec3A::from(rim.extend(0.0)).cross(other_edge);
    let sine_squared = axis.length_squared();
    (sine_squared >= PARALLEL_SINE_SQUARED).then(|| axis / sine_squared.sqrt().copysign(axis.dot(side_normal)))
}
