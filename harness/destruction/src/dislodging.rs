//! Moves a chunk, a piece that was knocked out of something that still stands, out of its hole.
//!
//! Rigid chunks interlock, and would jam where real ones crumble. So a chunk is sent out by its quickest exit, and
//! passes through the standing parts round it until it is clear.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::prelude::*;
use smallvec::SmallVec;

use crate::Breakable;
use crate::cause::Cause;
use crate::components::body::Dislodged;
use crate::contexts::{Contexts, context_of, gravity_on};
use crate::force::Force;
use crate::motion::{motion_of, set_motion};
use crate::pose::centroid_pose;
use crate::rapier::pass_through::enable_hooks;
use crate::step::Clocks;

/// The least speed at which a chunk leaves its hole, in m/s.
const LEAVING_SPEED: f32 = 2.0;
/// The shortest time in which a chunk is made to leave. A small chunk therefore gets less than [`LEAVING_SPEED`].
const MIN_EXIT_S: f32 = 0.03;
/// The longest time that an exit may take. A chunk with no quicker exit is buried, and stays where it is.
const MAX_EXIT_S: f32 = 1.0;
/// The factor on the cost of an exit against the blow, so that a chunk which can leave by either side goes with the
/// blow.
const AGAINST_BLOW_PENALTY: f32 = 1.3;
/// The factor on the cost of an upward exit, since the chunk may fall back into its hole.
const UPWARD_PENALTY: f32 = 3.0;
/// The least cosine with the vertical at which an exit counts as upward or downward.
const STEEP_COSINE: f32 = 0.7;
/// The share of a chunk's added speed that points away from the hit, so that chunks fan out and do not leave as one
/// plug.
const FAN_SHARE: f32 = 0.2;

struct Exit {
    direction: Vec3,
    distance: f32,
    speed: f32,
}

/// Sends a chunk out through the standing parts of `objects`, which move at the velocity `carried`.
pub(crate) fn dislodge(world: &mut World, chunk: Entity, objects: SmallVec<[Entity; 2]>, carried: Vec3, cause: Cause) {
    let (mut motion, gravity) = (motion_of(world, chunk), gravity_on(world, chunk).unwrap_or_default());
    let (own, down) = (motion.linear - carried, gravity.normalize_or_zero());
    let Some(Exit { direction, distance, speed }) = best_exit(world, chunk, own, down, cause) else { return };
    let boost = speed - own.dot(direction);
    let outwards = (centroid_pose(world, chunk).translation - cause.point).reject_from_normalized(direction);
    motion.linear += boost * (direction + FAN_SHARE * outwards.normalize_or_zero());

    let (clock, is_sliding) = (Clocks::of_body(world, chunk), direction.dot(down) < STEEP_COSINE);
    if is_sliding {
        // `guide_dislodged` cancels a whole step's gravity before each step, which alone would lift the chunk.
        let scale = world.get::<GravityScale>(chunk).map_or(1.0, |scale| scale.0);
        motion.linear += scale * gravity * clock.coming.duration_s / 2.0;
    }
    set_motion(world, chunk, motion);
    world.entity_mut(chunk).insert(Dislodged { until: clock.after(distance / speed, 0.0), objects, is_sliding });
    enable_hooks(world, chunk);
}

/// Returns the cheapest exit that no other fixed collider blocks. The candidates are the object's axes, the line of the
/// blow, and the chunk's present direction.
fn best_exit(world: &World, chunk: Entity, velocity: Vec3, down: Vec3, cause: Cause) -> Option<Exit> {
    let (piece, pose) = (world.get::<Breakable>(chunk)?, centroid_pose(world, chunk));
    let blow = match cause.force {
        Force::Ball(blow) => blow.approach,
        Force::Blast { position, .. } => pose.translation - position,
        _ => pose.translation - cause.point,
    };
    let ((whole_collider, origin), bounds, centroid) =
        (&piece.kind.whole_collider, piece.shape.bounds(), piece.shape.centroid());
    let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - centroid).as_vec3());
    let exit = |direction: Vec3| {
        let own = pose.rotation.inverse() * direction;
        let to_surface =
            whole_collider.raw.cast_local_ray(&Ray::new(centroid.as_vec3() - *origin, own), f32::MAX, false);
        let tail = -(low * own).min(high * own).element_sum();
        let distance = to_surface.unwrap_or(0.0) + tail;
        let speed = velocity.dot(direction).max(LEAVING_SPEED.min(distance / MIN_EXIT_S));
        let penalty = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
        let cost = distance / speed.max(LEAVING_SPEED)
            * penalty(direction.dot(blow) < 0.0, AGAINST_BLOW_PENALTY)
            * penalty(direction.dot(down) < -STEEP_COSINE, UPWARD_PENALTY);
        (distance < speed * MAX_EXIT_S).then_some((cost, Exit { direction, distance, speed }))
    };
    let lines = Vec3::AXES.map(|axis| pose.rotation * axis).into_iter().chain(blow.try_normalize());
    let directions = lines.flat_map(|line| [line, -line]).chain(velocity.try_normalize());
    let mut exits: Vec<(f32, Exit)> = directions.filter_map(exit).collect();
    exits.sort_by(|a, b| a.0.total_cmp(&b.0));

    let is_other = |it: Entity| {
        world.get::<Collider>(it).is_some() && world.get::<Breakable>(it).is_none_or(|it| it.object() != piece.object())
    };
    let (rapier, filter) = (context_of(world, chunk)?, QueryFilter::only_fixed().exclude_sensors());
    let is_open = |exit: &Exit| {
        rapier.cast_ray(pose.translation, exit.direction, exit.distance, true, filter.predicate(&is_other)).is_none()
    };
    exits.into_iter().map(|(_, exit)| exit).find(is_open)
}

type Chunk<'a> =
    (Entity, &'a Dislodged, &'a mut Velocity, Option<&'a GravityScale>, Option<&'a RapierContextEntityLink>);

/// Cancels gravity on sliding chunks, and restores the collisions of chunks that have left their holes.
pub(crate) fn guide_dislodged(
    mut commands: Commands,
    (clocks, contexts): (Res<Clocks>, Contexts),
    mut chunks: Query<Chunk>,
) {
    for (chunk, dislodged, mut velocity, scale, link) in &mut chunks {
        if clocks.since_s(dislodged.until) >= 0.0 {
            commands.entity(chunk).try_remove::<Dislodged>();
        } else if dislodged.is_sliding {
            let gravity = contexts.gravity_on(chunk) * scale.map_or(1.0, |scale| scale.0);
            velocity.linear -= gravity * clocks.of(link).coming.duration_s;
        }
    }
}
