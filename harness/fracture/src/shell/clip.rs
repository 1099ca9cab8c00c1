//! Clipping by a half-space (Sutherland and Hodgman 1974, for concave faces too), with the cut capped.
//!
//! A point on the plane counts as cut away, and the edges that reach it are cut right at it. That is
//! the cut of a plane moved back by nothing: it leaves no film where a face lies in the plane, and
//! parts that only touch there come apart.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::chain::Chain;
use super::{NONE, Ring, Shell};
use crate::bounds::Bounds;
use crate::plane::Plane;

/// Its buffers serve every cut of a break.
#[derive(Default)]
pub(crate) struct Knife {
    heights: Vec<f64>,
    /// For each point of the shell that was last cut, its number in the result, or `NONE`.
    pub(super) renumbered: Vec<u32>,
    /// The new point on each edge that was cut, by the edge's kept and lost ends.
    pub(super) crossings: HashMap<(u32, u32), u32, FixedState>,
    run_corners: Vec<u32>,
    runs: Vec<Run>,
    cap: Chain,
    spares: [Shell; 2],
    tolerance: f64,
}

/// A stretch of a ring that is kept, from where it comes behind the plane to where it leaves.
struct Run {
    corners: Range<usize>,
    /// The run that the face's new edge along the plane leads to.
    next: usize,
    is_traced: bool,
}

impl Knife {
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
        let [mut kept, mut next] = std::mem::take(&mut self.spares);
        let mut is_cut = false;
        for plane in planes {
            if self.clip(if is_cut { &kept } else { shell }, &plane, &mut next) {
                std::mem::swap(&mut kept, &mut next);
                is_cut = true;
            }
        }
        let left = is_cut.then(|| kept.clone());
        self.spares = [kept, next];
        left
    }

    /// False, with `kept` untouched, if nothing is in front of the plane.
    pub(super) fn clip(&mut self, shell: &Shell, plane: &Plane, kept: &mut Shell) -> bool {
        self.heights.clear();
        self.heights.extend(shell.points.iter().map(|&point| plane.height(point)));
        if self.heights.iter().all(|&height| height <= self.tolerance) {
            return false;
        }

        kept.clear();
        kept.caps = shell.caps;
        kept.points.reserve(shell.points.len());
        kept.corners.reserve(shell.corners.len());
        kept.rings.reserve(shell.rings.len() + 1);
        self.crossings.clear();
        self.renumbered.clear();
        self.renumbered.extend(shell.points.iter().zip(&self.heights).map(|(&point, &height)| {
            if height >= -self.tolerance {
                return NONE;
            }
            kept.points.push(point);
            kept.points.len() as u32 - 1
        }));

        for face in shell.faces() {
            for ring in face {
                self.clip_ring(shell, ring, kept);
            }
            if !self.runs.is_empty() {
                self.join_runs(&face[0], kept);
            }
        }
        let has_short_edge = self.cap.has_edge_within(kept, self.tolerance);
        let cap = kept.new_cap();
        self.cap.finish(kept, cap);
        if has_short_edge {
            kept.collapse_short_edges(self.tolerance);
        }
        true
    }

    fn clip_ring(&mut self, shell: &Shell, ring: &Ring, kept: &mut Shell) {
        let corners = shell.corners(ring);
        let count = corners.iter().filter(|&&corner| self.renumbered[corner as usize] != NONE).count();
        if count == corners.len() {
            kept.corners.extend(corners.iter().map(|&corner| self.renumbered[corner as usize]));
            kept.close_ring(ring.face);
        } else if count > 0 {
            self.gather_runs(shell, corners, kept);
        }
    }

    fn gather_runs(&mut self, shell: &Shell, corners: &[u32], kept: &mut Shell) {
        // Starting from a lost corner keeps each run in one stretch.
        let lost = corners.iter().position(|&corner| self.renumbered[corner as usize] == NONE).unwrap_or(0);
        let mut from = corners[lost];
        let mut start = 0;
        for &to in corners[lost + 1..].iter().chain(&corners[..=lost]) {
            match (self.renumbered[from as usize], self.renumbered[to as usize]) {
                (NONE, NONE) => {}
                (NONE, number) => {
                    start = self.run_corners.len();
                    let entry = self.crossing(shell, to, from, kept);
                    self.run_corners.extend([entry, number]);
                }
                (_, NONE) => {
                    let exit = self.crossing(shell, from, to, kept);
                    self.run_corners.push(exit);
                    let (corners, next) = (start..self.run_corners.len(), self.runs.len());
                    self.runs.push(Run { corners, next, is_traced: false });
                }
                (_, number) => self.run_corners.push(number),
            }
            from = to;
        }
    }

    fn crossing(&mut self, shell: &Shell, stays: u32, goes: u32, kept: &mut Shell) -> u32 {
        *self.crossings.entry((stays, goes)).or_insert_with(|| {
            let [(low, below), (high, above)] =
                [stays, goes].map(|end| (shell.points[end as usize], self.heights[end as usize]));
            let is_on_plane = above <= self.tolerance;
            kept.points.push(if is_on_plane { high } else { low + (high - low) * (below / (below - above)) });
            kept.points.len() as u32 - 1
        })
    }

    /// Closes the runs of one face with edges along the plane. Those edges, reversed, outline the cap.
    fn join_runs(&mut self, ring: &Ring, kept: &mut Shell) {
        if self.runs.len() > 1 {
            self.pair_runs(kept);
        }
        for first in 0..self.runs.len() {
            let mut index = first;
            while !std::mem::replace(&mut self.runs[index].is_traced, true) {
                let run = &self.runs[index];
                kept.corners.extend_from_slice(&self.run_corners[run.corners.clone()]);
                let entry = self.run_corners[self.runs[run.next].corners.start];
                self.cap.add(entry, self.run_corners[run.corners.end - 1]);
                index = run.next;
            }
            kept.close_ring(ring.face);
        }
        self.runs.clear();
        self.run_corners.clear();
    }

    /// The plane meets a face in separate stretches of one line, so the nth exit along it leads to
    /// the nth entry. Sorting the two kinds apart pairs them all, however near they are.
    fn pair_runs(&mut self, kept: &Shell) {
        let end_of = |run: &Run, is_exit: bool| {
            kept.points[self.run_corners[if is_exit { run.corners.end - 1 } else { run.corners.start }] as usize]
        };
        let line = Bounds::of(self.runs.iter().flat_map(|run| [end_of(run, false), end_of(run, true)]));
        let axis = line.size().max_position();
        let [entries, exits] = [false, true].map(|is_exit| {
            let mut order: Vec<usize> = (0..self.runs.len()).collect();
            order.sort_by(|&a, &b| {
                end_of(&self.runs[a], is_exit)[axis].total_cmp(&end_of(&self.runs[b], is_exit)[axis])
            });
            order
        });
        for (exit, entry) in exits.into_iter().zip(entries) {
            self.runs[exit].next = entry;
        }
    }
}
