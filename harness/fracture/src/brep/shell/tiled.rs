//! Moves triangles between a shell's rings and its intact tiles.

use std::sync::Arc;

use super::{NONE, Ring, Shell};
use crate::brep::intact::Intact;
use crate::brep::tiling::{Subset, TileTriangle, Tiling};

impl Shell {
    /// Returns the faces that tiles can hold: original ones that are a single triangle.
    pub(crate) fn tileable_triangles(&self) -> impl Iterator<Item = TileTriangle> {
        self.faces().filter_map(|face| self.as_tileable(face))
    }

    fn as_tileable(&self, face: &[Ring]) -> Option<TileTriangle> {
        let [ring] = face else { return None };
        ring.face.source().and(Some(TileTriangle { face: ring.face, corners: self.corners(ring).try_into().ok()? }))
    }

    /// Returns the same surface, with `tiling` in place of all the [tileable triangles](Self::tileable_triangles).
    pub(crate) fn tiled(&self, tiling: Arc<Tiling>) -> Self {
        let (points, tiling_numbers) = (self.points.clone(), (0..self.points.len() as u32).collect());
        let mut shell =
            Self { points, tiling_numbers, caps: self.caps, intact: Intact::all_of(tiling), ..Self::default() };
        for ring in self.faces().filter(|face| self.as_tileable(face).is_none()).flatten() {
            shell.corners.extend_from_slice(self.corners(ring));
            shell.close_ring(ring.face);
        }
        shell.drop_unused_points();
        shell.points.shrink_to_fit();
        shell
    }

    /// Returns the same surface, with a ring for every face.
    pub(crate) fn flattened(&self) -> Self {
        Self { tiling_numbers: Vec::new(), ..self.with_rings_for(&self.intact) }
    }

    /// Returns the same surface, with a ring for each of the intact triangles in `some`.
    pub(super) fn with_rings_for(&self, some: &Intact) -> Self {
        let (mut shell, mut point_by_number) = (self.clone(), Vec::new());
        shell.map_tiling_numbers(&mut point_by_number);
        shell.add_rings(&some.subsets, &mut point_by_number);
        if !some.is_empty() {
            shell.sort_faces();
        }
        Self { intact: self.intact.without(some), ..shell }
    }

    /// Puts the rings in the order that they have in a shell that was never tiled.
    pub(super) fn sort_faces(&mut self) {
        self.rings.sort_by_key(|ring| ring.face);
    }

    /// Fills `point_by_number` with the shell's index for each point of the tiling that its rings use. The other
    /// entries may hold anything.
    pub(super) fn map_tiling_numbers(&self, point_by_number: &mut Vec<u32>) {
        if point_by_number.len() < self.intact.point_count() {
            *point_by_number = vec![0; self.intact.point_count()];
        }
        for (&tiling_number, point) in self.tiling_numbers.iter().zip(0..) {
            if let Some(entry) = point_by_number.get_mut(tiling_number as usize) {
                *entry = point;
            }
        }
    }

    /// Adds a ring for each triangle of `subsets`. The caller removes those triangles from `intact`.
    pub(super) fn add_rings(&mut self, subsets: &[Subset], point_by_number: &mut [u32]) {
        let Self { points, tiling_numbers, corners, rings, intact, .. } = self;
        tiling_numbers.resize(points.len(), NONE);
        for view in subsets.iter().map(|&subset| intact.view(subset)) {
            let (positions, numbers) = (view.positions(), view.numbers());
            for (face, vertices) in view.triangles() {
                let start = corners.len() as u32;
                for vertex in vertices {
                    let number = numbers[vertex as usize];
                    let point = &mut point_by_number[number as usize];
                    // The point is pushed, and removed again if it was there, as the CPU could not predict a branch.
                    let count = points.len();
                    points.push(positions[vertex as usize]);
                    tiling_numbers.push(number);
                    let known = count.min(*point as usize);
                    *point = std::hint::select_unpredictable(tiling_numbers[known] == number, known, count) as u32;
                    points.truncate(count.max(*point as usize + 1));
                    tiling_numbers.truncate(points.len());
                    corners.push(*point);
                }
                rings.push(Ring { face, start, end: start + 3 });
            }
        }
    }

    /// Returns a point's number in the tiling, or `NONE`.
    #[inline]
    pub(super) fn tiling_number(&self, point: u32) -> u32 {
        self.tiling_numbers.get(point as usize).copied().unwrap_or(NONE)
    }

    pub(super) fn set_tiling_number(&mut self, point: u32, tiling_number: u32) {
        if tiling_number != NONE {
            self.tiling_numbers.resize(self.tiling_numbers.len().max(point as usize + 1), NONE);
            self.tiling_numbers[point as usize] = tiling_number;
        }
    }
}
