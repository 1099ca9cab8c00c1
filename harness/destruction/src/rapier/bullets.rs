//! Stops very fast projectiles at what they cannot break, so that they do not tunnel.

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use crate::components::body::Standing;
use crate::contexts::{Contexts, body_of, movable_kg, solid_to};
use crate::impact::queue::Hits;
use crate::motion::{Motions, motion_of, set_motion};
use crate::schedule::add_before_rapier;
use crate::step::Clocks;
use crate::{BodyId, Breakable, DestructionSystems, Projectile};

/// The distance from a ball's centre, in radii, within which a collider counts as touching it.
const TOUCH_RADII: f32 = 1.1;
/// The number of passes that are made over a ball's contacts to stop it. In a sharp corner, stopping at one face turns
/// the ball towards the other.
const PASSES: usize = 8;
/// Twice the share of a step's travel that Rapier's softest contact lets through.
const LEAK_SHARE: f32 = 0.03;

/// Stops a very fast [`Projectile`] at what it touches and cannot break.
///
/// Rapier's CCD leaves a ball touching its obstacle, at full speed. The contact in the next step is soft and lets a
/// share of that speed through, which is enough to carry a bullet through a wall. A ball that became a projectile
/// automatically is left alone until it has broken something.
#[derive(Debug, Default)]
pub struct BulletsPlugin;

impl Plugin for BulletsPlugin {
    fn build(&self, app: &mut App) {
        add_before_rapier(app, |_, schedule| {
            let stop = stop_at_obstacles.run_if(|hits: Res<Hits>| hits.longest_travel_radii * LEAK_SHARE >= 1.0);
            schedule.add_systems(stop.in_set(DestructionSystems::Debris));
        });
    }
}

type BallData<'a> =
    (Entity, &'a BodyId, &'a Projectile, Option<&'a CollisionGroups>, Option<&'a RapierContextEntityLink>);
type Obstacle<'a> = (Option<&'a Breakable>, Has<Standing>, Option<&'a BodyId>, &'a RapierColliderHandle);

/// A body that a bullet touches: its id, its entity, the direction from it to the bullet, and its mass if it is
/// dynamic.
type ObstacleContact = (Option<BodyId>, Entity, Vec3, Option<f32>);

fn stop_at_obstacles(
    mut commands: Commands,
    (clocks, contexts, motions): (Res<Clocks>, Contexts, Motions),
    balls: Query<BallData>,
    obstacles: Query<Obstacle>,
) {
    let mut stopped = Vec::new();
    for (entity, &id, ball, groups, link) in
        balls.iter().filter(|(_, _, ball, ..)| !(ball.is_inferred && ball.broken.is_empty()))
    {
        let Some(rapier) = contexts.of(entity) else { continue };
        let leak = motions.linear(&rapier, entity).length() * clocks.of(link).coming.duration_s * LEAK_SHARE;
        let Some(centre) = motions.position(&rapier, entity).filter(|_| leak >= ball.radius) else { continue };
        let mut touches: Vec<ObstacleContact> = Vec::new();
        let reach = Sphere::new(TOUCH_RADII * ball.radius);
        rapier.intersect_shape(centre, Quat::IDENTITY, &reach, solid_to(entity, groups), |collider| {
            let body = body_of(&rapier, collider);
            if let Ok((piece, is_standing, id, handle)) = obstacles.get(collider)
                && let Some(collider) = rapier.colliders.colliders.get(handle.0)
                && !balls.contains(body)
                && !piece.is_some_and(|piece| ball.passes(piece, is_standing, &clocks))
            {
                let nearest = collider.shape().project_point(collider.position(), centre, true).point;
                touches.push((id.copied(), body, (centre - nearest).normalize_or_zero(), movable_kg(&rapier, body)));
            }
            true
        });
        touches.sort_by_key(|(id, ..)| *id);
        stopped.extend((!touches.is_empty()).then_some((id, entity, ball.mass_kg, touches)));
    }
    stopped.sort_by_key(|(id, ..)| *id);
    for (_, bullet, mass_kg, touches) in stopped {
        commands.queue(move |world: &mut World| collide_inelastically(world, bullet, mass_kg, &touches));
    }
}

fn collide_inelastically(world: &mut World, bullet: Entity, mass_kg: f32, touches: &[ObstacleContact]) {
    let mut own = motion_of(world, bullet);
    for &(_, body, normal, movable_kg) in touches.iter().cycle().take(PASSES * touches.len()) {
        let mut other = motion_of(world, body);
        let closing = normal * (own.linear - other.linear).dot(normal).min(0.0);
        let other_share = movable_kg.map_or(0.0, |other_kg| mass_kg / (mass_kg + other_kg));
        own.linear -= closing * (1.0 - other_share);
        if movable_kg.is_some() {
            other.linear += closing * other_share;
            set_motion(world, body, other);
        }
    }
    set_motion(world, bullet, own);
}
