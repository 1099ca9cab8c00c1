//! Orbits, pans and zooms a scene's camera. A movement is a fraction of the picture's size, and the scene appears to
//! follow the pointer.

use std::f64::consts::{FRAC_PI_2, PI};

use bevy::math::{DQuat, DVec3, Vec2};
use shatterbench_scene::Camera;

/// The camera's steepest pitch, in radians. Looking straight up or down would leave its yaw undefined.
const MAX_PITCH: f64 = FRAC_PI_2 - 0.02;
/// The factor by which one step of the wheel divides the camera's distance.
pub(super) const WHEEL_FACTOR: f32 = 1.12;
/// The least and the greatest distance from the camera to its target, in metres. Bevy draws nothing beyond 1,000 m.
const DISTANCE_RANGE_M: [f64; 2] = [0.01, 500.0];

/// Returns the vector from the camera's target to its position.
fn offset(camera: &Camera) -> DVec3 {
    DVec3::from(camera.position) - DVec3::from(camera.look_at)
}

fn with_offset(camera: &Camera, offset: DVec3) -> Camera {
    Camera { position: (DVec3::from(camera.look_at) + offset).into(), look_at: camera.look_at }
}

/// Returns the camera orbited round its target. A movement of the picture's width is half a turn, and one of its height
/// a quarter.
pub(super) fn orbited(camera: &Camera, by: Vec2) -> Camera {
    let offset = offset(camera);
    let yaw = offset.x.atan2(offset.z) - PI * f64::from(by.x);
    let pitch = (offset.y.atan2(offset.x.hypot(offset.z)) + FRAC_PI_2 * f64::from(by.y)).clamp(-MAX_PITCH, MAX_PITCH);
    with_offset(camera, DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch) * DVec3::Z * offset.length())
}

pub(super) fn panned(camera: &Camera, by: DVec3) -> Camera {
    let [position, look_at] = [camera.position, camera.look_at].map(|point| (DVec3::from(point) + by).into());
    Camera { position, look_at }
}

pub(super) fn zoomed(camera: &Camera, steps: f32) -> Camera {
    let (offset, [nearest, farthest]) = (offset(camera), DISTANCE_RANGE_M);
    let current = offset.length();
    let wanted = (current / f64::from(WHEEL_FACTOR.powf(steps))).clamp(nearest.min(current), farthest.max(current));
    with_offset(camera, offset * wanted / current)
}

pub(super) fn distance(camera: &Camera) -> f32 {
    offset(camera).length() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRONT: Camera = Camera { position: [1.0, 2.0, 7.0], look_at: [1.0, 2.0, 3.0] };

    #[test]
    fn a_turn_keeps_the_distance_and_stops_short_of_the_pole() {
        let side = orbited(&FRONT, Vec2::new(0.5, 0.0));
        assert!(DVec3::from(side.position).abs_diff_eq(DVec3::new(-3.0, 2.0, 3.0), 1e-9), "{side:?}");
        let above = orbited(&FRONT, Vec2::new(0.0, 9.0));
        assert!(above.position[1] > 5.99 && above.position[2] > 3.01 && (distance(&above) - 4.0).abs() < 1e-6);
    }

    #[test]
    fn the_wheel_never_reaches_the_target() {
        assert!(distance(&zoomed(&FRONT, 1.0)) < 4.0);
        assert!((distance(&zoomed(&FRONT, 1e6)) - 0.01).abs() < 1e-6);
        assert!((distance(&zoomed(&FRONT, -1e6)) - 500.0).abs() < 1e-3);
    }
}
