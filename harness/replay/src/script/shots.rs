//! Fires the scene's balls and hitscan rounds.

use std::f64::consts::TAU;

use bevy::ecs::system::SystemState;
use bevy::math::DQuat;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use rand::RngExt;
use rand_pcg::Pcg64;
use shatterbench_destruction::{BodyIds, Debris, Hitscan, Projectile};
use shatterbench_scene::StepKind;

use super::aim::{Aimer, Rankings};
use crate::playback::{Playback, StepBegan, to_vec3};
use crate::spawn::BallModel;

/// The collision group of bullets, and of balls that leave one muzzle together. Its members do not collide with one
/// another.
const ROUNDS: Group = Group::GROUP_1;

type FireParams<'w, 's> = (Commands<'w, 's>, Res<'w, Playback>, Aimer<'w, 's>, Res<'w, BallModel>, ResMut<'w, BodyIds>);

/// Fires the shots that are due in this frame. It fetches its other parameters only then, so most frames read nothing
/// but the list of shots.
pub(super) fn fire_due_shots(world: &mut World, params: &mut SystemState<FireParams>) -> Result {
    let Playback { scene, frame, .. } = world.resource();
    if scene.shots.iter().any(|shot| shot.frame() == *frame) {
        fire(params.get_mut(world)?);
        params.apply(world);
    }
    Ok(())
}

fn fire((mut commands, playback, aimer, model, mut ids): FireParams) {
    let mut rankings = Rankings::default();
    let due: Vec<_> = playback.scene.shots.iter().enumerate().filter(|(_, it)| it.frame() == playback.frame).collect();
    for &(index, shot) in &due {
        let (from, radius, mass_kg) = (to_vec3(shot.from), shot.radius as f32, shot.mass as f32);
        let aimed = aimer.launch_velocity(shot, &playback.scene, &mut rankings);
        let (step, velocity) = (StepKind::Shot.at(index), spread(aimed, shot.spread_deg, playback.seed, index));
        if shot.hitscan {
            let agent = StepBegan::request(&mut commands, step, None);
            commands.trigger(Hitscan::new(from, velocity, mass_kg).with_radius(radius).by(agent));
            continue;
        }
        let ball = Projectile::new(radius, mass_kg);
        let body = commands
            .spawn((
                (ids.take(), Debris::default(), ball.clone()),
                (Transform::from_translation(from).with_scale(Vec3::splat(radius)), model.bundle()),
                (RigidBody::Dynamic, Velocity::linear(velocity), Ccd::enabled(), ActiveHooks::FILTER_CONTACT_PAIRS),
                (Collider::ball(radius), ColliderScale::Absolute(Vec3::ONE), ColliderMassProperties::Mass(mass_kg)),
            ))
            .id();
        if ball.is_bullet() || due.iter().filter(|(_, other)| other.from == shot.from).nth(1).is_some() {
            commands.entity(body).insert(CollisionGroups::new(ROUNDS, !ROUNDS));
        }
        commands.trigger(StepBegan { step, agent: Some(body), prompted_by: None });
    }
}

/// Rotates a round's velocity to a random direction within the cone round it. The direction depends only on the job's
/// seed and the round's index, so every method gets the same one.
fn spread(velocity: Vec3, half_angle_deg: f64, seed: u64, round: usize) -> Vec3 {
    if half_angle_deg == 0.0 {
        return velocity;
    }
    let mut random = Pcg64::new(seed.into(), round as u128);
    // Directions are spread evenly over a sphere's cap if their cosines are.
    let cosine = 1.0 - random.random::<f64>() * (1.0 - half_angle_deg.to_radians().cos());
    let (axis, speed) = velocity.as_dvec3().normalize_and_length();
    let aside = DQuat::from_axis_angle(axis, random.random::<f64>() * TAU) * axis.any_orthonormal_vector();
    (speed * (cosine * axis + (1.0 - cosine * cosine).sqrt() * aside)).as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_fill_their_cone_evenly_and_repeat_with_the_seed() {
        let aimed = vec3(300.0, 0.0, -400.0);
        let rounds = |seed| (0..4000).map(|round| spread(aimed, 10.0, seed, round)).collect::<Vec<_>>();
        let angles: Vec<f32> = rounds(1).iter().map(|it| it.angle_between(aimed).to_degrees()).collect();
        assert!(
            angles.iter().all(|angle| *angle < 10.01) && rounds(1).iter().all(|it| (it.length() - 500.0).abs() < 0.01)
        );
        // A cone of half the angle has a quarter of the area.
        assert!((900..1100).contains(&angles.iter().filter(|angle| **angle < 5.0).count()));
        assert!(rounds(1).iter().sum::<Vec3>().angle_between(aimed).to_degrees() < 0.3);
        assert!(rounds(1) == rounds(1) && rounds(1)[0] != rounds(2)[0]);
    }
}
