//! Clipping by half-spaces (Sutherland and Hodgman 1974, for concave faces too), with each cut capped.
//!
//! A point on the plane counts as cut away, and the edges that reach it are cut exactly there. The effect is that of a
//! plane moved back infinitesimally: a face that lies in the plane leaves no film of zero thickness, and parts that
//! only touch there come apart.
//!
//! The cuts are made in place. Points keep their numbers, and only a face that a plane crosses is written again, so
//! each plane costs little more than one pass over what the previous plane left. An intact triangle gets a ring only
//! when a plane crosses it.

use super::chain::Chain;
use super::runs::{CornerRun, join_runs};
use super::{NONE, Ring, Shell};
use crate::brep::tiling::Subset;
use crate::math::plane::Plane;

#[derive(Clone, Copy)]
pub(super) struct CutEdge {
    pub kept_end: u32,
    pub lost_end: u32,
    /// The index of the previous cut edge that has the same removed end, or `NONE`.
    earlier_at_lost: u32,
    /// The index of the previous cut edge that has the same kept end, or `NONE`.
    earlier_at_kept: u32,
}

/// Clips shells by planes. It keeps its buffers from one cut to the next.
#[derive(Default)]
pub(crate) struct Clipper {
    /// The shell that is being clipped. Its lists also hold points and corners that earlier planes have removed.
    pub(super) work: Shell,
    /// The points of `work` that are used.
    pub(super) live: Vec<u32>,
    heights: Vec<f64>,
    /// For each point, 1 if it is behind the current plane, or else 0. Compacting reuses the list for the new indices.
    marks: Vec<u32>,
    /// The edges that the last plane cut, in the order of their new points.
    pub(super) cut_edges: Vec<CutEdge>,
    /// The index in `cut_edges` of the last edge that the current plane cut at each point, in the order of the points.
    last_cut_edges: Vec<u32>,
    /// The intact triangles that are behind the current plane, and those that it crosses.
    classified: [Vec<Subset>; 2],
    /// The number in `work` of each point of the tiling that `work` has, indexed by the point's number in the tiling.
    point_by_number: Vec<u32>,
    /// The indices of the rings that the current plane crosses.
    crossed: Vec<u32>,
    /// The new rings of one face.
    made: Vec<Ring>,
    runs: Vec<CornerRun>,
    cap: Chain,
    tolerance: f64,
    /// Whether intact triangles get their rings in the order of the faces. Caps then start at the same corners as
    /// without tiles.
    pub(super) keeps_face_order: bool,
    /// Whether the last clip may have split the shell. The shell is still connected if each cap was one ring with no
    /// collapsed edge.
    pub may_have_split: bool,
}

impl Clipper {
    /// Sets the distance within which a point counts as on a plane.
    pub(crate) fn set_tolerance(&mut self, tolerance: f64) {
        self.tolerance = tolerance;
    }

    /// Returns the portion of `shell` that is behind the plane.
    pub(crate) fn behind(&mut self, shell: &Shell, plane: &Plane) -> Shell {
        self.behind_all(shell, [*plane]).unwrap_or_else(|| shell.clone())
    }

    /// Returns the portion of `shell` that is behind all the planes, or `None` if no plane cuts anything off.
    pub(crate) fn behind_all(&mut self, shell: &Shell, planes: impl IntoIterator<Item = Plane>) -> Option<Shell> {
        let mut planes = planes.into_iter().peekable();
        planes.peek()?;
        self.may_have_split = false;
        self.load(shell);
        planes.fold(false, |is_cut, plane| self.clip(&plane) | is_cut).then(|| self.compacted())
    }

    pub(super) fn load(&mut self, shell: &Shell) {
        let work = &mut self.work;
        work.points.clone_from(&shell.points);
        work.corners.clone_from(&shell.corners);
        work.rings.clone_from(&shell.rings);
        work.caps = shell.caps;
        work.tiling_numbers.clone_from(&shell.tiling_numbers);
        work.intact.tiling.clone_from(&shell.intact.tiling);
        work.intact.subsets.clone_from(&shell.intact.subsets);
        work.map_tiling_numbers(&mut self.point_by_number);
        self.live.clear();
        self.live.extend(0..shell.points.len() as u32);
    }

    /// Returns the clipped shell without its unused points. The remaining points are in the order of `live`.
    pub(super) fn compacted(&mut self) -> Shell {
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
        let tiling_numbers =
            if intact.is_empty() { Vec::new() } else { live.iter().map(|&it| work.tiling_number(it)).collect() };
        Shell { points, corners, rings, caps: work.caps, intact, tiling_numbers }
    }

