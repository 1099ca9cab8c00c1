//! Gives new projectiles their ids, and makes projectiles of a game's fast balls.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::contexts::{Contexts, rapier_body};
use crate::{BodyId, BodyIds, Breakable, Fragile, Projectile};

/// New projectiles, and bodies that may turn out to be.
#[derive(Resource, Default)]
pub(super) struct NewBalls(Vec<Entity>);

pub(super) fn note_new_ball(added: On<Add, (Projectile, Ccd)>, mut new: ResMut<NewBalls>) {
    if new.0.last() != Some(&added.entity) {
        new.0.push(added.entity);
    }
}

pub(super) fn has_new_balls(new: Res<NewBalls>) -> bool {
    !new.0.is_empty()
}

type Ball = (Has<Projectile>, Has<BodyId>, Has<RigidBody>, Has<RapierRigidBodyHandle>);

pub(super) fn infer_projectiles(
    mut commands: Commands,
    (mut new, mut ids): (ResMut<NewBalls>, ResMut<BodyIds>),
    contexts: Contexts,
    balls: Query<Ball, (Without<Fragile>, Without<Breakable>)>,
) {
    new.0.retain(|&ball| {
        let Ok((is_projectile, has_id, is_body, is_in_rapier)) = balls.get(ball) else { return false };
        if !is_projectile {
            let Some(projectile) = contexts.of(ball).and_then(|rapier| as_projectile(&rapier, ball)) else {
                return is_body && !is_in_rapier;
            };
            commands.entity(ball).try_insert(projectile);
        }
        if !has_id {
            commands.entity(ball).try_insert(ids.take());
        }
        false
    });
}

fn as_projectile(rapier: &RapierContext, entity: Entity) -> Option<Projectile> {
    let body = rapier_body(rapier, entity).filter(|body| body.is_dynamic() && body.is_ccd_enabled())?;
    let &[collider] = body.colliders() else { return None };
    let collider = rapier.colliders.colliders.get(collider).filter(|collider| !collider.is_sensor())?;
    let is_centred = collider.position_wrt_parent()?.translation == Vec3::ZERO;
    let ball = collider.shape().as_ball().filter(|_| is_centred)?;
    Some(Projectile { is_inferred: true, ..Projectile::new(ball.radius, body.mass()) })
}
