//! Clipping by half-spaces (Sutherland and Hodgman 1974, for concave faces too), with each cut capped.
//!
//! A point on the plane counts as cut away, and the edges that reach it are cut right at it. That is
//! the cut of a plane moved back by nothing: it leaves no film where a face lies in the plane, and
//! parts that only touch there come apart.
//!
//! The cuts are made in place. Points keep their numbers, and only a face that a plane crosses is written
//! again, so each plane costs little more than a look at what the last one left. An intact triangle gets a ring
//! only when a plane crosses it.

use super::chain::Chain;
use super::runs::{Run, join_runs};
use super::{NONE, Ring, Shell};
use crate::brep::tiling::Subset;
use crate::math::plane::Plane;

/// An edge that a plane has cut.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub stays: u32,
    pub goes: u32,
    /// The crossing before it that has the same lost end.
    earlier: u32,
}

/// Clips shells by planes. It keeps its buffers from one cut to the next.
#[derive(Default)]
pub(crate) struct Clipper {
    /// What is left, among points and corners that are no longer used.
    pub(super) work: Shell,
    /// The points of `work` that are used.
    pub(super) live: Vec<u32>,
    heights: Vec<f64>,
    /// For each point, whether it is behind the present plane. Afterwards, its number in the result.
    marks: Vec<u32>,
    /// The edges that the last plane cut, in the order of their new points.
    pub(super) crossings: Vec<Crossing>,
    /// For each point that the present plane takes away, the last of the crossings on its edges.
    last_crossings: Vec<u32>,
    /// The intact triangles that are behind the present plane, and those that it crosses.
    sorted: [Vec<Subset>; 2],
    /// For each tiled point that `work` has, its number there.
    anchored: Vec<u32>,
    uncut: Vec<Ring>,
    runs: Vec<Run>,
    cap: Chain,
    tolerance: f64,
    /// Whether a cap of the last shell had several rings. Otherwise what was connected still is.
    pub may_have_parted: bool,
}

impl Clipper {
    /// A point within `tolerance` of a plane is on it.
    pub(crate) fn set_tolerance(&mut self, tolerance: f64) {
        self.tolerance = tolerance;
    }

    /// What is left of `shell` behind the plane.
    pub(crate) fn behind(&mut self, shell: &Shell, plane: &Plane) -> Shell {
        self.behind_all(shell, [*plane]).unwrap_or_else(|| shell.clone())
    }

    /// What is left of it behind all the planes, unless that is all of it.
    pub(crate) fn behind_all(&mut self, shell: &Shell, planes: impl IntoIterator<Item = Plane>) -> Option<Shell> {
        let mut planes = planes.into_iter().peekable();
        planes.peek()?;
        self.may_have_parted = false;
        self.load(shell);
        planes.fold(false, |is_cut, plane| self.clip(&plane) | is_cut).then(|| self.left())
    }

    pub(super) fn load(&mut self, shell: &Shell) {
        let work = &mut self.work;
        work.points.clone_from(&shell.points);
        work.corners.clone_from(&shell.corners);
        work.rings.clone_from(&shell.rings);
        work.caps = shell.caps;
        work.anchors.clone_from(&shell.anchors);
        work.intact.tiling.clone_from(&shell.intact.tiling);
        work.intact.subsets.clone_from(&shell.intact.subsets);
        work.list_anchors(&mut self.anchored);
        self.live.clear();
        self.live.extend(0..shell.points.len() as u32);
    }

    /// With its points in the order of `live`.
    pub(super) fn left(&mut self) -> Shell {
        let Self { work, live, marks, .. } = self;
        marks.resize(marks.len().max(work.points.len()), 0);
        live.iter().zip(0..).for_each(|(&point, number)| marks[point as usize] = number);
        let points = live.iter().map(|&point| work.points[point as usize]).collect();
        let mut corners = Vec::with_capacity(work.rings.iter().map(|ring| (ring.end - ring.start) as usize).sum());
        let renumbered = |ring: &Ring| {
            let start = corners.len() as u32;
            work.corners(ring).iter().for_each(|&corner| corners.push(marks[corner as usize]));
            Ring { face: ring.face, start, end: corners.len() as u32 }
        };
        let rings = work.rings.iter().map(renumbered).collect();
        let intact = work.intact.with_subsets(work.intact.subsets.clone());
        let anchors = if intact.is_empty() { Vec::new() } else { live.iter().map(|&it| work.anchor(it)).collect() };
        Shell { points, corners, rings, caps: work.caps, intact, anchors }
    }

    /// False if nothing is in front of the plane.
    pub(super) fn clip(&mut self, plane: &Plane) -> bool {
        if !self.mark(plane) {
            return false;
        }
        self.crossings.clear();
        let first_new = self.work.points.len() as u32;
        let rings = std::mem::replace(&mut self.work.rings, std::mem::take(&mut self.uncut));
        self.work.rings.reserve(rings.len() + 1);
        for (index, ring) in rings.iter().enumerate() {
            let mark = |corner: u32| self.marks[corner as usize];
            let kept = match *self.work.corners(ring) {
                [a, b, c] => mark(a) + mark(b) + mark(c),
                ref corners => corners.iter().map(|&corner| mark(corner)).sum(),
            };
            if kept == ring.end - ring.start {
                self.work.rings.push(*ring);
            } else if kept > 0 {
                self.gather_runs(ring, kept);
            }
            if !self.runs.is_empty() && rings.get(index + 1).is_none_or(|next| next.face != ring.face) {
                join_runs(&mut self.runs, ring.face, &mut self.work, &mut self.cap);
            }
        }
        self.uncut = rings;
        self.uncut.clear();
        self.live.extend(first_new..self.work.points.len() as u32);

        let has_short_edge = self.cap.has_edge_within(&self.work, self.tolerance);
        let (cap, before) = (self.work.new_cap(), self.work.rings.len());
        self.cap.finish(&mut self.work, cap);
        self.may_have_parted |= has_short_edge || self.work.rings.len() != before + 1;
        if has_short_edge {
            let mut left = self.left();
            left.collapse_short_edges(self.tolerance);
            self.load(&left);
        }
        true
    }

