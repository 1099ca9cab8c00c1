//! Splits non-manifold points and edges to match the twins, so that each edge is used once in each direction.

use super::edges::Edges;
use super::mesh::{Mesh, NONE, next};
use super::shells::twins;
use crate::math::union_find::UnionFind;

pub(crate) fn split_where_touching(mesh: &mut Mesh) {
    split_points(mesh);
    while split_edges(mesh) {}
}

/// Gives each fan of faces round a point a point of its own.
fn split_points(mesh: &mut Mesh) {
    let mut fans = UnionFind::new(3 * mesh.faces.len());
    for (half_edge, twin) in twins(mesh) {
        fans.join(half_edge, next(twin));
        fans.join(twin, next(half_edge));
    }
    let mut is_taken = vec![false; mesh.points.len()];
    for corner in 0..3 * mesh.faces.len() as u32 {
        let (root, mut point) = (fans.root(corner) as u32, mesh.start(corner));
        if root != corner {
            point = mesh.start(root);
        } else if std::mem::replace(&mut is_taken[point as usize], true) {
            point = mesh.add_point(mesh.at(point));
        }
        mesh.faces[corner as usize / 3].points[corner as usize % 3] = point;
    }
}

/// Splits the edges that two pairs of twins still share, as where a solid touches itself along an edge and is joined
/// round both its ends. One pair gets a point in its middle. Returns whether there was any such edge.
fn split_edges(mesh: &mut Mesh) -> bool {
    let mut crowded = Vec::new();
    for edge in Edges::of(mesh).junctions() {
        let pairs = edge.iter().filter(|&&half_edge| mesh.twin(half_edge) < half_edge);
        let has_open = edge.iter().any(|&half_edge| mesh.twin(half_edge) == NONE);
        crowded.extend(pairs.skip(usize::from(!has_open)).map(|&half_edge| (half_edge, mesh.ends(half_edge))));
    }
    for &(half_edge, ends) in &crowded {
        // An earlier split may have moved the half-edge to a new face, where the next round finds it.
        if mesh.ends(half_edge) == ends {
            let ([from, to], twin) = (mesh.segment(half_edge), mesh.twin(half_edge));
            let middle = mesh.add_point(from.midpoint(to));
            let remainders = [mesh.split(half_edge, middle), mesh.split(twin, middle)];
            mesh.link(half_edge, remainders[1]);
            mesh.link(twin, remainders[0]);
        }
    }
    !crowded.is_empty()
}
