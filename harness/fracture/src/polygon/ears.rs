//! Ear clipping (Eberly, "Triangulation by Ear Clipping") that relaxes its test for an ear whenever no corner passes.

use glam::DVec2;

use super::{RingNode, Triangulator, turn};

/// The most times that the strict test is restored after an ear has passed only a relaxed one. Each time can cost a
/// pass round the ring, so without a limit an outline that crosses itself all over would take too long.
const MAX_RESTARTS: u32 = 64;

/// The test that a corner must pass to be clipped, from the strictest to the most lenient.
#[derive(Clone, Copy, PartialEq)]
enum EarTest {
    /// The ear holds no other corner, and is higher than the flat tolerance.
    Strict,
    Empty,
    /// The ear has next to no area, so it covers nothing wrongly.
    Flat,
    Convex,
    Nothing,
}

impl Triangulator {
    pub(super) fn clip_ears(&mut self, flat: f64, triangles: &mut Vec<[u32; 3]>) {
        self.blockers.clear();
        for node in 0..self.nodes.len() {
            if !is_convex_corner(self.corner(node), flat) {
                self.blockers.push((self.nodes[node].at.x, node));
            }
        }
        if self.blockers.is_empty() && self.turns_once() {
            return self.clip_convex(triangles);
        }
        self.blockers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let (mut node, mut left, mut refused) = (0, self.nodes.len(), 0);
        let (mut test, mut restarts) = (EarTest::Strict, MAX_RESTARTS);
        while left >= 3 {
            let RingNode { vertex, before, after, .. } = self.nodes[node];
            if left > 3 && !self.passes(test, node, flat) {
                node = after;
                refused += 1;
                if refused == left {
                    (test, refused) = (test.relaxed(), 0);
                }
                continue;
            }
            triangles.push([self.nodes[before].vertex, vertex, self.nodes[after].vertex]);
            let [a, b, c] = self.corner(node);
            if turn(a, b, c) <= 0.0 {
                let base = a.distance(b).max(b.distance(c)).max(c.distance(a));
                self.fold = Some(self.fold.unwrap_or(0.0).max(-turn(a, b, c) / base));
            }
            self.nodes[node].is_clipped = true;
            self.nodes[before].after = after;
            self.nodes[after].before = before;
            // Skipping a corner halves the ring in each round, where a fan would make slivers.
            (node, left, refused) = (self.nodes[after].after, left - 1, 0);
            if test != EarTest::Strict && restarts > 0 {
                (test, restarts) = (EarTest::Strict, restarts - 1);
            } else if test == EarTest::Flat {
                test = EarTest::Empty;
            }
        }
    }

    /// Returns whether the ring goes round only once. One that touches itself can turn left at every corner, and go
    /// round twice.
    fn turns_once(&self) -> bool {
        let is_leftmost = |node: &usize| {
            let [before, at, after] = self.corner(*node);
            at.x < before.x && at.x <= after.x
        };
        self.nodes.len() <= 4 || (0..self.nodes.len()).filter(is_leftmost).count() == 1
    }

    /// Triangulates a convex ring. Every corner is an ear, so this makes the same triangles with no tests.
    fn clip_convex(&mut self, triangles: &mut Vec<[u32; 3]>) {
        let mut before = self.nodes.len() - 1;
        for _ in 2..self.nodes.len() {
            let RingNode { vertex, after, .. } = self.nodes[self.nodes[before].after];
            triangles.push([self.nodes[before].vertex, vertex, self.nodes[after].vertex]);
            (self.nodes[before].after, before) = (after, after);
        }
    }

    fn passes(&self, test: EarTest, node: usize, flat: f64) -> bool {
        let corner @ [a, b, c] = self.corner(node);
        match test {
            EarTest::Strict => is_convex_corner(corner, flat) && self.is_empty(corner, flat),
            EarTest::Empty => turn(a, b, c) > 0.0 && self.is_empty(corner, 0.0),
            EarTest::Flat => !is_convex_corner(corner, flat) && !is_convex_corner([c, b, a], flat),
            EarTest::Convex => turn(a, b, c) > 0.0,
            EarTest::Nothing => true,
        }
    }

    /// Returns whether no other corner is in the ear, or within `margin` of it.
    fn is_empty(&self, [a, b, c]: [DVec2; 3], margin: f64) -> bool {
        let (low, high) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
        let is_behind = |from: DVec2, to: DVec2, point| {
            let area = turn(from, to, point);
            area >= 0.0 || area * area <= margin * margin * from.distance_squared(to)
        };
        let first = self.blockers.partition_point(|blocker| blocker.0 < low.x);
        !self.blockers[first..].iter().take_while(|blocker| blocker.0 <= high.x).any(|&(_, node)| {
            let RingNode { at, is_clipped, .. } = self.nodes[node];
            if is_clipped || at.y < low.y || at.y > high.y || at == a || at == c {
                return false;
            }
            let is_inside = |point| turn(a, b, point) > 0.0 && turn(b, c, point) > 0.0;
            if at == b {
                // The ring touches itself here, and may go on into the ear.
                let [before, _, after] = self.corner(node);
                return is_inside(before) || is_inside(after);
            }
            is_behind(c, a, at) && is_behind(a, b, at) && is_behind(b, c, at)
        })
    }
}

impl EarTest {
    fn relaxed(self) -> Self {
        match self {
            Self::Strict => Self::Empty,
            Self::Empty => Self::Flat,
            Self::Flat => Self::Convex,
            Self::Convex | Self::Nothing => Self::Nothing,
        }
    }
}

/// Returns whether a corner is convex, and more than `height` off the line between its neighbours.
#[inline]
pub(super) fn is_convex_corner([a, b, c]: [DVec2; 3], height: f64) -> bool {
    let area = turn(a, b, c);
    area > 0.0 && area * area > height * height * a.distance_squared(c)
}
