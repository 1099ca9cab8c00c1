//! A k-d tree of sites. Unlike a grid, it stays quick when the sites crowd round a hit.

use std::ops::Range;

use glam::DVec3;

use crate::math::bounds::Bounds;

const LEAF_SITES: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// The site's position, scaled by the metric in which distances are measured.
    pub at: DVec3,
    pub index: u32,
}

pub(crate) struct KdNode {
    pub bounds: Bounds,
    pub sites: Range<usize>,
    /// The index of the first of the node's two children, or 0 for a leaf.
    pub children: usize,
}

impl KdNode {
    pub(crate) fn distance_squared(&self, point: DVec3) -> f64 {
        (self.bounds.min - point).max(point - self.bounds.max).max(DVec3::ZERO).length_squared()
    }
}

pub(crate) struct KdTree {
    pub sites: Vec<Site>,
    /// The nodes, with the root first.
    pub nodes: Vec<KdNode>,
}

impl KdTree {
    pub(crate) fn new(mut sites: Vec<Site>) -> Self {
        let node = |sites: &[Site], range: Range<usize>| KdNode {
            bounds: Bounds::of(sites[range.clone()].iter().map(|site| site.at)),
            sites: range,
            children: 0,
        };
        let mut nodes = vec![node(&sites, 0..sites.len())];
        let mut next = 0;
        while let Some(KdNode { bounds, sites: range, .. }) = nodes.get(next) {
            if range.len() > LEAF_SITES {
                let (axis, Range { start, end }) = (bounds.size().max_position(), range.clone());
                let middle = start.midpoint(end);
                sites[start..end].select_nth_unstable_by(middle - start, |a, b| a.at[axis].total_cmp(&b.at[axis]));
                nodes[next].children = nodes.len();
                nodes.extend([node(&sites, start..middle), node(&sites, middle..end)]);
            }
            next += 1;
        }
        Self { sites, nodes }
    }

    /// Calls `visit` with the sites of each leaf, if `is_wanted` accepts that leaf and all the nodes above it. Of two
    /// branches, the one nearer to `point` comes first. `is_wanted` gets the node's squared distance from `point`.
    pub(crate) fn search<State>(
        &self,
        point: DVec3,
        state: &mut State,
        is_wanted: impl Fn(&State, &KdNode, f64) -> bool,
        mut visit: impl FnMut(&mut State, &[Site]),
    ) {
        // The tree is balanced, so this stack is deep enough for any count of sites.
        let mut waiting = [(0, 0.0); 32];
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let (index, distance_squared) = waiting[count];
            let node = &self.nodes[index];
            if !is_wanted(state, node, distance_squared) {
                continue;
            }
            if node.children == 0 {
                visit(state, &self.sites[node.sites.clone()]);
                continue;
            }
            let [a, b] =
                [node.children, node.children + 1].map(|child| (child, self.nodes[child].distance_squared(point)));
            [waiting[count], waiting[count + 1]] = if a.1 < b.1 { [b, a] } else { [a, b] };
            count += 2;
        }
    }
}
