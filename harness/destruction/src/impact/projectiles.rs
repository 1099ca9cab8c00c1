//! Gives new projectiles their ids, and makes projectiles of a game's fast balls.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::contexts::{Contexts, rapier_body};
use crate::schedule::add_among_rapier;
use crate::step::Clocks;
use crate::{BodyId, BodyIds, Breakable, Fragile, Projectile};

/// The bodies that have been given `Ccd` since Rapier's last step.
#[derive(Resource, Default)]
struct NewBalls(Vec<Entity>);

pub(super) fn add_to(app: &mut App) {
    app.init_resource::<NewBalls>().add_observer(give_id);
    app.add_observer(|added: On<Add, Ccd>, mut new: ResMut<NewBalls>| new.0.push(added.entity));
    add_among_rapier(app, |_, schedule| {
        let infer = infer_projectiles.run_if(|new: Res<NewBalls>| !new.0.is_empty());
        schedule.add_systems(infer.after(PhysicsSet::StepSimulation));
    });
}

fn give_id(
    added: On<Add, Projectile>,
    unnumbered: Query<(), Without<BodyId>>,
    mut ids: ResMut<BodyIds>,
    mut commands: Commands,
) {
    if unnumbered.contains(added.entity) {
        commands.entity(added.entity).try_insert_if_new(ids.take());
    }
}

type Ordinary = (Without<Projectile>, Without<Fragile>, Without<Breakable>);

fn infer_projectiles(
    mut commands: Commands,
    mut new: ResMut<NewBalls>,
    (contexts, clocks): (Contexts, Res<Clocks>),
    balls: Query<Option<&RapierContextEntityLink>, Ordinary>,
) {
    // Rapier works out a body's mass in its first step.
    let has_stepped = |ball: &mut Entity| !balls.get(*ball).is_ok_and(|link| clocks.of(link).coming.is_paused());
    for ball in new.0.extract_if(.., has_stepped).filter(|ball| balls.contains(*ball)) {
        if let Some(projectile) = contexts.of(ball).and_then(|rapier| as_projectile(&rapier, ball)) {
            commands.entity(ball).try_insert(projectile);
        }
    }
}

fn as_projectile(rapier: &RapierContext, entity: Entity) -> Option<Projectile> {
    let body = rapier_body(rapier, entity).filter(|body| body.is_dynamic() && body.is_ccd_enabled())?;
    let &[collider] = body.colliders() else { return None };
    let collider = rapier.colliders.colliders.get(collider).filter(|collider| !collider.is_sensor())?;
    let is_centred = collider.position_wrt_parent()?.translation == Vec3::ZERO;
    let ball = collider.shape().as_ball().filter(|_| is_centred)?;
    Some(Projectile { is_inferred: true, ..Projectile::new(ball.radius, body.mass()) })
}
