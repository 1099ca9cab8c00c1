//! Low-discrepancy samples, which are spread evenly and are the same on every machine.

use glam::DVec3;

use crate::math::triangle::area_vector;

/// Steps that spread points evenly over a cube: the negative powers of the positive root of x⁴ = x + 1.
const CUBE_STEPS: DVec3 = DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
/// Steps that spread points evenly over a square: the negative powers of the positive root of x³ = x + 1.
const SQUARE_STEPS: [f64; 2] = [0.754_877_666_2, 0.569_840_291];

/// Returns a point of a sequence that fills the unit cube.
pub(crate) fn in_cube(index: u32) -> DVec3 {
    (CUBE_STEPS * f64::from(index + 1)).fract()
}

/// Returns points spread over triangles by area, each with its unit normal. There are none if the triangles have no
/// area.
pub(crate) fn on_surface(triangles: &[[DVec3; 3]], count: usize) -> impl Iterator<Item = (DVec3, DVec3)> + use<> {
    let mut total = 0.0;
    let add = |&triangle: &[DVec3; 3]| {
        total += area_vector(triangle).length();
        total
    };
    let sums: Vec<f64> = triangles.iter().map(add).collect();
    let sample = |index: usize| {
        let due = total * (index as f64 + 0.5) / count as f64;
        let corners @ [a, b, c] = *triangles.get(sums.partition_point(|&sum| sum <= due))?;
        let [u, v] = SQUARE_STEPS.map(|step| (step * (index + 1) as f64).fract());
        Some((a.lerp(b.lerp(c, v), u.sqrt()), area_vector(corners).try_normalize()?))
    };
    (0..count).filter_map(sample).collect::<Vec<_>>().into_iter()
}
