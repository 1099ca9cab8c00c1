//! Moves triangles between a shell's rings and its intact tiles.

use std::sync::Arc;

use super::{NONE, Ring, Shell};
use crate::brep::intact::Intact;
use crate::brep::tiling::{Subset, Tiling, Untiled};

impl Shell {
    /// Returns the faces that tiles can hold: original ones that are a single triangle.
    pub(crate) fn untiled(&self) -> impl Iterator<Item = Untiled> {
        self.faces().filter_map(|face| self.as_untiled(face))
    }

    fn as_untiled(&self, face: &[Ring]) -> Option<Untiled> {
        let [ring] = face else { return None };
        ring.face.source().and(Some(Untiled { face: ring.face, corners: self.corners(ring).try_into().ok()? }))
    }

    /// Returns the same surface, with `tiling` in place of all the [tileable triangles](Self::tileable_triangles).
    pub(crate) fn tiled(&self, tiling: Arc<Tiling>) -> Self {
        let (points, anchors) = (self.points.clone(), (0..self.points.len() as u32).collect());
        let mut shell = Self { points, anchors, caps: self.caps, intact: Intact::all_of(tiling), ..Self::default() };
        for ring in self.faces().filter(|face| self.as_untiled(face).is_none()).flatten() {
            shell.corners.extend_from_slice(self.corners(ring));
            shell.close_ring(ring.face);
        }
        shell.drop_unused_points();
        shell.points.shrink_to_fit();
        shell
    }

    /// Returns the same surface, with a ring for every face.
    pub(crate) fn flattened(&self) -> Self {
        Self { anchors: Vec::new(), ..self.opened(&self.intact) }
    }

    /// Returns the same surface, with a ring for each of the intact triangles in `some`.
    pub(super) fn opened(&self, some: &Intact) -> Self {
        let (mut shell, mut anchored) = (self.clone(), Vec::new());
        shell.list_anchors(&mut anchored);
        shell.add_rings(&some.subsets, &mut anchored);
        if !some.is_empty() {
            shell.sort_faces();
        }
        Self { intact: self.intact.without(some), ..shell }
    }

    /// Puts the rings in the order that they have in a shell that was never tiled.
    pub(super) fn sort_faces(&mut self) {
        self.rings.sort_by_key(|ring| ring.face);
    }

    /// Fills `anchored` with the shell's index for each point of the tiling that its rings use. The other entries may
    /// hold anything.
    pub(super) fn list_anchors(&self, anchored: &mut Vec<u32>) {
        if anchored.len() < self.intact.point_count() {
            *anchored = vec![0; self.intact.point_count()];
        }
        for (&anchor, point) in self.anchors.iter().zip(0..) {
            if let Some(entry) = anchored.get_mut(anchor as usize) {
                *entry = point;
            }
        }
    }

    /// Adds a ring for each of these triangles, which the caller takes out of the intact ones.
    pub(super) fn add_rings(&mut self, subsets: &[Subset], anchored: &mut [u32]) {
        let Self { points, anchors, corners, rings, intact, .. } = self;
        anchors.resize(points.len(), NONE);
        for view in subsets.iter().map(|&subset| intact.view(subset)) {
            let (places, numbers) = (view.places(), view.numbers());
            for (face, vertices) in view.triangles() {
                let start = corners.len() as u32;
                for vertex in vertices {
                    let number = numbers[vertex as usize];
                    let point = &mut anchored[number as usize];
                    // The point is pushed, and removed again if it was there, as the CPU could not predict a branch.
                    let count = points.len();
                    points.push(places[vertex as usize]);
                    anchors.push(number);
                    let known = count.min(*point as usize);
                    *point = std::hint::select_unpredictable(anchors[known] == number, known, count) as u32;
                    points.truncate(count.max(*point as usize + 1));
                    anchors.truncate(points.len());
                    corners.push(*point);
                }
                rings.push(Ring { face, start, end: start + 3 });
            }
        }
    }

    /// Returns a point's number in the tiling, or `NONE`.
    #[inline]
    pub(super) fn anchor(&self, point: u32) -> u32 {
        self.anchors.get(point as usize).copied().unwrap_or(NONE)
    }

    pub(super) fn set_anchor(&mut self, point: u32, anchor: u32) {
        if anchor != NONE {
            self.anchors.resize(self.anchors.len().max(point as usize + 1), NONE);
            self.anchors[point as usize] = anchor;
        }
    }
}
