//! Finds the colliders between a blast and a body, and how much of the blast gets past them.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::{PointQuery, Ray, RayCast};
use bevy_rapier3d::prelude::*;

use crate::components::body::{BreakPending, Standing};
use crate::impact::owners::Owners;
use crate::pose::world_pose;
use crate::touching::PosedShape;
use crate::{Blast, BodyId, Breakable, Debris, Projectile};

/// The length that is trimmed from each end of a line of sight. It keeps the surfaces that the blast's centre and the
/// body lie on, and the walls round a window pane, from counting as shields.
const CLEARANCE_M: f32 = 0.01;
/// The position of a large body's sample points, as a share of the way from the centre of its bounding box to the
/// corners.
const SAMPLE_SHARE: f32 = 0.6;

/// A collider that can block a blast: any but projectiles and loose debris.
struct Shield {
    body: Entity,
    /// The object that the collider belongs to. The parts of one object do not shield each other.
    object: Entity,
    placed: PosedShape,
}

/// The shields in reach of one blast. The resource exists only while that blast is carried out.
#[derive(Resource)]
pub(super) struct Shields {
    centre: Vec3,
    all: Vec<Shield>,
    tree: Bvh,
    /// The bodies that this blast has broken or knocked out, each with the share of energy that it lets through and its
    /// pieces that still stand.
    breached: EntityHashMap<(f32, Vec<PosedShape>)>,
}

pub(super) type SolidCollider = (Without<Sensor>, Without<ColliderDisabled>);

fn in_reach(In(blast): In<Blast>, world: &World, colliders: Query<(Entity, &Collider), SolidCollider>) -> Vec<Shield> {
    let mut shields = Vec::new();
    for (body, collider) in &colliders {
        let own = world.entity(body);
        let is_held =
            own.contains::<Standing>() || own.contains::<BreakPending>() && own.get() != Some(&RigidBody::Dynamic);
        // A breakable's descendant colliders are skipped, since its own collider represents them.
        if own.contains::<Projectile>()
            || own.contains::<Debris>() && !is_held
            || Owners::in_world(world, body).is_some_and(|owner| owner != body)
        {
            continue;
        }
        let placed = PosedShape::new(collider, &world_pose(world, body));
        if placed.bounds.distance_to_local_point(blast.position, true) < blast.radius {
            let mut ancestors = std::iter::successors(Some(body), |it| world.get::<ChildOf>(*it).map(ChildOf::parent));
            let carrier = || ancestors.find(|it| world.get::<RigidBody>(*it).is_some()).unwrap_or(body);
            shields.push(Shield { body, object: own.get().map_or_else(carrier, Breakable::object), placed });
        }
    }
    shields.sort_by_key(|shield| (world.get::<BodyId>(shield.body).copied(), shield.body));
    shields
}

impl Shields {
    /// Collects the colliders within a blast's radius that can block it. A collider that contains the blast's centre is
    /// left out, since it would block the blast in every direction.
    pub(super) fn around(world: &mut World, blast: Blast) -> Self {
        let (centre, mut all) = (blast.position, world.run_system_cached_with(in_reach, blast).unwrap_or_default());
        all.retain(|Shield { placed, .. }| {
            let nearest = || placed.shape.project_point(&placed.pose, centre, false);
            !placed.bounds.contains_local_point(centre)
                || Some(nearest()).is_some_and(|it| !it.is_inside || it.point.distance(centre) < CLEARANCE_M / 10.0)
        });
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, all.iter().map(|it| it.placed.bounds).enumerate());
        Self { centre, all, tree, breached: default() }
    }

    /// Lets a share of the blast through a body, except where its `standing` pieces block the line.
    pub(super) fn breach(&mut self, body: Entity, share: f32, standing: Vec<PosedShape>) {
        self.breached.insert(body, (share.clamp(0.0, 1.0), standing));
    }

    /// Returns the share of the blast that reaches one collider of `object`. `nearest` is the collider's point nearest
    /// to the blast.
    ///
    /// The share is a mean over lines of sight, weighted by the inverse square of their lengths. A piece gets only two
    /// lines.
    pub(super) fn exposure(&self, object: Entity, placed: &PosedShape, nearest: Vec3, is_piece: bool) -> f32 {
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

    /// Returns the share of the blast that reaches a point along one line of sight, ignoring the shields of `object`.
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
