//! Ray casting by scanline rasterisation: where a grid of parallel lines enters and leaves a closed surface.

use glam::{DMat3, DVec3};

use super::mesh_query::RAY_DIRECTION;
use crate::math::bounds::Bounds;
use crate::math::triangle::{area_vector, sides};

/// The most rows of lines. Each row costs a step for every triangle that spans it, however few lines hit.
const MOST_ROWS: f64 = 1024.0;

#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// The line's Y and X.
    pub line: [i32; 2],
    pub z: f64,
    /// The change in winding number: 1 into the solid, and -1 out of it.
    pub step: i32,
    pub triangle: u32,
}

/// Returns where the lines along Z at whole X and Y cross the triangles, line by line and from below. The two triangles
/// at an edge compute the same place for it, so each line leaves as often as it enters.
pub(crate) fn crossings(triangles: impl Iterator<Item = [DVec3; 3]>) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    for (triangle, corners @ [a, b, c]) in (0..).zip(triangles) {
        for row in a.y.min(b.y).min(c.y).ceil() as i32..a.y.max(b.y).max(c.y).ceil() as i32 {
            let y = f64::from(row);
            let on_row = |low: DVec3, high: DVec3| low + (high - low) * ((y - low.y) / (high.y - low.y));
            let (mut rising, mut falling) = (a, a);
            for [from, to] in sides(corners) {
                match (from.y <= y, to.y <= y) {
                    (true, false) => rising = on_row(from, to),
                    (false, true) => falling = on_row(to, from),
                    _ => {}
                }
            }
            let (left, right, step) = if falling.x < rising.x { (falling, rising, -1) } else { (rising, falling, 1) };
            crossings.extend((left.x.ceil() as i32..right.x.ceil() as i32).map(|column| {
                let z = left.z + (right.z - left.z) * (f64::from(column) - left.x) / (right.x - left.x);
                Crossing { line: [row, column], z, step, triangle }
            }));
        }
    }
    crossings.sort_unstable_by(|a, b| a.line.cmp(&b.line).then(a.z.total_cmp(&b.z)));
    crossings
}

/// The portion of a line between two consecutive crossings.
pub(crate) struct Interval {
    pub middle: DVec3,
    pub length: f64,
    /// The winding number along the interval: 2 in an overlap, and -1 where the surface is inside out.
    pub winding_number: i32,
}

/// Returns the intervals inside a closed surface, of lines along [`RAY_DIRECTION`] that cross it about `count` times in
/// all. Those shorter than `least_length` lie between faces that only touch, and are left out.
pub(crate) fn intervals(triangles: &[[DVec3; 3]], count: usize, least_length: f64) -> Vec<Interval> {
    let bounds = Bounds::of(triangles.as_flattened().iter().copied());
    let shown: f64 = triangles.iter().map(|&triangle| area_vector(triangle).dot(RAY_DIRECTION).abs() / 2.0).sum();
    let spacing = (shown / count as f64).sqrt().max(bounds.diagonal() / MOST_ROWS);
    let (across, up) = RAY_DIRECTION.normalize().any_orthonormal_pair();
    let basis = DMat3::from_cols(across * spacing, up * spacing, RAY_DIRECTION);
    let (into_basis, origin) = (basis.inverse(), bounds.min);
    let crossings = crossings(triangles.iter().map(|triangle| triangle.map(|corner| into_basis * (corner - origin))));

    let mut winding_number = 0;
    let interval = |pair: &[Crossing]| {
        let (Crossing { line: [y, x], z, step, .. }, length) = (pair[0], pair[1].z - pair[0].z);
        winding_number += step;
        let middle = || origin + basis * DVec3::new(x.into(), y.into(), z + length / 2.0);
        (winding_number != 0 && length > least_length).then(|| Interval { middle: middle(), length, winding_number })
    };
    crossings.windows(2).filter_map(interval).collect()
}
