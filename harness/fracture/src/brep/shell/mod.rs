//! A boundary representation (B-rep): a closed surface of flat faces, in the form that is cut.
//!
//! Every directed edge is matched by its reverse, and each operation keeps that true by counting
//! alone. Rounding can therefore bend a piece by a tolerance, but never open it. Faces stay
//! polygons until the last cut, so that no cut has to cross the diagonals of an earlier cap.
//!
//! The faces of a dense shell are its rings and its intact triangles together. Only the two together are closed.

mod carve;
mod chain;
mod clip;
mod collapse;
mod fuse;
mod islands;
mod runs;
mod tiled;

use glam::DVec3;

pub(crate) use clip::Clipper;

use crate::brep::face::FaceId;
use crate::brep::intact::Intact;
use crate::brep::polyhedron::{Polyhedron, used_points};
use crate::brep::tiling::TileView;
use crate::math::bounds::Bounds;
use crate::math::mass::{Integrals, Moments};
use crate::math::plane::Plane;
use crate::math::triangle::{self, corners_of};
use crate::memory::bytes_of;
use crate::polygon::area_vector;

const NONE: u32 = u32::MAX;

/// An outline or a hole of a face: a range of [`Shell::corners`].
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ring {
    pub face: FaceId,
    start: u32,
    end: u32,
}

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shell {
    /// The points that the rings use.
    pub points: Vec<DVec3>,
    corners: Vec<u32>,
    /// The outlines and holes of the faces. The rings of one face are adjacent.
    rings: Vec<Ring>,
    /// The number of caps that cuts have made, including any that later cuts have removed.
    caps: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub intact: Intact,
    /// For each point, its number in the tiling of `intact`, or `NONE`. The list may end early.
    #[cfg_attr(feature = "serde", serde(skip))]
    tiling_numbers: Vec<u32>,
}

impl Shell {
    /// Makes a shell with one face for each triangle, and appends the source of each original face to `sources`.
    pub(crate) fn of_polyhedron(polyhedron: Polyhedron, sources: &mut Vec<[u32; 2]>) -> Self {
        let mut shell = Self { points: polyhedron.points, ..Self::default() };
        for (triangle, source) in polyhedron.triangles.into_iter().zip(polyhedron.sources) {
            let face = if source.is_some() { FaceId(sources.len() as u32) } else { shell.new_cap() };
            sources.extend(source);
            shell.corners.extend(triangle);
            shell.close_ring(face);
        }
        shell
    }

    pub(crate) fn bytes(&self) -> usize {
        let tiled = bytes_of(&self.intact.subsets) + bytes_of(&self.tiling_numbers);
        bytes_of(&self.points) + bytes_of(&self.corners) + bytes_of(&self.rings) + tiled
    }

    pub(crate) fn has_caps(&self) -> bool {
        self.caps > 0
    }

