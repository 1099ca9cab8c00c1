//! Edge collapse, for the edges of caps that are shorter than the tolerance.

use super::{NONE, Shell, edges};
use crate::math::union_find::UnionFind;

impl Shell {
    /// Merges the ends of each edge of a cap that is shorter than `length`. A file reader that welds by distance would
    /// merge them too, and be left with triangles of no area. A point that intact triangles also use does not move.
    pub(crate) fn collapse_short_edges(&mut self, length: f64) {
        let mut sets = UnionFind::new(self.points.len());
        let (corners, rings) = (std::mem::take(&mut self.corners), std::mem::take(&mut self.rings));
        for ring in rings.iter().filter(|ring| ring.face.source().is_none()) {
            for (from, to) in edges(&corners[ring.start as usize..ring.end as usize]) {
                // The distance is taken between the merged points, so that a chain of short edges does not collapse
                // into one.
                let (from, to) = (sets.find(from).0, sets.find(to).0);
                if self.points[from as usize].distance_squared(self.points[to as usize]) < length * length {
                    let (stays, goes) = (from.min(to), from.max(to));
                    match (self.tiling_number(stays), self.tiling_number(goes)) {
                        (_, NONE) => {}
                        (NONE, tiling_number) => {
                            self.points[stays as usize] = self.points[goes as usize];
                            self.set_tiling_number(stays, tiling_number);
                        }
                        _ => continue,
                    }
                    sets.join(from, to);
                }
            }
        }

        self.corners.reserve(corners.len());
        self.rings.reserve(rings.len());
        let mut kept: Vec<u32> = Vec::new();
        for ring in rings {
            kept.clear();
            for &corner in &corners[ring.start as usize..ring.end as usize] {
                match (sets.find(corner).0, kept.as_slice()) {
                    (corner, [.., last]) if corner == *last => {}
                    // The ring goes out along an edge and straight back, so the spike is dropped.
                    (corner, [.., before, _]) if corner == *before => _ = kept.pop(),
                    (corner, _) => kept.push(corner),
                }
            }
            self.corners.extend(without_spike_at_ends(&kept));
            self.close_ring(ring.face);
        }
        self.drop_unused_points();
    }
}

fn without_spike_at_ends(mut ring: &[u32]) -> &[u32] {
    loop {
        ring = match ring {
            [first, .., last] if first == last => &ring[1..],
            [_, second, .., last] if second == last => &ring[1..],
            [first, .., before, _] if first == before => &ring[..ring.len() - 1],
            _ => return ring,
        }
    }
}
