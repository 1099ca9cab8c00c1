//! Clipping of parts by a convex region, with buffers that serve one cut after another.

use glam::DVec3;

use crate::brep::part::Part;
use crate::brep::shell::{Clipper, Shell};
use crate::math::plane::Plane;
use crate::polygon::Triangulator;

/// If a shell has at most this many points, every plane is tested before clipping. That costs less than one wasted cut.
const FEW_POINTS: usize = 128;
/// The number of tiles of a dense shell that are sampled to estimate how deep each plane cuts.
const PROBES: usize = u128::BITS as usize;

/// The buffers that one thread reuses for every cut of a break.
#[derive(Default)]
pub(super) struct ClipBuffers {
    pub clipper: Clipper,
    triangulator: Triangulator,
    /// The centres of some tiles of the current shell.
    probes: Vec<DVec3>,
    /// The planes that cut the current shell, each with a bit for each point or probe that it keeps.
    cutting: Vec<(u128, Plane)>,
    in_order: Vec<Plane>,
}

impl ClipBuffers {
    /// Adds the fragments of a part that are behind all the planes. `shell` is the part's shell, which may be trimmed
    /// to a box round that region.
    pub(super) fn add_behind(
        &mut self,
        part: &Part,
        shell: &Shell,
        planes: &[Plane],
        gap: f64,
        fragments: &mut Vec<Part>,
    ) {
        if !self.order_planes(part, shell, planes) {
            return;
        }
        self.clipper.set_tolerance(part.tolerance);
        let is_whole = std::ptr::eq(shell, &part.shell);
        let samples = part.samples.iter().filter_map(|sample| sample.inside(&self.in_order, gap));
        match self.clipper.behind_all(shell, self.in_order.iter().copied()) {
            None if is_whole => fragments.push(part.clone()),
            Some(left) if is_whole && !self.clipper.may_have_split => part.add_fragment(left, samples, fragments),
            left => part.add_fragments(left.unwrap_or_else(|| shell.clone()), samples, fragments),
        }
    }

    /// Lists the planes that may cut the shell in `in_order`. The deepest cut goes first, and leaves the others least
    /// to do. Returns false if a plane is known to remove the whole shell.
    fn order_planes(&mut self, part: &Part, shell: &Shell, planes: &[Plane]) -> bool {
        let Self { probes, cutting, in_order, .. } = self;
        let is_small = shell.has_at_most(FEW_POINTS);
        probes.clear();
        probes.extend(shell.intact.some_centres(PROBES));
        cutting.clear();
        for plane in planes.iter().filter(|plane| plane.heights(&part.bounds)[1] > part.tolerance) {
            let (mut kept, mut is_cut) = (0, false);
            for &point in if is_small { &shell.points } else { &*probes } {
                let height = plane.height(point);
                (kept, is_cut) = (kept << 1 | u128::from(height < -part.tolerance), is_cut | (height > part.tolerance));
            }
            match (is_small, is_cut, kept) {
                (true, false, _) => {}
                (true, true, 0) => return false,
                _ => cutting.push((kept, *plane)),
            }
        }
        cutting.sort_by_key(|(kept, _)| kept.count_ones());
        if !probes.is_empty() {
            // Two deep cuts often take the same tiles, so each is judged by what the earlier ones leave.
            let mut left = u128::MAX;
            for first in 0..cutting.len() {
                let deepest = (first..cutting.len()).min_by_key(|&plane| (cutting[plane].0 & left).count_ones());
                cutting[first..=deepest.unwrap_or(first)].rotate_right(1);
                left &= cutting[first].0;
            }
        }
        in_order.clear();
        in_order.extend(cutting.iter().map(|(_, plane)| plane));
        true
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
