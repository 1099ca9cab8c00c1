//! Turns a shot's target into a velocity.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyId, Breakable, Shape};
use shatterbench_scene::{Aim, PieceAim, PieceChoice, Scene, Shot};

use crate::playback::{GRAVITY, Objects, Poses, STEP_S, to_vec3};

/// The downward speed above which a piece counts as falling even if it has contacts, in m/s. Pieces that fall together
/// still touch each other.
const FALLING_SPEED: f32 = 1.0;

/// The number of best-ranked pieces that are tried as targets. Each costs two shape casts.
const BEST_TRIED: usize = 16;
/// The most pieces that are tried beyond the best, sampled evenly from the rest of the ranking.
const OTHERS_TRIED: usize = 48;

/// Each object's bodies in two orders: largest first, and smallest first. They are sorted at most once in a frame.
#[derive(Default)]
pub(super) struct Rankings(Option<EntityHashMap<[Vec<Entity>; 2]>>);

/// The parts of the world that aiming reads.
#[derive(SystemParam)]
pub(super) struct Aimer<'w, 's> {
    rapier: ReadRapierContext<'w, 's>,
    objects: Res<'w, Objects>,
    pieces: Query<'w, 's, (Entity, &'static BodyId, &'static Breakable)>,
    poses: Poses<'w, 's>,
    velocities: Query<'w, 's, &'static Velocity>,
    colliders: Query<'w, 's, &'static Collider>,
}

impl Aimer<'_, '_> {
    /// Returns a ball's initial velocity: the shot's speed along the line of sight, plus the lift that cancels its
    /// drop.
    pub(super) fn launch_velocity(&self, shot: &Shot, scene: &Scene, rankings: &mut Rankings) -> Vec3 {
        let from = to_vec3(shot.from);
        let target = match &shot.at {
            Aim::Point(point) => to_vec3(*point),
            Aim::Piece(aim) => self.lead_piece(shot, aim, rankings).unwrap_or_else(|| {
                // Every piece has been removed as debris.
                scene.index_of(&aim.of).map_or(from, |object| to_vec3(scene.objects[object].position))
            }),
        };
        // Rapier adds gravity before each substep's move, so a body drops a little further than on its parabola.
        let substeps = self.rapier.single().map_or(1, |it| it.simulation.integration_parameters.num_solver_iterations);
        let falling_s = if shot.hitscan { 0.0 } else { flight_s(shot, target) + STEP_S / substeps as f32 };
        (target - from).normalize_or(Vec3::NEG_Z) * shot.speed as f32 - GRAVITY * falling_s / 2.0
    }

    fn rank(&self) -> EntityHashMap<[Vec<Entity>; 2]> {
        let mut by_object = EntityHashMap::<Vec<(f64, BodyId, Entity)>>::default();
        for (entity, id, piece) in &self.pieces {
            by_object.entry(piece.object()).or_default().push((piece.shape().volume(), *id, entity));
        }
        let rank = |(object, mut pieces): (Entity, Vec<(f64, BodyId, Entity)>)| {
            let in_order = [-1.0, 1.0].map(|sign: f64| {
                pieces.sort_unstable_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)).then(a.1.cmp(&b.1)));
                pieces.iter().map(|&(.., entity)| entity).collect()
            });
            (object, in_order)
        };
        by_object.into_iter().map(rank).collect()
    }

    /// Returns where the chosen piece will be when the ball arrives. Pieces behind an obstacle are skipped, unless all
    /// of them are.
    fn lead_piece(&self, shot: &Shot, aim: &PieceAim, rankings: &mut Rankings) -> Option<Vec3> {
        let (from, radius) = (to_vec3(shot.from), shot.radius as f32);
        let object = self.objects.named(&aim.of)?;
        let [largest_first, smallest_first] = rankings.0.get_or_insert_with(|| self.rank()).get(&object)?;
        let ranked = match aim.piece {
            PieceChoice::Largest => largest_first,
            PieceChoice::Smallest => smallest_first,
        };
        let (best, others) = ranked.split_at(BEST_TRIED.min(ranked.len()));
        let tried = best.iter().chain(others.iter().step_by(others.len().div_ceil(OTHERS_TRIED).max(1)));

        let rapier = self.rapier.single().ok()?;
        let is_in_reach = |&(piece, target): &(Entity, Vec3)| {
            let (ball, travel) = (Sphere::new(radius), target - from);
            // This returns the fraction of its path at which the ball first hits a body that `among` accepts.
            let first_hit = |among: &dyn Fn(Entity) -> bool| {
                let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..default() };
                let among = |body| among(body);
                let filter = QueryFilter::new().predicate(&among);
                rapier
                    .cast_shape(from, Quat::IDENTITY, travel, &ball, options, filter)
                    .map(|(_, hit)| hit.time_of_impact)
            };
            // If the cast misses because the piece is not there yet, the ball hits one radius short of the target.
            let arrival = first_hit(&|entity| entity == piece).unwrap_or(1.0 - radius / travel.length());
            let is_same_object = |entity| self.pieces.get(entity).is_ok_and(|(_, _, other)| other.object() == object);
            first_hit(&|entity| !is_same_object(entity)).is_none_or(|obstacle| obstacle > arrival)
        };
        let mut targets = tried.filter_map(|&piece| Some((piece, self.predict(&rapier, piece, shot)?)));
        targets.clone().find(is_in_reach).or_else(|| targets.next()).map(|(_, target)| target)
    }

    /// Predicts where a piece will be after the ball's flight: falling if it is loose, and stopped by fixed objects.
    fn predict(&self, rapier: &RapierContext, piece: Entity, shot: &Shot) -> Option<Vec3> {
        let (breakable, pose) = (self.pieces.get(piece).ok()?.2, self.poses.of(piece)?);
        let body = rapier.colliders.collider_parent(rapier.rigidbody_set, piece)?;
        let velocity = self.velocities.get(body).ok()?;
        let is_dynamic = rapier.rigidbody_set.bodies.get(*rapier.rigidbody_set.entity2body().get(&body)?)?.is_dynamic();
        let is_touching = || rapier.contact_pairs_with(piece).any(|pair| pair.has_any_active_contact());
        let is_falling = is_dynamic && (velocity.linear.y < -FALLING_SPEED || !is_touching());
        let acceleration = if is_falling { GRAVITY } else { Vec3::ZERO };

        // The centroid of a curved piece can lie outside it, so the nearest point of its collider is used.
        let own = self.colliders.get(piece).ok().filter(|_| matches!(breakable.shape(), Shape::Solid(_)));
        let start = own.map_or(pose.translation, |own| {
            own.project_point(pose.translation, pose.rotation, pose.translation, true).point
        });
        let mut target = start;
        // The flight time depends on the target, so this iterates. It converges quickly for any ball that can catch the
        // piece.
        for _ in 0..3 {
            let flight_s = flight_s(shot, target);
            let travel = (velocity.linear + acceleration * flight_s / 2.0) * flight_s;
            let landing = rapier.cast_ray(start, travel, 1.0, true, QueryFilter::only_fixed().exclude_collider(piece));
            target = start + travel * landing.map_or(1.0, |(_, share)| share);
        }
        Some(target)
    }
}

fn flight_s(shot: &Shot, target: Vec3) -> f32 {
    if shot.hitscan { 0.0 } else { to_vec3(shot.from).distance(target) / shot.speed as f32 }
}