    pub(crate) fn of_caps<'a>(points: Vec<DVec3>, faces: impl Iterator<Item = &'a [u32]>, tolerance: f64) -> Self {
        // Three faces meet at each corner of a cell.
        let (corners, rings) = (Vec::with_capacity(3 * points.len()), Vec::with_capacity(points.len() / 2 + 2));
        let mut shell = Self { points, corners, rings, ..Self::default() };
        let mut has_short_edge = false;
        for face in faces {
            has_short_edge |= edges(face).any(|(a, b)| {
                shell.points[a as usize].distance_squared(shell.points[b as usize]) < tolerance * tolerance
            });
            shell.corners.extend_from_slice(face);
            let cap = shell.new_cap();
            shell.close_ring(cap);
        }
        if has_short_edge {
            shell.collapse_short_edges(tolerance);
        }
        shell
    }

    /// Returns the plane of each face that has rings and an area.
    pub(crate) fn planes(&self) -> Vec<Plane> {
        let plane = |face: &[Ring]| {
            Some(Plane::through(
                self.points[self.corners(&face[0])[0] as usize],
                self.area_vector(face).try_normalize()?,
            ))
        };
        self.faces().filter_map(plane).collect()
    }

    pub(crate) fn area(&self) -> f64 {
        let intact = self.intact.corners().map(triangle::area_vector);
        self.faces().map(|face| self.area_vector(face)).chain(intact).map(|area| area.length() / 2.0).sum()
    }

    /// Returns a vector along a face's normal whose length is twice the face's area.
    pub(crate) fn area_vector(&self, face: &[Ring]) -> DVec3 {
        face.iter().map(|ring| area_vector(&self.points, self.corners(ring))).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rings.is_empty() && self.intact.is_empty()
    }

    /// Returns whether the shell has no intact triangles, and no more than `points` points.
    pub(crate) fn has_at_most(&self, points: usize) -> bool {
        self.points.len() <= points && self.intact.is_empty()
    }

    /// Returns points that span the shell's convex hull: all those of its rings, and some of its intact triangles.
    #[inline]
    pub(crate) fn hull_points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.points.iter().copied().chain(self.intact.tiles().flat_map(TileView::hull_points))
    }

    /// Returns the rings of each face that is not intact.
    pub(crate) fn faces(&self) -> impl Iterator<Item = &[Ring]> {
        self.rings.chunk_by(|a, b| a.face == b.face)
    }

    #[inline]
    pub(crate) fn corners(&self, ring: &Ring) -> &[u32] {
        &self.corners[ring.start as usize..ring.end as usize]
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.intact.bounds_with(Bounds::of(self.points.iter().copied()))
    }

    /// Counts the rings of the shell's caps, so a cap with a hole counts twice.
    pub(crate) fn cap_count(&self) -> usize {
        self.rings.iter().filter(|ring| ring.face.source().is_none()).count()
    }

    pub(crate) fn corner_count(&self) -> usize {
        self.corners.len()
    }

    pub(crate) fn moments(&self) -> Moments {
        // An apex on the surface keeps a small piece far from the origin precise.
        let own = || (self.fans().next().unwrap_or_default()[0], Integrals::default());
        let (apex, mut sums) = self.intact.whole_integrals().unwrap_or_else(own);
        for corners in self.rings.iter().map(|ring| self.corners(ring)) {
            for pair in corners[1..].windows(2) {
                sums.add_volume(corners_of(&self.points, &[corners[0], pair[0], pair[1]]), apex);
            }
        }
        for view in self.intact.partial_tiles() {
            for triangle in view.corners() {
                sums.add_volume(triangle, apex);
            }
        }
        sums.moments(apex)
    }

    /// Returns a triangle fan for each ring, and the intact triangles. The fans of a concave face overlap, but their
    /// signed areas add up to the face's, which is all that an integral needs.
    pub(crate) fn fans(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let fans = self.rings.iter().flat_map(|ring| {
            let corners = self.corners(ring);
            let at = |corner: u32| self.points[corner as usize];
            corners[1..].windows(2).map(move |pair| [at(corners[0]), at(pair[0]), at(pair[1])])
        });
        fans.chain(self.intact.corners())
    }

    /// Makes a ring of the corners added since the last one. Two corners or fewer enclose nothing,
    /// and their edges match each other.
    fn close_ring(&mut self, face: FaceId) {
        self.close_ring_from(self.rings.last().map_or(0, |ring| ring.end as usize), face);
    }

    #[inline]
    fn close_ring_from(&mut self, start: usize, face: FaceId) {
        let (start, end) = (start as u32, self.corners.len() as u32);
        if end - start >= 3 {
            self.rings.push(Ring { face, start, end });
        } else {
            self.corners.truncate(start as usize);
        }
    }

    fn new_cap(&mut self) -> FaceId {
        self.caps += 1;
        FaceId(FaceId::FIRST_CAP.0 + self.caps - 1)
    }

    fn drop_unused_points(&mut self) {
        if !self.tiling_numbers.is_empty() {
            self.tiling_numbers.resize(self.points.len(), NONE);
            self.tiling_numbers = used_points(&self.tiling_numbers, &mut self.corners.clone());
        }
        self.points = used_points(&self.points, &mut self.corners);
    }
}

fn edges(corners: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    let last = corners[corners.len() - 1];
    corners.iter().scan(last, |from, &to| Some((std::mem::replace(from, to), to)))
}
