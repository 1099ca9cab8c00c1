//! Fires the scene's balls.

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{BodyIds, Debris, Projectile};
use shatterbench_scene::StepKind;

use super::aim::{Rankings, Sights};
use crate::playback::{Began, Playback, to_vec3};
use crate::spawn::BallModel;

type Gun<'w, 's> = (Commands<'w, 's>, Res<'w, Playback>, Sights<'w, 's>, Res<'w, BallModel>, ResMut<'w, BodyIds>);

/// In most frames it touches nothing but the list of shots.
pub(super) fn fire_due_shots(world: &mut World, gun: &mut SystemState<Gun>) -> Result {
    let Playback { scene, frame } = world.resource();
    if scene.shots.iter().any(|shot| shot.frame() == *frame) {
        fire(gun.get_mut(world)?);
        gun.apply(world);
    }
    Ok(())
}

fn fire((mut commands, playback, sights, model, mut ids): Gun) {
    let mut rankings = Rankings::default();
    for (index, shot) in playback.scene.shots.iter().enumerate().filter(|(_, shot)| shot.frame() == playback.frame) {
        let (from, radius, mass_kg) = (to_vec3(shot.from), shot.radius as f32, shot.mass as f32);
        let velocity = sights.launch_velocity(shot, &playback.scene, &mut rankings);
        let ball = commands
            .spawn((
                (ids.take(), Debris::default(), Projectile::new(radius, mass_kg)),
                (Transform::from_translation(from).with_scale(Vec3::splat(radius)), model.bundle()),
                (RigidBody::Dynamic, Velocity::linear(velocity), Ccd::enabled(), ActiveHooks::FILTER_CONTACT_PAIRS),
                (Collider::ball(radius), ColliderScale::Absolute(Vec3::ONE), ColliderMassProperties::Mass(mass_kg)),
            ))
            .id();
        commands.trigger(Began { step: StepKind::Shot.at(index), agent: Some(ball), prompted_by: None });
    }
}
