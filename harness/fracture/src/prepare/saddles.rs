//! Finds the points of a mesh that are never a corner of a convex hull, since their neighbours surround them.
//!
//! Such a saddle point stays surrounded in any fragment that has all its triangles. A fragment that has lost one of
//! them has the point in a ring, and every point of a ring is offered to the hull.

use glam::DVec3;

use crate::brep::part::Part;
use crate::math::portable::Powers;
use crate::math::triangle::sides;

/// The most neighbours of a point that are tested.
const MOST_NEIGHBOURS: usize = 8;
/// The volume below which a tetrahedron's sign could be rounding error, as a share of the longest edge cubed.
const MIN_VOLUME_SHARE: f64 = 1e-9;

/// Returns whether each point of a part may be a corner of a hull.
pub(super) fn hull_points(part: &Part) -> Vec<bool> {
    let points = &part.shell.points;
    let mut neighbours = vec![([0; MOST_NEIGHBOURS], 0); points.len()];
    for [from, to] in part.triangles.iter().flat_map(|&triangle| sides(triangle)) {
        let (list, count) = &mut neighbours[from as usize];
        if let Some(slot) = list.get_mut(*count) {
            (*slot, *count) = (to, *count + 1);
        }
    }
    let is_saddle = |(point, (list, count)): (&DVec3, &([u32; MOST_NEIGHBOURS], usize))| {
        surround_origin(&list.map(|neighbour| points[neighbour as usize] - point)[..*count])
    };
    points.iter().zip(&neighbours).map(|it| !is_saddle(it)).collect()
}

/// Returns whether the origin is inside a tetrahedron of four of the points.
fn surround_origin(points: &[DVec3]) -> bool {
    let least = MIN_VOLUME_SHARE * points.iter().map(|point| point.length_squared()).fold(0.0, f64::max).sqrt().cubed();
    for (third, &c) in points.iter().enumerate() {
        for (second, &b) in points[..third].iter().enumerate() {
            for &a in &points[..second] {
                // The fourth point has to lie in the cone that is opposite to the first three.
                let normals = [b.cross(c), c.cross(a), a.cross(b)];
                let volume = a.dot(normals[0]);
                let is_opposite = |d: &DVec3| normals.iter().all(|normal| d.dot(*normal) * volume.signum() < -least);
                if volume.abs() > least && points[third + 1..].iter().any(is_opposite) {
                    return true;
                }
            }
        }
    }
    false
}
