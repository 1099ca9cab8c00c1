//! Recognises flat boxes (panes) and discs, and finds their orientation.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Pane, Solid};

/// The greatest thickness of a flat shape, as a share of its width.
pub(crate) const MAX_THICKNESS_SHARE: f64 = 0.3;
/// The share of its radius out to which a disc must fill its circle. A regular polygon of ten or more sides does.
const FILLED_RADIUS_SHARE: f64 = 0.95;
/// The number of sample points across a disc, at which it is tested for holes.
const PROBES_ACROSS: usize = 64;

/// A flat box or a disc, represented by the fracture crate's [`Pane`].
#[derive(Debug, Clone)]
pub(crate) struct Flat {
    pub pane: Pane,
    pub is_disc: bool,
    /// The pane's pose in the object's own coordinates.
    pub placement: Transform,
}

pub(crate) fn is_flat(size: DVec3) -> bool {
    let width = size.element_sum() - size.min_element() - size.max_element();
    size.min_element() <= MAX_THICKNESS_SHARE * width
}

impl Flat {
    pub(crate) fn of_box(pane: &Pane) -> Self {
        Self { pane: pane.clone(), is_disc: false, placement: Transform::IDENTITY }
    }

    /// Returns the cylinder that encloses a mesh, if the mesh is flat along one of its own axes, round, and has no
    /// hole.
    pub(crate) fn of_mesh(solid: &Solid) -> Option<Self> {
        let bounds = Some(solid.bounds()).filter(|bounds| is_flat(bounds.size()))?;
        let turn = Quat::from_rotation_arc(Vec3::Z, Vec3::AXES[bounds.size().min_position()]);
        let project = |corner: DVec3| (turn.as_dquat().inverse() * (corner - bounds.centre())).truncate();
        let radius = solid.triangles().flatten().map(|corner| project(corner).length()).fold(0.0, f64::max);
        if !fills_unit_circle(solid.triangles().map(|triangle| triangle.map(|corner| project(corner) / radius))) {
            return None;
        }
        let placement = Transform::from_translation(bounds.centre().as_vec3()).with_rotation(turn);
        Some(Self { pane: Pane::disc(2.0 * radius, bounds.size().min_element()).ok()?, is_disc: true, placement })
    }

    pub(crate) fn to_pane(&self, point: DVec3) -> DVec3 {
        self.placement.rotation.as_dquat().inverse() * (point - self.placement.translation.as_dvec3())
    }
}

fn fills_unit_circle(triangles: impl Iterator<Item = [DVec2; 3]>) -> bool {
    let step = 2.0 / PROBES_ACROSS as f64;
    let probe = |x: usize, y: usize| DVec2::new(x as f64 + 0.5, y as f64 + 0.5) * step - 1.0;
    let index = |value: f64| (((value + 1.0) / step) as usize).min(PROBES_ACROSS - 1);
    let mut is_covered = [[false; PROBES_ACROSS]; PROBES_ACROSS];
    // The faces on one side are enough, since the solid is closed.
    for [a, b, c] in triangles.filter(|[a, b, c]| (b - a).perp_dot(c - a) > 0.0) {
        let Bounds { min, max, .. } = Bounds::of([a, b, c].map(|corner| corner.extend(0.0)));
        for (x, y) in (index(min.x)..=index(max.x)).flat_map(|x| (index(min.y)..=index(max.y)).map(move |y| (x, y))) {
            // A probe on an edge must not slip between its two triangles.
            let is_within = |(from, to): (DVec2, DVec2)| (to - from).perp_dot(probe(x, y) - from) >= -1e-12;
            is_covered[x][y] |= [(a, b), (b, c), (c, a)].into_iter().all(is_within);
        }
    }
    let mut probes = (0..PROBES_ACROSS).flat_map(|x| (0..PROBES_ACROSS).map(move |y| (x, y)));
    probes.all(|(x, y)| is_covered[x][y] || probe(x, y).length() > FILLED_RADIUS_SHARE)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use shatterbench_fracture::{Mending, Surface};

    use super::*;

    /// Returns a prism of radius 1 along X, with a hole through it.
    fn washer(sides: u32, hole_radius: f64, thickness: f64) -> Solid {
        let section = [(hole_radius, 0.0), (1.0, 0.0), (1.0, thickness), (hole_radius, thickness)];
        let ring = |side: u32| {
            let round = DVec2::from_angle(TAU * f64::from(side) / f64::from(sides));
            section.map(|(radius, x)| (round * radius).extend(x).zxy() + 5.0)
        };
        let corner = |side: u32, step: u32| side % sides * 4 + step % 4;
        let quads = (0..sides).flat_map(|side| (0..4).map(move |step| (side, step)));
        let quads = quads.map(|(side, step)| [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| corner(side + i, step + j)));
        let surface = Surface::new(
            (0..sides).flat_map(ring).collect(),
            quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        );
        Solid::new(vec![surface], &Mending::default()).unwrap().0
    }

    #[test]
    fn a_disc_is_flat_round_and_whole() {
        let disc = Flat::of_mesh(&washer(12, 0.001, 0.1)).unwrap();
        assert!(
            disc.pane.whole_size().abs_diff_eq(DVec2::splat(2.0), 1e-5) && (disc.pane.thickness() - 0.1).abs() < 1e-9
        );
        assert!(disc.to_pane(DVec3::new(5.1, 5.0, 5.0)).abs_diff_eq(DVec3::Z * 0.05, 1e-5));
        for (sides, hole_radius, thickness) in [(6, 0.001, 0.1), (48, 0.1, 0.1), (48, 0.001, 0.7)] {
            assert!(
                Flat::of_mesh(&washer(sides, hole_radius, thickness)).is_none(),
                "{sides}, {hole_radius}, {thickness}"
            );
        }
    }
}
