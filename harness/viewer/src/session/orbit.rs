//! Moves a scene's camera. A move is a share of the picture, and the scene follows the pointer.

use std::f64::consts::{FRAC_PI_2, PI};

use bevy::math::{DQuat, DVec3, Vec2};
use shatterbench_scene::Camera;

/// Straight up or down, a camera would have no way to tell left from right.
const MAX_PITCH: f64 = FRAC_PI_2 - 0.02;
/// What one step of the wheel divides a distance by.
pub(super) const WHEEL_FACTOR: f32 = 1.12;
/// In metres. Bevy draws nothing beyond a thousand.
const DISTANCES: [f64; 2] = [0.01, 500.0];

/// From what it looks at to where it stands.
fn arm(camera: &Camera) -> DVec3 {
    DVec3::from(camera.position) - DVec3::from(camera.look_at)
}

fn with_arm(camera: &Camera, arm: DVec3) -> Camera {
    Camera { position: (DVec3::from(camera.look_at) + arm).into(), look_at: camera.look_at }
}

/// The picture's width is half a turn, and its height a quarter.
pub(super) fn turned(camera: &Camera, by: Vec2) -> Camera {
    let arm = arm(camera);
    let yaw = arm.x.atan2(arm.z) - PI * f64::from(by.x);
    let pitch = (arm.y.atan2(arm.x.hypot(arm.z)) + FRAC_PI_2 * f64::from(by.y)).clamp(-MAX_PITCH, MAX_PITCH);
    with_arm(camera, DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch) * DVec3::Z * arm.length())
}

pub(super) fn slid(camera: &Camera, by: DVec3) -> Camera {
    let [position, look_at] = [camera.position, camera.look_at].map(|point| (DVec3::from(point) + by).into());
    Camera { position, look_at }
}

pub(super) fn zoomed(camera: &Camera, steps: f32) -> Camera {
    let (arm, [nearest, farthest]) = (arm(camera), DISTANCES);
    let now = arm.length();
    let wanted = (now / f64::from(WHEEL_FACTOR.powf(steps))).clamp(nearest.min(now), farthest.max(now));
    with_arm(camera, arm * wanted / now)
}

pub(super) fn distance(camera: &Camera) -> f32 {
    arm(camera).length() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRONT: Camera = Camera { position: [1.0, 2.0, 7.0], look_at: [1.0, 2.0, 3.0] };

    #[test]
    fn a_turn_keeps_the_distance_and_stops_short_of_the_pole() {
        let side = turned(&FRONT, Vec2::new(0.5, 0.0));
        assert!(DVec3::from(side.position).abs_diff_eq(DVec3::new(-3.0, 2.0, 3.0), 1e-9), "{side:?}");
        let above = turned(&FRONT, Vec2::new(0.0, 9.0));
        assert!(above.position[1] > 5.99 && above.position[2] > 3.01 && (distance(&above) - 4.0).abs() < 1e-6);
    }

    #[test]
    fn the_wheel_never_reaches_the_target() {
        assert!(distance(&zoomed(&FRONT, 1.0)) < 4.0);
        assert!((distance(&zoomed(&FRONT, 1e6)) - 0.01).abs() < 1e-6);
        assert!((distance(&zoomed(&FRONT, -1e6)) - 500.0).abs() < 1e-3);
    }
}
