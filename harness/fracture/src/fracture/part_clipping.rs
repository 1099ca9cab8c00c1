//! Clipping of parts by a convex region, with buffers that serve one cut after another.

use crate::brep::part::Part;
use crate::brep::shell::{Clipper, Shell};
use crate::math::plane::Plane;
use crate::polygon::Triangulator;

/// With no more points than this, finding out which planes cut a shell costs less than one cut in vain.
const FEW_POINTS: usize = 128;
/// So many tiles of a dense shell show how deep a plane cuts.
const SAMPLED_TILES: usize = 64;

/// The buffers that one thread reuses for every cut of a break.
#[derive(Default)]
pub(super) struct ClipBuffers {
    pub clipper: Clipper,
    triangulator: Triangulator,
    /// The planes that cut the present shell, each with the number of points that it leaves.
    cutting: Vec<(usize, Plane)>,
    in_order: Vec<Plane>,
}

impl ClipBuffers {
    /// Adds the fragments of a part that are behind all the planes. `shell` is the part's, or as much of
    /// it as is near them.
    pub(super) fn add_behind(
        &mut self,
        part: &Part,
        shell: &Shell,
        planes: &[Plane],
        gap: f64,
        fragments: &mut Vec<Part>,
    ) {
        self.cutting.clear();
        for plane in planes.iter().filter(|plane| plane.heights(&part.bounds)[1] > part.tolerance) {
            if !shell.has_at_most(FEW_POINTS) {
                let tiles = shell.intact.tiles();
                let sampled = tiles.clone().step_by(tiles.len() / SAMPLED_TILES + 1);
                self.cutting
                    .push((sampled.filter(|view| plane.height(view.tile.bounds.centre()) < 0.0).count(), *plane));
                continue;
            }
            let count = |(kept, lost): (usize, usize), height: f64| {
                (kept + usize::from(height < -part.tolerance), lost + usize::from(height > part.tolerance))
            };
            match shell.points.iter().map(|&point| plane.height(point)).fold((0, 0), count) {
                (_, 0) => {}
                (0, _) => return,
                (kept, _) => self.cutting.push((kept, *plane)),
            }
        }
        // The deepest cut goes first, and leaves the others least to do.
        self.cutting.sort_by_key(|(kept, _)| *kept);
        self.in_order.clear();
        self.in_order.extend(self.cutting.iter().map(|(_, plane)| plane));
        self.clipper.set_tolerance(part.tolerance);
        let is_whole = std::ptr::eq(shell, &part.shell);
        let samples = part.samples.iter().filter_map(|sample| sample.inside(&self.in_order, gap));
        match self.clipper.behind_all(shell, self.in_order.iter().copied()) {
            None if is_whole => fragments.push(part.clone()),
            Some(left) if is_whole && !self.clipper.may_have_parted => part.add_fragment(left, samples, fragments),
            left => part.add_fragments(left.unwrap_or_else(|| shell.clone()), samples, fragments),
        }
    }

    pub(super) fn behind(&mut self, parts: &[Part], plane: Plane, gap: f64) -> Vec<Part> {
        let mut fragments = Vec::with_capacity(parts.len());
        parts.iter().for_each(|part| self.add_behind(part, &part.shell, &[plane], gap, &mut fragments));
        fragments
    }

    pub(super) fn triangulate(&mut self, parts: &mut [Part]) {
        parts.iter_mut().for_each(|part| part.triangulate(&mut self.triangulator));
    }
}
