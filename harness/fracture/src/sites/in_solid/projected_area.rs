//! The projected area of a solid's front-facing triangles, as a running sum by which one is picked at random.

use glam::DVec3;

use crate::brep::tiling::TileView;
use crate::math::triangle::{area_vector, corners_of};
use crate::solid::Solid;

/// The number of triangles between stored values of the running sum.
const CHUNK_TRIANGLES: usize = 16;

#[derive(Clone, Copy)]
enum TriangleChunk<'a> {
    Listed(&'a [DVec3], &'a [[u32; 3]]),
    Tile(TileView<'a>),
}

impl TriangleChunk<'_> {
    #[inline]
    fn for_each(self, visit: impl FnMut([DVec3; 3])) {
        match self {
            Self::Listed(points, triangles) => triangles.iter().map(|it| corners_of(points, it)).for_each(visit),
            Self::Tile(view) => view.corners().for_each(visit),
        }
    }
}

pub(super) struct ProjectedArea<'a> {
    /// The direction towards the viewer.
    facing: DVec3,
    /// The chunks, each with the running sum before it.
    chunks: Vec<(f64, TriangleChunk<'a>)>,
    /// Twice the projected area, with every layer counted.
    pub total: f64,
}

impl<'a> ProjectedArea<'a> {
    pub(super) fn of(solid: &'a Solid, facing: DVec3) -> Self {
        let mut projected_area =
            Self { facing, chunks: Vec::with_capacity(solid.triangle_count() / CHUNK_TRIANGLES + 1), total: 0.0 };
        for part in solid.ordered_parts() {
            let listed = part
                .triangles
                .chunks(CHUNK_TRIANGLES)
                .map(|triangles| TriangleChunk::Listed(&part.shell.points, triangles));
            for chunk in listed.chain(part.shell.intact.tiles().map(TriangleChunk::Tile)) {
                let mut total = projected_area.total;
                projected_area.chunks.push((total, chunk));
                chunk.for_each(|triangle| total += projected_area.projected_area_of(triangle));
                projected_area.total = total;
            }
        }
        projected_area
    }

    #[inline]
    fn projected_area_of(&self, triangle: [DVec3; 3]) -> f64 {
        let area = area_vector(triangle).dot(self.facing);
        // Half the triangles face away, so the CPU could not predict a branch.
        0.5 * (area + area.abs())
    }

    /// Returns the triangle at which the running sum passes `area`.
    pub(super) fn triangle_at(&self, area: f64) -> Option<[DVec3; 3]> {
        let (mut total, chunk) =
            self.chunks[self.chunks.partition_point(|(before, _)| *before <= area).checked_sub(1)?];
        let mut found = None;
        chunk.for_each(|triangle| {
            if found.is_none() {
                total += self.projected_area_of(triangle);
                found = (total > area).then_some(triangle);
            }
        });
        found
    }
}
