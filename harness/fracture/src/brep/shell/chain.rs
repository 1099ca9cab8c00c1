//! Edge chaining: loose directed edges into closed loops.

use super::{FaceId, NONE, Shell};

/// Loose edges of one face, to be chained into rings. As many edges must leave each point as reach it.
#[derive(Default)]
pub(super) struct Chain {
    edges: Vec<DirectedEdge>,
    /// For each point, the first unused edge that leaves it.
    leaving: Vec<u32>,
}

struct DirectedEdge {
    from: u32,
    to: u32,
    /// Another edge that leaves the same point.
    sibling: u32,
}

impl Chain {
    #[inline]
    pub(super) fn add(&mut self, from: u32, to: u32) {
        if self.leaving.len() <= from.max(to) as usize {
            self.leaving.resize(2 * from.max(to) as usize + 1, NONE);
        }
        let sibling = std::mem::replace(&mut self.leaving[from as usize], self.edges.len() as u32);
        self.edges.push(DirectedEdge { from, to, sibling });
    }

    pub(super) fn has_edge_within(&self, shell: &Shell, length: f64) -> bool {
        let point = |index: u32| shell.points[index as usize];
        self.edges.iter().any(|edge| point(edge.from).distance_squared(point(edge.to)) < length * length)
    }

    /// Chains the edges into rings, adds those to `shell`, and clears the edges.
    pub(super) fn finish(&mut self, shell: &mut Shell, face: FaceId) {
        for start in self.edges.iter().map(|edge| edge.from) {
            let (mut at, mut first) = (start, shell.corners.len());
            while let Some(edge) = self.edges.get(self.leaving[at as usize] as usize) {
                self.leaving[at as usize] = edge.sibling;
                shell.corners.push(at);
                at = edge.to;
                if at == start {
                    shell.close_ring_from(first, face);
                    first = shell.corners.len();
                }
            }
        }
        self.edges.clear();
    }
}
