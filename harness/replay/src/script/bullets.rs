//! Stops very fast balls at what they cannot break.
//!
//! Rapier's CCD leaves a ball touching its obstacle, at full speed. The contact in the next step is
//! soft and lets a share of that speed through, which is enough to carry a bullet through a wall.

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use super::breaking::Standing;
use super::{Ball, Playback};
use crate::recorder::BodyId;
use crate::{Breakable, STEP_S};

/// Twice the share of a step's travel that Rapier's softest contact lets through. A ball that would
/// sink less than its radius by this is left to Rapier.
const LEAK_SHARE: f32 = 0.03;
/// A ball touches what is within this many radii of its centre.
const TOUCH_RADII: f32 = 1.1;
/// In a sharp corner, stopping at one face turns the ball towards the other.
const PASSES: usize = 8;

type Obstacle = (
    Option<&'static Breakable>,
    Has<Standing>,
    &'static BodyId,
    &'static Collider,
    &'static Transform,
    &'static RapierRigidBodyHandle,
);

pub(super) fn stop_at_obstacles(
    rapier: ReadRapierContext,
    playback: Res<Playback>,
    balls: Query<(Entity, &BodyId, &Ball, &Transform)>,
    obstacles: Query<Obstacle, Without<Ball>>,
    mut velocities: Query<&mut Velocity>,
) -> Result {
    let rapier = rapier.single()?;
    for (entity, _, ball, &Transform { translation: centre, .. }) in balls.iter().sort::<&BodyId>() {
        if velocities.get(entity)?.linear.length() * STEP_S * LEAK_SHARE < ball.radius {
            continue;
        }
        let mut touches = Vec::new();
        rapier.intersect_shape(
            centre,
            Quat::IDENTITY,
            &Sphere::new(TOUCH_RADII * ball.radius),
            QueryFilter::new(),
            |body| {
                if let Ok((piece, is_standing, id, collider, pose, handle)) = obstacles.get(body)
                    && (is_standing || !piece.is_some_and(|piece| ball.passes(piece, playback.frame)))
                {
                    let normal = (centre - collider.project_point(pose.translation, pose.rotation, centre, true).point)
                        .normalize_or_zero();
                    let movable_kg = rapier
                        .rigidbody_set
                        .bodies
                        .get(handle.0)
                        .filter(|body| body.is_dynamic())
                        .map(|body| body.mass());
                    touches.push((*id, body, normal, movable_kg));
                }
                true
            },
        );
        touches.sort_unstable_by_key(|(id, ..)| *id);

        // Inelastic collisions, as Rapier's would be.
        for &(_, body, normal, movable_kg) in touches.iter().cycle().take(PASSES * touches.len()) {
            let [mut own, mut other] = velocities.get_many_mut([entity, body])?;
            let closing = normal * (own.linear - other.linear).dot(normal).min(0.0);
            let other_share = movable_kg.map_or(0.0, |mass_kg| ball.mass_kg / (ball.mass_kg + mass_kg));
            own.linear -= closing * (1.0 - other_share);
            if movable_kg.is_some() {
                other.linear += closing * other_share;
            }
        }
    }
    Ok(())
}
