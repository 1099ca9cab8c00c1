//! Stops very fast projectiles at what they cannot break, so that they do not tunnel.
//!
//! Rapier's CCD leaves a ball touching its obstacle, at full speed. The contact in the next step is
//! soft and lets a share of that speed through, which is enough to carry a bullet through a wall.

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use super::sweep::solid_to;
use crate::body::Standing;
use crate::physics::contexts::{Contexts, body_of, movable_kg};
use crate::schedule::Step;
use crate::{BodyId, Breakable, Projectile};

/// A ball touches what is within this many radii of its centre.
const TOUCH_RADII: f32 = 1.1;
/// In a sharp corner, stopping at one face turns the ball towards the other.
const PASSES: usize = 8;

type Ball = (Entity, &'static BodyId, &'static Projectile, &'static Transform, Option<&'static CollisionGroups>);
type Obstacle = (Option<&'static Breakable>, Has<Standing>, Option<&'static BodyId>, &'static RapierColliderHandle);

pub(super) fn stop_at_obstacles(
    contexts: Contexts,
    step: Res<Step>,
    balls: Query<Ball>,
    obstacles: Query<Obstacle>,
    mut velocities: Query<&mut Velocity>,
) {
    for (entity, _, ball, &Transform { translation: centre, .. }, groups) in balls.iter().sort::<&BodyId>() {
        let is_bullet = |own: &&Velocity| ball.is_bullet(own, step.duration_s);
        let Some(mut own) = velocities.get(entity).ok().filter(is_bullet).map(|own| own.linear) else { continue };
        let Some(rapier) = contexts.of(entity) else { continue };
        let mut touches = Vec::new();
        let reach = Sphere::new(TOUCH_RADII * ball.radius);
        rapier.intersect_shape(centre, Quat::IDENTITY, &reach, solid_to(entity, groups), |collider| {
            let body = body_of(&rapier, collider);
            if let Ok((piece, is_standing, id, handle)) = obstacles.get(collider)
                && let Some(collider) = rapier.colliders.colliders.get(handle.0)
                && !balls.contains(body)
                && (is_standing || !piece.is_some_and(|piece| ball.passes(piece.object(), step.frame)))
            {
                let nearest = collider.shape().project_point(collider.position(), centre, true).point;
                touches.push((id.copied(), body, (centre - nearest).normalize_or_zero(), movable_kg(&rapier, body)));
            }
            true
        });
        touches.sort_by_key(|(id, ..)| *id);

        // Inelastic collisions, as Rapier's would be.
        for &(_, body, normal, movable_kg) in touches.iter().cycle().take(PASSES * touches.len()) {
            let other = velocities.get_mut(body).ok();
            let closing = normal * (own - other.as_ref().map_or(Vec3::ZERO, |other| other.linear)).dot(normal).min(0.0);
            let other_share = movable_kg.map_or(0.0, |mass_kg| ball.mass_kg / (ball.mass_kg + mass_kg));
            own -= closing * (1.0 - other_share);
            if let Some(mut other) = other.filter(|_| movable_kg.is_some()) {
                other.linear += closing * other_share;
            }
        }
        if let Some(mut velocity) = velocities.get_mut(entity).ok().filter(|_| !touches.is_empty()) {
            velocity.linear = own;
        }
    }
}
