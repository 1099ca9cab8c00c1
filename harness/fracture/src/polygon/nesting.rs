//! Polygon nesting by point-in-polygon tests: which hole belongs to which outline.

use glam::{DVec2, DVec3};

use super::{Projection, turn};

/// The number of a hole's points that are tested. A hole may touch its outline, so the majority decides.
const VOTERS: usize = 3;

struct ProjectedRing {
    corners: Vec<DVec2>,
    low: DVec2,
    high: DVec2,
    area: f64,
}

impl ProjectedRing {
    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn contains(&self, point: DVec2) -> bool {
        let crosses =
            |&(a, b): &(DVec2, DVec2)| (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0.0) == (b.y > a.y);
        point.cmpge(self.low).all() && point.cmple(self.high).all() && self.edges().filter(crosses).count() % 2 == 1
    }
}

/// Returns, for each ring of a face, the index of the outline that it is a hole of, or else its own index.
pub(crate) fn nest(points: &[DVec3], rings: &[&[u32]]) -> Vec<usize> {
    let projection = Projection::of(points, rings);
    let flatten = |ring: &&[u32]| {
        let corners: Vec<DVec2> = ring.iter().map(|&corner| projection.apply(points[corner as usize])).collect();
        let low = corners.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = corners.iter().copied().fold(DVec2::MIN, DVec2::max);
        let area = corners[1..].windows(2).map(|pair| turn(corners[0], pair[0], pair[1])).sum();
        ProjectedRing { corners, low, high, area }
    };
    let projected: Vec<ProjectedRing> = rings.iter().map(flatten).collect();
    let mut outlines: Vec<usize> = (0..rings.len()).filter(|&ring| projected[ring].area > 0.0).collect();
    outlines.sort_by(|&a, &b| projected[a].area.total_cmp(&projected[b].area));

    let owner = |(ring, hole): (usize, &ProjectedRing)| {
        if hole.area >= 0.0 {
            return ring;
        }
        let surrounds = |&outline: &usize| {
            let voters = hole.edges().step_by((hole.corners.len() / VOTERS).max(1)).take(VOTERS);
            projected[outline].area >= -hole.area
                && 2 * voters.filter(|&(a, b)| projected[outline].contains(a.midpoint(b))).count() > VOTERS
        };
        // A hole that no outline surrounds is caused by rounding, or by a surface that passes through itself.
        outlines.iter().copied().find(surrounds).unwrap_or(ring)
    };
    projected.iter().enumerate().map(owner).collect()
}
