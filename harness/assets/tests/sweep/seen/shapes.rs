//! Shapes from which the cases are built. Y is up, and all triangles face outward.

use std::f64::consts::TAU;

use glam::dvec3;
use shatterbench_fracture::{DVec3, Surface};

pub(crate) type Triangles = Vec<[DVec3; 3]>;

/// The sides of a [`block`].
pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const BOTTOM: usize = 2;
pub(super) const TOP: usize = 3;
pub(super) const FRONT: usize = 5;

pub(crate) fn quad([a, b, c, d]: [DVec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// Returns a box that lacks the sides in `without`.
pub(super) fn block(min: DVec3, max: DVec3, without: &[usize]) -> Triangles {
    let corner = |index: u32| DVec3::select([1, 2, 4].map(|bit| index & bit != 0).into(), max, min);
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    (0..6).filter(|side| !without.contains(side)).flat_map(|side| quad(sides[side].map(corner))).collect()
}

/// Revolves a profile of (radius, height) about Y. A profile that rises faces outward. Four sides make boxes, and the
/// radius is always that of the middle of a side.
pub(crate) fn lathe(sides: u32, profile: &[(f64, f64)]) -> Triangles {
    let step = TAU / f64::from(sides);
    let at = |side: u32, (radius, height): (f64, f64)| {
        let (angle, reach) = (step * (f64::from(side % sides) + 0.5), radius / (step / 2.0).cos());
        dvec3(reach * angle.sin(), height, reach * angle.cos())
    };
    let ring = |pair: &[(f64, f64)]| -> Triangles {
        let cell = |side| quad([at(side, pair[0]), at(side + 1, pair[0]), at(side + 1, pair[1]), at(side, pair[1])]);
        (0..sides).flat_map(cell).filter(|[a, b, c]| a != b && b != c && c != a).collect()
    };
    profile.windows(2).flat_map(ring).collect()
}

/// Extrudes a profile of (x, y) along Z. A profile that runs towards +X faces up.
pub(super) fn extruded(profile: &[(f64, f64)], length: f64) -> Triangles {
    let strip = |pair: &[(f64, f64)]| {
        let [a, b] = [pair[0], pair[1]].map(|(x, y)| dvec3(x, y, 0.0));
        quad([a, a.with_z(length), b.with_z(length), b])
    };
    profile.windows(2).flat_map(strip).collect()
}

pub(super) fn inverted(triangles: &[[DVec3; 3]]) -> Triangles {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

/// Splits each triangle into three round its middle.
pub(super) fn fanned(triangles: &[[DVec3; 3]]) -> Triangles {
    let fan = |&[a, b, c]: &[DVec3; 3]| [[a, b], [b, c], [c, a]].map(|[from, to]| [from, to, (a + b + c) / 3.0]);
    triangles.iter().flat_map(fan).collect()
}

pub(crate) fn moved(triangles: &[[DVec3; 3]], to: impl Fn(DVec3) -> DVec3) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(&to)).collect()
}

/// Moves each corner by `width` along the mean of the normals round it, as a modeller's Solidify does.
pub(super) fn inflated(triangles: &[[DVec3; 3]], width: f64) -> Triangles {
    moved(triangles, |point| {
        let round = triangles.iter().filter(|triangle| triangle.iter().any(|corner| corner.distance(point) < 1e-9));
        let weighted = |&[a, b, c]: &[DVec3; 3]| {
            let others: Vec<DVec3> = [a, b, c].into_iter().filter(|corner| corner.distance(point) >= 1e-9).collect();
            (b - a).cross(c - a).normalize() * (others[0] - point).angle_between(others[1] - point)
        };
        point + width * round.map(weighted).sum::<DVec3>().normalize()
    })
}

/// Returns the signed volume between the triangles and the origin, which is the enclosed volume if they are closed.
pub(super) fn volume(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

pub(super) fn area(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

pub(crate) fn surface(triangles: &[[DVec3; 3]]) -> Surface {
    Surface::new(triangles.concat(), (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect())
}
