//! The half-edges that lie between each two points.

use super::mesh::Mesh;

pub(super) struct Edges {
    /// The half-edges, sorted by lower point, then by higher point, then by index.
    half_edges: Vec<u32>,
    starts: Vec<u32>,
}

impl Edges {
    pub(super) fn of(mesh: &Mesh) -> Self {
        let kept = mesh.face_numbers().filter(|&face| !mesh.face(face).is_dropped);
        let mut keyed: Vec<(u64, u32)> = kept
            .flat_map(|face| 3 * face..3 * face + 3)
            .map(|half_edge| {
                let [a, b] = mesh.ends(half_edge);
                (u64::from(a.min(b)) << 32 | u64::from(a.max(b)), half_edge)
            })
            .collect();
        keyed.sort_unstable();
        let mut starts = vec![0];
        for edge in keyed.chunk_by(|a, b| a.0 == b.0) {
            starts.push(starts[starts.len() - 1] + edge.len() as u32);
        }
        Self { half_edges: keyed.iter().map(|entry| entry.1).collect(), starts }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|range| &self.half_edges[range[0] as usize..range[1] as usize])
    }

    /// Returns the edges where a half-edge is left without a twin, however they are paired.
    pub(super) fn open(&self) -> impl Iterator<Item = &[u32]> {
        self.iter().filter(|edge| edge.len() % 2 == 1)
    }

    /// Returns the non-manifold edges, which have more than two faces.
    pub(super) fn junctions(&self) -> impl Iterator<Item = &[u32]> {
        self.iter().filter(|edge| edge.len() > 2)
    }

    /// Returns the ends of the open edges, in order.
    pub(super) fn open_points(&self, mesh: &Mesh) -> Vec<u32> {
        let mut points: Vec<u32> = self.open().flat_map(|edge| mesh.ends(edge[0])).collect();
        points.sort_unstable();
        points.dedup();
        points
    }
}
