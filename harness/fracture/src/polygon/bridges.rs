//! Hole bridging (Eberly, "Triangulation by Ear Clipping"): an edge that is walked both ways joins each
//! hole to its outline, which leaves one ring.

use std::ops::Range;

use glam::DVec2;

use super::{RingNode, Triangulator, opens_towards, turn};

/// The number of nearest corners that are tried before the whole outline is sorted.
const NEAREST: usize = 8;

impl Triangulator {
    /// Joins each hole, a range of nodes, to the outline that starts at node 0.
    pub(super) fn bridge_holes(&mut self, holes: Vec<Range<usize>>) {
        let x = |node: &usize| self.nodes[*node].at.x;
        let mut tips: Vec<usize> =
            holes.into_iter().filter_map(|hole| hole.min_by(|a, b| x(a).total_cmp(&x(b)))).collect();
        // Holes are joined from left to right, so whatever lies left of a hole's tip is already part of the outline.
        tips.sort_by(|a, b| x(a).total_cmp(&x(b)));
        for tip in tips {
            self.splice(self.visible_from(tip), tip);
        }
    }

    fn outline(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), |&node| Some(self.nodes[node].after).filter(|&next| next != 0))
    }

    /// Returns the nearest corner of the outline that is visible from a hole's tip, or failing that the nearest of all.
    fn visible_from(&self, tip: usize) -> usize {
        let from = self.nodes[tip].at;
        let rank = |node: usize| {
            let at = self.nodes[node].at;
            let is_open = if at == from {
                opens_towards(self.corner(node), self.corner(tip)[2])
            } else {
                at.x <= from.x && opens_towards(self.corner(node), from)
            };
            (!is_open, at.distance_squared(from), node)
        };
        let mut candidates: Vec<(bool, f64, usize)> = self.outline().map(rank).collect();
        let order = |a: &(bool, f64, usize), b: &(bool, f64, usize)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
        let nearest = NEAREST.min(candidates.len());
        candidates.select_nth_unstable_by(nearest - 1, order);
        let mut fallback = None;
        for batch in <[_; 2]>::from(candidates.split_at_mut(nearest)) {
            batch.sort_by(order);
            fallback = fallback.or(batch.first().map(|candidate| candidate.2));
            let mut open = batch.iter().filter(|candidate| !candidate.0).map(|candidate| candidate.2);
            if let Some(node) = open.find(|&node| self.is_clear(from, self.nodes[node].at)) {
                return node;
            }
        }
        fallback.unwrap_or(0)
    }

    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        self.outline().all(|node| {
            let [_, a, b] = self.corner(node);
            let is_on_the_way = turn(from, to, a) == 0.0 && (a - from).dot(a - to) < 0.0;
            let crosses = turn(from, to, a) * turn(from, to, b) < 0.0 && turn(a, b, from) * turn(a, b, to) < 0.0;
            !is_on_the_way && !crosses
        })
    }

    fn splice(&mut self, corner: usize, tip: usize) {
        let (tip_again, corner_again) = (self.nodes.len(), self.nodes.len() + 1);
        let (before_tip, after_corner) = (self.nodes[tip].before, self.nodes[corner].after);
        self.nodes.push(RingNode { after: corner_again, ..self.nodes[tip] });
        self.nodes.push(RingNode { before: tip_again, ..self.nodes[corner] });
        self.nodes[before_tip].after = tip_again;
        self.nodes[after_corner].before = corner_again;
        self.nodes[corner].after = tip;
        self.nodes[tip].before = corner;
    }
}
