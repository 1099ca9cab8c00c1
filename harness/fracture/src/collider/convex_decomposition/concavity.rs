//! Concavity as a one-sided Hausdorff distance: how far a hull stands off its piece, at sampled points.

use glam::DVec3;

use super::quickhull::ConvexHull;
use crate::math::portable::Powers;
use crate::math::triangle::sides;

/// The most points on a hull's edge at which the distance to the piece is measured.
const MOST_PROBES: f64 = 5.0;
/// The distance between probes, in multiples of the deepest concavity so far. A narrower concavity is a crack, which
/// nothing of the piece's own size can enter.
const PROBE_SPACING: f64 = 3.0;

/// An edge of a hull that spans a concavity.
#[derive(Clone, Copy)]
pub(super) struct Bridge {
    pub ends: [u8; 2],
    /// The probe at which the hull is farthest from the piece. `depth` is that distance.
    pub point: DVec3,
    pub depth: f64,
}

impl Bridge {
    /// Finds the bridge over the deepest concavity, if that is deeper than `gap`. `depth(point, least)` returns a
    /// point's distance from the piece, if that is more than `least`.
    pub(super) fn deepest(
        hull: &ConvexHull,
        origin: DVec3,
        gap: f64,
        depth: impl Fn(DVec3, f64) -> Option<f64>,
    ) -> Option<Self> {
        let (mut deepest, mut bridge) = (gap, None);
        let at = |corner: u8| hull.corners[usize::from(corner)] + origin;
        let length_squared = |[from, to]: [u8; 2]| at(from).distance_squared(at(to));
        let mut measure = |point: DVec3, ends: [u8; 2], deepest: &mut f64| {
            if let Some(depth) = depth(point, *deepest) {
                (*deepest, bridge) = (depth, Some(Self { ends, point, depth }));
            }
        };
        for facet in hull.facets() {
            let [a, b, c] = sides(facet);
            let edges = [(length_squared(a), a), (length_squared(b), b), (length_squared(c), c)];
            for &(squared, ends @ [from, to]) in edges.iter().filter(|(_, [from, to])| from < to) {
                if squared > (PROBE_SPACING * deepest).squared() {
                    let steps = (squared.sqrt() / (PROBE_SPACING * deepest)).ceil().min(MOST_PROBES + 1.0);
                    for step in 1..steps as u32 {
                        measure(at(from).lerp(at(to), f64::from(step) / steps), ends, &mut deepest);
                    }
                }
            }
            // A facet that covers a pit has all its edges on the pit's rim, so its interior is probed too.
            if edges.iter().all(|(squared, _)| *squared > (PROBE_SPACING * deepest).squared()) {
                let longest = edges.into_iter().fold(edges[0], |a, b| if b.0 > a.0 { b } else { a });
                let (corner, u, v) = (at(a[0]), at(b[0]) - at(a[0]), at(c[0]) - at(a[0]));
                let rows = (u.cross(v).length().sqrt() / (PROBE_SPACING * deepest)).clamp(1.0, MOST_PROBES) as u32;
                for (row, column) in (0..rows).flat_map(|row| (0..rows - row).map(move |column| (row, column))) {
                    let share = |step: u32| (f64::from(step) + 1.0 / 3.0) / f64::from(rows);
                    measure(corner + u * share(row) + v * share(column), longest.1, &mut deepest);
                }
            }
        }
        bridge
    }
}
