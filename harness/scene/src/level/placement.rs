//! Works out the `position` and the `rotation_deg` of a node's object.

use glam::{DAffine3, DMat3, DVec3, EulerRot};

use crate::data::object::Object;

/// The precision of a position: a micrometre. Rounding to it drops the noise of a file's 32-bit floats.
const STEPS_PER_METRE: f64 = 1e6;
/// The precision of a rotation: 1e-5 degrees.
const STEPS_PER_DEGREE: f64 = 1e5;
/// The cosine of the rotation about Y below which the rotation is in gimbal lock, so that X and Z turn about one axis.
const GIMBAL_LOCK: f64 = 1e-6;

/// Returns a node's `position` and `rotation_deg` in the scene. `in_file` is the node's pose in its file, and the
/// entry's own keys move the whole file as one.
pub(super) fn in_scene(entry: &Object, in_file: DAffine3) -> ([f64; 3], [f64; 3]) {
    let [x, y, z] = entry.rotation_deg.map(f64::to_radians);
    let turn = DMat3::from_euler(EulerRot::XYZEx, x, y, z);
    let offset = (in_file.translation - DVec3::from(entry.origin_point())) * entry.scale.unwrap_or(1.0);
    let position = DVec3::from(entry.position) + turn * offset;
    (rounded(position.into(), STEPS_PER_METRE), rounded(angles_deg(turn * in_file.matrix3), STEPS_PER_DEGREE))
}

/// Returns the Euler angles of a rotation in degrees: about X, then Y, then Z.
///
/// A quarter turn about Y is the most common rotation in a modular kit. It is in gimbal lock, where glam's `to_euler`
/// derives X and Z from rounding noise. This function therefore finds X last, from the rotation that Y and Z leave
/// over.
fn angles_deg(rotation: DMat3) -> [f64; 3] {
    let forward = rotation.x_axis;
    let xy_length = forward.x.hypot(forward.y);
    // There are two solutions. The one that turns least about Z is chosen, so that a rotation about Y alone gives zero
    // for X and Z.
    let side = if forward.x < -GIMBAL_LOCK { -1.0 } else { 1.0 };
    let z = if xy_length < GIMBAL_LOCK { 0.0 } else { (side * forward.y).atan2(side * forward.x) };
    let y = (-forward.z).atan2(side * xy_length);
    let rest = (DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y)).transpose() * rotation;
    [rest.y_axis.z.atan2(rest.y_axis.y), y, z].map(f64::to_degrees)
}

fn rounded(values: [f64; 3], steps: f64) -> [f64; 3] {
    // Adding zero turns -0 into 0.
    values.map(|value| (value * steps).round() / steps + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angles_give_the_rotation_back_even_near_gimbal_lock() {
        let rotation = |[x, y, z]: [f64; 3]| {
            DMat3::from_rotation_z(z.to_radians())
                * DMat3::from_rotation_y(y.to_radians())
                * DMat3::from_rotation_x(x.to_radians())
        };
        let angles = [0.0, 33.0, 90.0, 90.0 - 1e-12, 90.0 + 1e-5, 90.001, -90.0, 120.0, 180.0];
        for (x, y) in angles.into_iter().flat_map(|x| angles.map(|y| (x, y))) {
            for given in angles.map(|z| rotation([x, y, z])) {
                assert!(rotation(angles_deg(given)).abs_diff_eq(given, 3e-6), "{given}");
            }
        }
        assert_eq!(rounded(angles_deg(rotation([0.0, 120.0, 0.0])), STEPS_PER_DEGREE), [0.0, 120.0, 0.0]);
    }
}
