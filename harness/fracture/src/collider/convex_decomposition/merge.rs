//! Hull merging, for a piece of many parts: a brick that stands out of a wall needs no hull of its own.

use glam::DVec3;

use super::quickhull::ConvexHull;
use crate::math::bounds::Bounds;

struct MergedHull {
    hull: ConvexHull,
    bounds: Bounds,
    /// The corners of the absorbed hulls that stand out of `hull`.
    absorbed: Vec<DVec3>,
}

/// Merges each hull into a larger one that it stands no more than `gap` out of. Once there are `most` hulls, each
/// further one is merged into the nearest.
pub(super) fn merged(mut hulls: Vec<ConvexHull>, gap: f64, most: usize) -> Vec<ConvexHull> {
    hulls.sort_by_cached_key(|hull| std::cmp::Reverse(hull.volume().to_bits()));
    let mut hosts: Vec<MergedHull> = Vec::new();
    for hull in hulls {
        let is_full = hosts.len() >= most;
        let outside = hosts.iter_mut().map(|host| (host.farthest_outside(&hull.corners), host));
        match outside.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, host)) if distance <= gap || is_full => {
                host.absorbed.extend(hull.corners.iter().filter(|_| distance > 0.0));
            }
            _ => {
                hosts.push(MergedHull { bounds: Bounds::of(hull.corners.iter().copied()), hull, absorbed: Vec::new() })
            }
        }
    }
    let grown = |MergedHull { hull, absorbed, .. }: MergedHull| match absorbed[..] {
        [] => hull,
        _ => ConvexHull::enclosing(hull.corners.iter().copied().chain(absorbed), DVec3::ZERO).unwrap_or(hull),
    };
    hosts.into_iter().map(grown).collect()
}

impl MergedHull {
    /// Returns how far the farthest of the points is outside the hull. The facets' planes underestimate that beyond a
    /// sharp corner, so the distance to the box is taken too.
    fn farthest_outside(&self, points: &[DVec3]) -> f64 {
        let outside = |&point: &DVec3| {
            let heights = self.hull.planes().map(|plane| plane.height(point));
            heights.fold(self.bounds.distance_to(&Bounds::of([point])), f64::max)
        };
        points.iter().map(outside).fold(0.0, f64::max)
    }
}