    /// Clips the loaded shell by one plane, and caps the cut. Returns false if nothing is in front of the plane.
    pub(super) fn clip(&mut self, plane: &Plane) -> bool {
        if !self.mark(plane) {
            return false;
        }
        self.cut_edges.clear();
        let first_new = self.work.points.len() as u32;
        self.drop_lost_rings();
        self.cut_rings();
        self.live.extend(first_new..self.work.points.len() as u32);

        let has_short_edge = self.cap.has_edge_within(&self.work, self.tolerance);
        let (cap, before) = (self.work.new_cap(), self.work.rings.len());
        self.cap.finish(&mut self.work, cap);
        self.may_have_split |= has_short_edge || self.work.rings.len() != before + 1;
        if has_short_edge {
            let mut compacted = self.compacted();
            compacted.collapse_short_edges(self.tolerance);
            self.load(&compacted);
        }
        true
    }

    /// Marks the points behind the plane, and keeps only those in `live`. Returns false, and removes nothing, if no
    /// point is in front of the plane.
    fn mark(&mut self, plane: &Plane) -> bool {
        let cuts_intact = self.work.intact.classify(plane, self.tolerance, self.classified.each_mut());
        if !(self.measure(plane, 0) || cuts_intact) {
            return false;
        }
        if !self.work.intact.is_empty() {
            let ([behind, crossed], first_point, first_live) =
                (&mut self.classified, self.work.points.len() as u32, self.live.len());
            self.work.add_rings(crossed, &mut self.point_by_number);
            if self.keeps_face_order {
                self.work.sort_faces();
            }
            std::mem::swap(&mut self.work.intact.subsets, behind);
            self.live.extend(first_point..self.work.points.len() as u32);
            self.measure(plane, first_live);
        }
        let Self { live, heights, marks, last_cut_edges, tolerance, .. } = self;
        // The list is compacted without a branch for each point, which the CPU could not predict.
        let mut count = 0;
        for index in 0..live.len() {
            let point = live[index];
            let is_kept = heights[point as usize] < -*tolerance;
            (marks[point as usize], live[count]) = (is_kept.into(), point);
            last_cut_edges[point as usize] = NONE;
            count += usize::from(is_kept);
        }
        live.truncate(count);
        true
    }

    /// Finds the heights of the live points from `first` on, and returns whether any is in front of the plane.
    fn measure(&mut self, plane: &Plane, first: usize) -> bool {
        let Self { work, live, heights, marks, last_cut_edges, tolerance, .. } = self;
        if heights.len().min(marks.len()) < work.points.len() {
            heights.resize(2 * work.points.len(), 0.0);
            marks.resize(2 * work.points.len(), 0);
            last_cut_edges.resize(2 * work.points.len(), NONE);
        }
        let mut is_cut = false;
        for &point in &live[first..] {
            let height = plane.height(work.points[point as usize]);
            heights[point as usize] = height;
            is_cut |= height > *tolerance;
        }
        is_cut
    }

    /// Drops the rings that have no corner behind the plane, and lists those that have only some.
    fn drop_lost_rings(&mut self) {
        let Self { work: Shell { rings, corners, .. }, marks, crossed, .. } = self;
        crossed.clear();
        crossed.resize(rings.len(), 0);
        // Triangles and quadrilaterals are classified without a branch, which the CPU could not predict.
        let (mut kept, mut cut) = (0, 0);
        for index in 0..rings.len() {
            let ring = rings[index];
            let own = &corners[ring.start as usize..ring.end as usize];
            let [a, b, c, d] = [own[0], own[1], own[2], own[own.len() - 1]];
            let [a, b, c, d] = [marks[a as usize], marks[b as usize], marks[c as usize], marks[d as usize]];
            let (mut any, mut all) = (a | b | c | d, a & b & c & d);
            if own.len() > 4 {
                for &corner in &own[3..] {
                    (any, all) = (any | marks[corner as usize], all & marks[corner as usize]);
                }
            }
            (rings[kept], crossed[cut]) = (ring, kept as u32);
            (kept, cut) = (kept + any as usize, cut + (any ^ all) as usize);
        }
        rings.truncate(kept);
        crossed.truncate(cut);
    }

