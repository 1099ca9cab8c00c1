//! What stands between a blast and a body.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::{Ray, RayCast};

use super::parent::LeftStanding;
use crate::components::body::Standing;
use crate::touching::Placed;

/// Lines of sight leave out this much at each end, so that the surfaces which the charge and the body lie on, and the
/// walls which a pane is let into, do not count.
const CLEARANCE_M: f32 = 0.01;
/// The points of a large body that are looked at lie this share of the way from the centre of its box to the corners.
const SAMPLE_SHARE: f32 = 0.6;

/// A collider that is no loose debris.
pub(super) struct Shield {
    pub body: Entity,
    /// The object that it belongs to. The parts of one object do not shield each other.
    pub object: Entity,
    pub placed: Placed,
}

pub(super) struct Shields {
    centre: Vec3,
    all: Vec<Shield>,
    tree: Bvh,
    /// The bodies that this blast has broken or blown out, with the share of its energy that each lets through.
    breached: EntityHashMap<(f32, Vec<Placed>)>,
}

impl Shields {
    /// A collider in which the charge is buried does not shield.
    pub(super) fn new(centre: Vec3, mut all: Vec<Shield>) -> Self {
        all.retain(|Shield { placed, .. }| {
            let nearest = || placed.shape.project_point(&placed.pose, centre, false);
            !placed.bounds.contains_local_point(centre)
                || Some(nearest()).is_some_and(|it| !it.is_inside || it.point.distance(centre) < CLEARANCE_M / 10.0)
        });
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, all.iter().map(|it| it.placed.bounds).enumerate());
        Self { centre, all, tree, breached: default() }
    }

    /// Lets a share of the blast through a body from now on, except where pieces of it still stand.
    pub(super) fn breach(&mut self, world: &World, body: Entity, share: f32) {
        let pieces = world.resource::<LeftStanding>().0.get(&body).into_iter().flatten();
        let standing = pieces.filter(|piece| world.get::<Standing>(**piece).is_some());
        let standing = standing.filter_map(|piece| Placed::of(world, *piece)).collect();
        self.breached.insert(body, (share.clamp(0.0, 1.0), standing));
    }

    /// Returns the share of the blast that gets to a collider of an object, whose nearest point is given.
    ///
    /// It is a mean over lines of sight, weighted by the inverse square of their lengths. A piece needs only two.
    pub(super) fn exposure(&self, object: Entity, placed: &Placed, nearest: Vec3, is_piece: bool) -> f32 {
        let bounds = placed.shape.compute_local_aabb();
        let corners = bounds.vertices().map(|corner| bounds.center().lerp(corner, SAMPLE_SHARE));
        let aims = [bounds.center()].into_iter().chain(corners.into_iter().filter(|_| !is_piece));
        let on_surface = |aim: Vec3| {
            let line = Ray::new(self.centre, placed.pose.transform_point(aim) - self.centre);
            let share = if is_piece { Some(1.0) } else { placed.shape.cast_ray(&placed.pose, &line, 2.0, true) };
            share.map(|share| line.point_at(share))
        };
        let (mut passed, mut total) = (0.0, 0.0);
        for point in aims.filter_map(on_surface).chain([nearest]) {
            let weight = point.distance_squared(self.centre).max(CLEARANCE_M * CLEARANCE_M).recip();
            (passed, total) = (passed + weight * self.passing_to(point, object), total + weight);
        }
        passed / total
    }

    fn passing_to(&self, point: Vec3, object: Entity) -> f32 {
        let (direction, length) = (point - self.centre).normalize_and_length();
        if length <= 2.0 * CLEARANCE_M {
            return 1.0;
        }
        let line = Ray::new(self.centre + direction * CLEARANCE_M, direction * (length - 2.0 * CLEARANCE_M));
        let mut passing = 1.0;
        for leaf in self.tree.leaves(|node| node.aabb().intersects_local_ray(&line, 1.0)) {
            let shield = &self.all[leaf as usize];
            if shield.object == object || !shield.placed.is_crossed_by(&line) {
                continue;
            }
            match self.breached.get(&shield.body) {
                Some((share, standing)) if !standing.iter().any(|it| it.is_crossed_by(&line)) => passing *= share,
                _ => return 0.0,
            }
        }
        passing
    }
}