    /// Unless no point is in front of the plane, marks those behind it, and leaves only them live.
    fn mark(&mut self, plane: &Plane) -> bool {
        let cuts_intact = self.work.intact.sort_by(plane, self.tolerance, self.sorted.each_mut());
        if !(self.measure(plane, 0) || cuts_intact) {
            return false;
        }
        if !self.work.intact.is_empty() {
            let ([behind, crossed], first_point, first_live) =
                (&mut self.sorted, self.work.points.len() as u32, self.live.len());
            self.work.add_rings(crossed, &mut self.anchored);
            std::mem::swap(&mut self.work.intact.subsets, behind);
            self.live.extend(first_point..self.work.points.len() as u32);
            self.measure(plane, first_live);
        }
        let Self { live, heights, marks, last_crossings, tolerance, .. } = self;
        // Without a branch for each point, which could not be predicted.
        let mut count = 0;
        for index in 0..live.len() {
            let point = live[index];
            let is_kept = heights[point as usize] < -*tolerance;
            (marks[point as usize], live[count]) = (is_kept.into(), point);
            last_crossings[point as usize] = NONE;
            count += usize::from(is_kept);
        }
        live.truncate(count);
        true
    }

    /// Finds the heights of the live points from `first` on, and returns whether any is in front of the plane.
    fn measure(&mut self, plane: &Plane, first: usize) -> bool {
        let Self { work, live, heights, marks, last_crossings, tolerance, .. } = self;
        if heights.len().min(marks.len()) < work.points.len() {
            heights.resize(2 * work.points.len(), 0.0);
            marks.resize(2 * work.points.len(), 0);
            last_crossings.resize(2 * work.points.len(), NONE);
        }
        let mut is_cut = false;
        for &point in &live[first..] {
            let height = plane.height(work.points[point as usize]);
            heights[point as usize] = height;
            is_cut |= height > *tolerance;
        }
        is_cut
    }

    /// `kept` is the number of its corners that are behind the plane.
    #[inline]
    fn gather_runs(&mut self, ring: &Ring, kept: u32) {
        if let [a, b, c] = *self.work.corners(ring) {
            // The first kept corner is the one that follows a lost one.
            let mark = |corner: u32| self.marks[corner as usize];
            let first = (mark(b) & !mark(a)) + 2 * (mark(c) & !mark(b));
            let turned = [c, a, b, c, a];
            let [before, first, second] = [0, 1, 2].map(|step| turned[first as usize + step]);
            let (last, after) = std::hint::select_unpredictable(kept == 2, (second, before), (first, second));
            let (start, entry, exit) =
                (self.work.corners.len(), self.crossing(first, before), self.crossing(last, after));
            self.work.corners.extend([entry, first, std::hint::select_unpredictable(kept == 2, second, exit), exit]);
            self.work.corners.truncate(start + 2 + kept as usize);
            self.runs.push(Run::new(start, self.work.corners.len(), self.runs.len()));
        } else {
            self.gather_polygon_runs(ring);
        }
    }

    fn gather_polygon_runs(&mut self, ring: &Ring) {
        let (first, end) = (ring.start as usize, ring.end as usize);
        // Starting from a lost corner keeps each run in one stretch.
        let is_lost = |corner: &u32| self.marks[*corner as usize] == 0;
        let mut at = first + self.work.corners(ring).iter().position(is_lost).unwrap_or(0);
        let (mut from, mut was_kept, mut start) = (self.work.corners[at], false, 0);
        for _ in first..end {
            at = if at + 1 == end { first } else { at + 1 };
            let to = self.work.corners[at];
            let is_kept = self.marks[to as usize] != 0;
            if is_kept {
                if !was_kept {
                    start = self.work.corners.len();
                    let entry = self.crossing(to, from);
                    self.work.corners.push(entry);
                }
                self.work.corners.push(to);
            } else if was_kept {
                let exit = self.crossing(from, to);
                self.work.corners.push(exit);
                self.runs.push(Run::new(start, self.work.corners.len(), self.runs.len()));
            }
            (from, was_kept) = (to, is_kept);
        }
    }

    /// The point where the plane cuts an edge. The edge's two faces get the same one.
    #[inline(always)]
    fn crossing(&mut self, stays: u32, goes: u32) -> u32 {
        let Self { work: Shell { points, .. }, crossings, last_crossings, heights, tolerance, .. } = self;
        let (last, first_new) = (&mut last_crossings[goes as usize], (points.len() - crossings.len()) as u32);
        let mut number = *last;
        while let Some(crossing) = crossings.get(number as usize) {
            if crossing.stays == stays {
                return first_new + number;
            }
            number = crossing.earlier;
        }
        crossings.push(Crossing { stays, goes, earlier: std::mem::replace(last, crossings.len() as u32) });
        let (low, below) = (points[stays as usize], heights[stays as usize]);
        let (high, above) = (points[goes as usize], heights[goes as usize]);
        let is_on_plane = above <= *tolerance;
        points.push(if is_on_plane { high } else { low + (high - low) * (below / (below - above)) });
        points.len() as u32 - 1
    }
}
