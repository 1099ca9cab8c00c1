//! Test meshes, all wound outward.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, dvec3};

use crate::Triangles;

pub(crate) fn quad([a, b, c, d]: [DVec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// Returns a box of two triangles a side, in the order -X, +X, -Y, +Y, -Z, +Z. Opposite sides have the same diagonal,
/// unless `is_crossed`.
pub(crate) fn block_with(min: DVec3, size: DVec3, is_crossed: bool) -> Triangles {
    let corner = |index: u32| min + size * DVec3::from([1, 2, 4].map(|bit| f64::from(index & bit != 0)));
    let mut sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    sides.iter_mut().step_by(2).for_each(|side| side.rotate_left(is_crossed.into()));
    sides.into_iter().flat_map(|side| quad(side.map(corner))).collect()
}

pub(crate) fn block(min: [f64; 3], size: [f64; 3]) -> Triangles {
    block_with(min.into(), size.into(), false)
}

pub(crate) fn cube(min: f64, side: f64) -> Triangles {
    block([min; 3], [side; 3])
}

/// Returns a grid of quads over the unit square of u and v. It faces along the cross product of their directions.
pub(crate) fn grid([columns, rows]: [u32; 2], at: impl Fn(f64, f64) -> DVec3) -> Triangles {
    let point = |(i, j)| at(f64::from(i) / f64::from(columns), f64::from(j) / f64::from(rows));
    let cells = (0..rows).flat_map(|j| (0..columns).map(move |i| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]));
    cells.flat_map(|cell| quad(cell.map(point))).collect()
}

/// Revolves a profile of (radius, z) round Z.
pub(crate) fn lathe(sides: u32, profile: &[(f64, f64)]) -> Triangles {
    let rows = profile.len() as u32 - 1;
    let mut triangles = grid([sides, rows], |u, v| {
        let (radius, z) = profile[(v * f64::from(rows)).round() as usize];
        dvec3(radius * (TAU * u.fract()).cos(), radius * (TAU * u.fract()).sin(), z)
    });
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}

/// Returns the area of the regular polygon that `lathe` makes of a circle.
pub(crate) fn disc(sides: u32, radius: f64) -> f64 {
    f64::from(sides) / 2.0 * radius * radius * (TAU / f64::from(sides)).sin()
}

/// Returns the profile of a unit ball, from its bottom, in 16 steps.
pub(crate) fn meridian() -> Vec<(f64, f64)> {
    (0..=16).map(|step| PI * f64::from(step) / 16.0).map(|angle| (angle.min(PI - angle).sin(), -angle.cos())).collect()
}

/// Returns the volume of what `lathe` makes, with flat ends: a stack of frusta.
pub(crate) fn lathe_volume(sides: u32, profile: &[(f64, f64)]) -> f64 {
    let frustum = |(a, low): (f64, f64), (b, high): (f64, f64)| (high - low) * (a * a + a * b + b * b) / 3.0;
    disc(sides, 1.0) * profile.windows(2).map(|pair| frustum(pair[0], pair[1])).sum::<f64>()
}

pub(crate) fn inverted(triangles: &[[DVec3; 3]]) -> Triangles {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

pub(crate) fn moved(triangles: &[[DVec3; 3]], mut to: impl FnMut(DVec3) -> DVec3) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(&mut to)).collect()
}

/// Returns the triangles turned off the axes and rounded to `f32`, so that nothing is exactly flat.
pub(crate) fn exported(triangles: &[[DVec3; 3]]) -> Triangles {
    let turn = DQuat::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.9);
    moved(triangles, |point| (turn * point).as_vec3().as_dvec3())
}
