//! Measures the depth of material that a line passes through.

use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{Ray, RayCast};
use bevy_rapier3d::parry::shape::Shape;

/// The distance within which two crossings count as one. A line through an edge crosses both of its triangles.
const SAME_CROSSING_M: f32 = 1e-5;

/// The surfaces that a line crosses: the distance to each, and whether the line enters the material there.
#[derive(Default)]
pub(super) struct Crossings(Vec<(f32, bool)>);

impl Crossings {
    /// Adds the crossings of a collider by a ray with a unit direction, up to a distance.
    pub(super) fn add(&mut self, shape: &dyn Shape, pose: &Pose, ray: &Ray, length: f32) {
        let own = ray.inverse_transform_by(pose);
        if let Some(parts) = shape.as_compound() {
            parts.shapes().iter().for_each(|(offset, part)| self.add(&**part, offset, &own, length));
        } else if let Some(mesh) = shape.as_trimesh() {
            let near = mesh.bvh().leaves(|node| node.aabb().intersects_local_ray(&own, length));
            let crossing = |index| {
                let triangle = mesh.triangle(index);
                Some((triangle.cast_local_ray(&own, length, false)?, triangle.scaled_normal().dot(own.dir) < 0.0))
            };
            let mut found: Vec<(f32, bool)> = near.filter_map(crossing).collect();
            found.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
            found.dedup_by(|later, first| later.1 == first.1 && later.0 - first.0 < SAME_CROSSING_M);
            self.0.extend(found);
        } else if let Some(entry) = shape.cast_local_ray(&own, length, true)
            && let Some(back) = shape.cast_local_ray(&Ray::new(own.point_at(length), -own.dir), length, true)
        {
            self.0.extend([(entry, true), (entry.max(length - back), false)]);
        }
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// Returns the length of the line that is inside any of the colliders, and the distance to its last crossing.
    pub(super) fn depth_and_span(mut self) -> (f32, f32) {
        self.0.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let (mut inside, mut last, mut depth) = (0u32, 0.0, 0.0);
        for (distance, goes_in) in self.0 {
            depth += if inside > 0 { distance - last } else { 0.0 };
            (inside, last) = (if goes_in { inside + 1 } else { inside.saturating_sub(1) }, distance);
        }
        (depth, last)
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;
    use bevy_rapier3d::parry::shape::Cuboid;
    use bevy_rapier3d::prelude::Collider;

    use super::*;

    #[test]
    fn overlaps_count_once_and_hollows_not_at_all() {
        // Three slabs of 0.2 m, of which two overlap by 0.1 m. The line goes through the diagonals of their faces.
        let (half, offsets) = (vec3(1.0, 1.0, 0.1), [0.1, 0.2, 0.9].map(|z| Vec3::Z * z));
        let hulls = offsets.map(|offset| (offset, Quat::IDENTITY, Collider::cuboid(half.x, half.y, half.z)));
        let (mut corners, mut triangles) = (Vec::new(), Vec::new());
        for offset in offsets {
            let (own, faces) = Cuboid::new(half).to_trimesh();
            triangles.extend(faces.iter().map(|face| face.map(|corner| corner + corners.len() as u32)));
            corners.extend(own.iter().map(|corner| *corner + offset));
        }
        for collider in [Collider::compound(hulls.into()), Collider::trimesh(corners, triangles).unwrap()] {
            let mut crossings = Crossings::default();
            crossings.add(&*collider.raw, &Pose::IDENTITY, &Ray::new(Vec3::NEG_Z, Vec3::Z), 5.0);
            let (depth, span) = crossings.depth_and_span();
            assert!((depth - 0.5).abs() < 1e-4 && (span - 2.0).abs() < 1e-4, "{depth}, {span}");
        }
    }
}
