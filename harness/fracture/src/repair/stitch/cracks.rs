//! Closes T-junctions: an open edge is split wherever the end of another lies on it.

use super::edges::Edges;
use super::mesh::{Mesh, NONE, next};
use super::weld;
use crate::math::bounds::Bounds;
use crate::repair::report::Log;
use crate::spatial::bvh::{Bvh, meets_segment};

/// The most splits for each open point, on average. A real crack puts a point on an edge or two. Far more means many
/// slivers along one line, and splitting each at all the others would square their number.
const SPLITS_PER_POINT: usize = 8;
/// The most BVH boxes that are opened for each open point, on average, so that such slivers do not take quadratic time.
const STEPS_PER_POINT: usize = 2_000;

struct EdgeSplit {
    half_edge: u32,
    share: f64,
    point: u32,
}

/// Splits the open edges at T-junctions, and returns whether there were any.
pub(super) fn close(mesh: &mut Mesh, edges: &Edges, log: &mut Log) -> bool {
    let mut splits = find(mesh, edges).unwrap_or_default();
    if splits.is_empty() {
        return false;
    }
    // Each edge is split from its far end, so that the portion still to be split keeps the half-edge's index.
    splits.sort_by(|a, b| a.half_edge.cmp(&b.half_edge).then(b.share.total_cmp(&a.share)));
    for of_face in splits.chunk_by(|a, b| a.half_edge / 3 == b.half_edge / 3) {
        let first = of_face[0].half_edge / 3 * 3;
        let mut sides = [first, first + 1, first + 2];
        for split in of_face {
            let half_edge = sides[split.half_edge as usize % 3];
            log.cracks.add(mesh.at(split.point), mesh.length(half_edge));
            let remainder = mesh.split(half_edge, split.point);
            if let Some(moved) = sides.iter_mut().find(|side| **side == next(half_edge)) {
                *moved = next(remainder);
            }
        }
    }
    for face in &mut mesh.faces {
        face.twins = [NONE; 3];
    }
    weld::drop_collapsed(mesh, log);
    true
}

fn find(mesh: &Mesh, edges: &Edges) -> Option<Vec<EdgeSplit>> {
    let points = edges.open_points(mesh);
    let tree = Bvh::new(&points, |point| Bounds::of([mesh.at(point)]).grown(mesh.seam));
    let (mut splits, mut steps) = (Vec::new(), 0);
    for edge in edges.open() {
        let (ends, segment @ [from, to]) = (mesh.ends(edge[0]), mesh.segment(edge[0]));
        let enters = |bounds: &Bounds| {
            steps += 1;
            meets_segment(bounds, segment)
        };
        for point in tree.search(enters).filter(|point| !ends.contains(point)) {
            let share = (mesh.at(point) - from).dot(to - from) / from.distance_squared(to);
            if share > 0.0 && share < 1.0 && from.lerp(to, share).distance(mesh.at(point)) <= mesh.seam {
                splits.extend(edge.iter().map(|&half_edge| EdgeSplit {
                    half_edge,
                    share: if mesh.start(half_edge) == ends[0] { share } else { 1.0 - share },
                    point,
                }));
            }
        }
        if splits.len() > SPLITS_PER_POINT * points.len() || steps > STEPS_PER_POINT * points.len() {
            return None;
        }
    }
    Some(splits)
}
