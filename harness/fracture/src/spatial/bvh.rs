//! A bounding volume hierarchy (BVH) of axis-aligned boxes over numbered items, split at the median.

use std::ops::Range;

use glam::DVec3;

use crate::math::bounds::Bounds;

/// The most items in a leaf. Testing a few items costs less than another level of boxes.
const LEAF: usize = 4;

pub(crate) struct BvhNode {
    pub bounds: Bounds,
    items: Range<u32>,
    /// The second child, or 0 in a leaf. The first is the next node.
    second: u32,
}

pub(crate) struct Bvh {
    /// The nodes, with the root first.
    pub nodes: Vec<BvhNode>,
    items: Vec<u32>,
}

impl Bvh {
    pub(crate) fn new(items: &[u32], bounds: impl Fn(u32) -> Bounds) -> Self {
        let mut centres: Vec<(DVec3, u32)> = items.iter().map(|&item| (bounds(item).centre(), item)).collect();
        let mut nodes = Vec::new();
        grow(&mut nodes, &mut centres, 0, &bounds);
        Self { nodes, items: centres.iter().map(|entry| entry.1).collect() }
    }

    pub(crate) fn of(count: usize, bounds: impl Fn(usize) -> Bounds) -> Self {
        Self::new(&(0..count as u32).collect::<Vec<_>>(), |item| bounds(item as usize))
    }

    pub(crate) fn children(&self, node: usize) -> Option<[usize; 2]> {
        let second = self.nodes[node].second as usize;
        (second != 0).then_some([node + 1, second])
    }

    pub(crate) fn items(&self, node: usize) -> &[u32] {
        let Range { start, end } = self.nodes[node].items;
        &self.items[start as usize..end as usize]
    }

    /// Returns the items of every leaf that is reached through boxes that `enters` accepts.
    pub(crate) fn search(&self, mut enters: impl FnMut(&Bounds) -> bool) -> impl Iterator<Item = u32> {
        let mut waiting = Vec::with_capacity(32);
        waiting.push(0);
        let leaves = std::iter::from_fn(move || {
            loop {
                let node = waiting.pop()?;
                if enters(&self.nodes[node].bounds) {
                    match self.children(node) {
                        Some(children) => waiting.extend(children),
                        None => return Some(self.items(node)),
                    }
                }
            }
        });
        leaves.flatten().copied()
    }
}

fn grow(nodes: &mut Vec<BvhNode>, centres: &mut [(DVec3, u32)], first: u32, bounds: &impl Fn(u32) -> Bounds) {
    let (node, items) = (nodes.len(), first..first + centres.len() as u32);
    if centres.len() <= LEAF {
        let corners = centres.iter().map(|entry| bounds(entry.1)).flat_map(|bounds| [bounds.min, bounds.max]);
        return nodes.push(BvhNode { bounds: Bounds::of(corners), items, second: 0 });
    }
    let spread = Bounds::of(centres.iter().map(|entry| entry.0));
    nodes.push(BvhNode { bounds: spread, items, second: 0 });
    let (axis, half) = (spread.size().max_position(), centres.len() / 2);
    centres.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    grow(nodes, &mut centres[..half], first, bounds);
    let second = nodes.len();
    grow(nodes, &mut centres[half..], first + half as u32, bounds);
    (nodes[node].bounds, nodes[node].second) = (nodes[node + 1].bounds.with(&nodes[second].bounds), second as u32);
}

pub(crate) fn meets_segment(bounds: &Bounds, [from, to]: [DVec3; 2]) -> bool {
    let (half, reach) = (bounds.size() / 2.0, (to - from) / 2.0);
    let (offset, span) = (from.midpoint(to) - bounds.centre(), reach.abs());
    let room = DVec3::new(
        half.y * span.z + half.z * span.y,
        half.z * span.x + half.x * span.z,
        half.x * span.y + half.y * span.x,
    );
    offset.abs().cmple(half + span).all() && offset.cross(reach).abs().cmple(room).all()
}