    /// Replaces each crossed face with its clipped rings, and collects the cap's edges.
    fn cut_rings(&mut self) {
        let crossed = std::mem::take(&mut self.crossed);
        // A face that gains or loses rings moves all the later ones.
        let (mut next, mut moved) = (0, 0);
        while let Some(&index) = crossed.get(next) {
            let index = (index as usize).wrapping_add_signed(moved);
            let (ring, count) = (self.work.rings[index], self.work.rings.len());
            let is_same_face = |other: &&Ring| other.face == ring.face;
            let end = index + 1 + self.work.rings[index + 1..].iter().take_while(is_same_face).count();
            if end == index + 1
                && let Some(clipped) = self.cut_simple_ring(&ring)
            {
                self.work.rings[index] = clipped;
                next += 1;
                continue;
            }
            let mut uncut = index;
            for place in index..end {
                let ring = self.work.rings[place];
                if crossed.get(next).is_some_and(|&it| (it as usize).wrapping_add_signed(moved) == place) {
                    self.gather_runs(&ring);
                    next += 1;
                } else {
                    self.work.rings[uncut] = ring;
                    uncut += 1;
                }
            }
            join_runs(&mut self.runs, ring.face, &mut self.work, &mut self.cap);
            let (rings, made) = (&mut self.work.rings, &mut self.made);
            made.extend(rings.drain(count..));
            rings.splice(uncut..end, made.drain(..));
            moved += rings.len() as isize - count as isize;
        }
        self.crossed = crossed;
    }

    /// Clips a ring of fewer than 32 corners that the plane crosses only twice. Returns `None` for any other ring.
    #[inline]
    fn cut_simple_ring(&mut self, ring: &Ring) -> Option<Ring> {
        let (own, mark) = (self.work.corners(ring), |corner: u32| self.marks[corner as usize]);
        let count = own.len();
        let kept = match *own {
            [a, b, c] => mark(a) | mark(b) << 1 | mark(c) << 2,
            _ if count < u32::BITS as usize => own.iter().rev().fold(0, |kept, &corner| kept << 1 | mark(corner)),
            _ => return None,
        };
        let follows_kept = kept << 1 | kept >> (count - 1);
        let (entries, exits) = (kept & !follows_kept, !kept & follows_kept);
        if entries & (entries - 1) != 0 {
            return None;
        }
        let wrapped = |place: usize| place.min(place.wrapping_sub(count));
        let (first, after) = (entries.trailing_zeros() as usize, exits.trailing_zeros() as usize);
        let [before, last] = [own[wrapped(first + count - 1)], own[wrapped(after + count - 1)]];
        let (length, start) = (wrapped(after + count - first), self.work.corners.len());
        let (first_corner, after) = (own[first], own[after]);
        let (entry, exit) = (self.crossing(first_corner, before), self.crossing(last, after));
        let corners = &mut self.work.corners;
        if length <= 2 {
            corners.extend([entry, first_corner, std::hint::select_unpredictable(length == 2, last, exit), exit]);
            corners.truncate(start + length + 2);
        } else {
            corners.push(entry);
            (first..first + length).for_each(|place| corners.push(corners[ring.start as usize + wrapped(place)]));
            corners.push(exit);
        }
        self.cap.add(entry, exit);
        Some(Ring { face: ring.face, start: start as u32, end: (start + length + 2) as u32 })
    }

    fn gather_runs(&mut self, ring: &Ring) {
        let (first, end) = (ring.start as usize, ring.end as usize);
        // Starting from a removed corner means that no run wraps round the end of the ring.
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
                self.runs.push(CornerRun::new(start, self.work.corners.len(), self.runs.len()));
            }
            (from, was_kept) = (to, is_kept);
        }
    }

    /// Returns the index of the point where the plane cuts an edge. Both faces of the edge get the same point.
    #[inline(always)]
    fn crossing(&mut self, kept_end: u32, lost_end: u32) -> u32 {
        let Self { work: Shell { points, .. }, cut_edges, last_cut_edges, heights, tolerance, .. } = self;
        let first_new = (points.len() - cut_edges.len()) as u32;
        let (earlier_at_lost, earlier_at_kept) = (last_cut_edges[lost_end as usize], last_cut_edges[kept_end as usize]);
        // A cut edge is in the lists of both its ends, so the search ends with the shorter list. The centre of a fan
        // can have thousands of edges.
        let (mut at_lost, mut at_kept) = (earlier_at_lost, earlier_at_kept);
        while let Some((of_lost, of_kept)) = cut_edges.get(at_lost as usize).zip(cut_edges.get(at_kept as usize)) {
            if of_lost.kept_end == kept_end {
                return first_new + at_lost;
            } else if of_kept.lost_end == lost_end {
                return first_new + at_kept;
            }
            (at_lost, at_kept) = (of_lost.earlier_at_lost, of_kept.earlier_at_kept);
        }
        for end in [lost_end, kept_end] {
            last_cut_edges[end as usize] = cut_edges.len() as u32;
        }
        cut_edges.push(CutEdge { kept_end, lost_end, earlier_at_lost, earlier_at_kept });
        let (low, below) = (points[kept_end as usize], heights[kept_end as usize]);
        let (high, above) = (points[lost_end as usize], heights[lost_end as usize]);
        let is_on_plane = above <= *tolerance;
        points.push(if is_on_plane { high } else { low + (high - low) * (below / (below - above)) });
        points.len() as u32 - 1
    }
}
