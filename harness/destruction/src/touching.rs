//! Finds which bodies touch. It reads only their colliders, so it works for every method's pieces.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{Ray, RayCast, contact, distance};
use bevy_rapier3d::parry::shape::{Shape, SharedShape};
use bevy_rapier3d::prelude::Collider;

use crate::pose::world_pose;

/// The widest gap across which two pieces touch, as a share of the smaller one's diagonal. Hulls lie a little inside
/// their pieces, and an artist's pieces have a margin between them.
const GAP_SHARE: f32 = 0.02;

/// The indices of the pieces that one piece touches.
pub(crate) type Touching = Arc<[u32]>;

#[derive(Clone)]
pub(crate) struct PosedShape {
    pub shape: SharedShape,
    pub pose: Pose,
    pub bounds: Aabb,
}

impl PosedShape {
    pub(crate) fn new(collider: &Collider, pose: &Transform) -> Self {
        let pose = Pose::from_parts(pose.translation, pose.rotation);
        Self { shape: collider.raw.clone(), pose, bounds: collider.raw.compute_aabb(&pose) }
    }

    /// Returns a body's collider in its present pose, or `None` if the game has despawned the body.
    pub(crate) fn of(world: &World, body: Entity) -> Option<Self> {
        Some(Self::new(world.get(body)?, &world_pose(world, body)))
    }

    pub(crate) fn diagonal(&self) -> f32 {
        self.bounds.extents().length()
    }

    pub(crate) fn is_within(&self, gap: f32, other: &PosedShape) -> bool {
        self.bounds.loosened(gap).intersects(&other.bounds)
            && are_within(gap, (&*self.shape, &self.pose), (&*other.shape, &other.pose))
    }

    /// Returns the gap across which two pieces of one object touch.
    pub(crate) fn gap_to_sibling(&self, other: &PosedShape) -> f32 {
        GAP_SHARE * self.diagonal().min(other.diagonal())
    }

    pub(crate) fn touches(&self, other: &PosedShape) -> bool {
        self.is_within(self.gap_to_sibling(other), other)
    }

    pub(crate) fn nearest_to(&self, point: Vec3) -> Vec3 {
        self.shape.project_point(&self.pose, point, true).point
    }

    /// Returns whether the segment from the ray's origin to one length of its direction crosses the shape.
    pub(crate) fn is_crossed_by(&self, line: &Ray) -> bool {
        self.bounds.intersects_local_ray(line, 1.0) && self.shape.intersects_ray(&self.pose, line, 1.0)
    }
}

/// Returns whether two shapes are within a gap of each other. The search stops at the first pair of parts that are,
/// where parry would go on to find the nearest pair.
fn are_within(gap: f32, first: (&dyn Shape, &Pose), second: (&dyn Shape, &Pose)) -> bool {
    let Some(parts) = first.0.as_composite_shape() else {
        if second.0.as_composite_shape().is_some() {
            return are_within(gap, second, first);
        }
        // Parry cannot measure the distance to a height field, so a contact query is the fallback.
        let by_contact = |_| contact(first.1, first.0, second.1, second.0, gap).is_ok_and(|it| it.is_some());
        return distance(first.1, first.0, second.1, second.0).map_or_else(by_contact, |apart| apart <= gap);
    };
    let region = second.0.compute_aabb(&first.1.inv_mul(second.1)).loosened(gap);
    parts.bvh().intersect_aabb(&region).any(|index| {
        let mut is_near = false;
        parts.map_part_at(index, &mut |offset, part, _| {
            is_near = are_within(gap, second, (part, &offset.map_or(*first.1, |offset| *first.1 * *offset)));
        });
        is_near
    })
}

/// Returns the pieces that each piece touches. It uses sweep and prune, along the axis in which the pieces spread most.
pub(crate) fn among(pieces: &[PosedShape]) -> Vec<Touching> {
    let all = pieces.iter().map(|piece| piece.bounds).reduce(|all, one| all.merged(&one));
    let axis = all.map_or(0, |all| all.extents().max_position());
    let start = |index: usize| pieces[index].bounds.mins[axis];
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_unstable_by(|&a, &b| start(a).total_cmp(&start(b)));

    let mut touching = vec![Vec::new(); pieces.len()];
    for (place, &one) in order.iter().enumerate() {
        let bounds = pieces[one].bounds;
        let end = bounds.maxs[axis] + GAP_SHARE * bounds.extents().length();
        for &other in order[place + 1..].iter().take_while(|&&other| start(other) <= end) {
            if pieces[one.max(other)].touches(&pieces[one.min(other)]) {
                touching[one].push(other as u32);
                touching[other].push(one as u32);
            }
        }
    }
    touching.iter_mut().for_each(|others| others.sort_unstable());
    touching.into_iter().map(Touching::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_finds_the_pairs_that_trying_each_finds() {
        let scattered = |index: u32| (vec3(2f32.sqrt(), 3f32.sqrt(), 5f32.sqrt()) * index as f32).fract();
        let balls: Vec<Collider> = (0..200).map(|index| Collider::ball(0.02 + 0.2 * scattered(7 * index).y)).collect();
        let place =
            |(ball, index)| PosedShape::new(ball, &Transform::from_translation(scattered(index) * vec3(1.0, 3.0, 2.0)));
        let pieces: Vec<PosedShape> = balls.iter().zip(0..).map(place).collect();
        let found = among(&pieces);
        for (one, found) in found.iter().enumerate() {
            let touches = |other: &u32| *other as usize != one && pieces[one].touches(&pieces[*other as usize]);
            assert_eq!(**found, *Vec::from_iter((0..200).filter(touches)));
        }
        assert!(found.iter().map(|others| others.len()).sum::<usize>() > 200);
    }
}
