//! The projected area of a solid's front-facing triangles, as a running sum by which one is picked at random.

use glam::DVec3;

use crate::brep::tiling::TileView;
use crate::math::triangle::{area_vector, corners_of};
use crate::solid::Solid;

/// The number of triangles between stored values of the running sum.
const RUN: usize = 16;

/// A sequence of consecutive triangles.
#[derive(Clone, Copy)]
enum Run<'a> {
    Listed(&'a [DVec3], &'a [[u32; 3]]),
    Tile(TileView<'a>),
}

impl Run<'_> {
    #[inline]
    fn for_each(self, visit: impl FnMut([DVec3; 3])) {
        match self {
            Self::Listed(points, triangles) => triangles.iter().map(|it| corners_of(points, it)).for_each(visit),
            Self::Tile(view) => view.corners().for_each(visit),
        }
    }
}

pub(super) struct Silhouette<'a> {
    /// The direction towards the viewer.
    facing: DVec3,
    /// The batches, each with the running sum before it.
    runs: Vec<(f64, Run<'a>)>,
    /// Twice the projected area, with every layer counted.
    pub total: f64,
}

impl<'a> Silhouette<'a> {
    pub(super) fn of(solid: &'a Solid, facing: DVec3) -> Self {
        let mut silhouette = Self { facing, runs: Vec::with_capacity(solid.triangle_count() / RUN + 1), total: 0.0 };
        for part in solid.ordered_parts() {
            let listed = part.triangles.chunks(RUN).map(|triangles| Run::Listed(&part.shell.points, triangles));
            for run in listed.chain(part.shell.intact.tiles().map(Run::Tile)) {
                let mut total = silhouette.total;
                silhouette.runs.push((total, run));
                run.for_each(|triangle| total += silhouette.shown_by(triangle));
                silhouette.total = total;
            }
        }
        silhouette
    }

    #[inline]
    fn shown_by(&self, triangle: [DVec3; 3]) -> f64 {
        let area = area_vector(triangle).dot(self.facing);
        // Half the triangles face away, so the CPU could not predict a branch.
        0.5 * (area + area.abs())
    }

    /// Returns the triangle at which the running sum passes `area`.
    pub(super) fn triangle_at(&self, area: f64) -> Option<[DVec3; 3]> {
        let (mut total, run) = self.runs[self.runs.partition_point(|(before, _)| *before <= area).checked_sub(1)?];
        let mut found = None;
        run.for_each(|triangle| {
            if found.is_none() {
                total += self.shown_by(triangle);
                found = (total > area).then_some(triangle);
            }
        });
        found
    }
}
