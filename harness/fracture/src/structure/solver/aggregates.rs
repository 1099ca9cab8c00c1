//! Groups nodes into rigid aggregates, which make a smaller structure that can be solved exactly.

use glam::DVec3;

use super::budget::Budget;
use super::network::Network;
use crate::structure::model::Node;

/// A node joins an aggregate only by a spring with this share of the stiffness of its stiffest.
/// Over a weaker one, the two would not move together.
const STRONG: f64 = 0.3;
/// The aggregate of the anchor, and of a node that has none yet.
pub(super) const NONE: usize = usize::MAX;

/// Each aggregate is a root node and some of its neighbours.
pub(super) struct Aggregates {
    /// The aggregate of each node, and then `NONE` for the anchor.
    pub of_node: Vec<usize>,
    /// The offset of each node's centroid from its root's, and then zero for the anchor.
    pub offsets: Vec<DVec3>,
    /// The nodes of each aggregate, with the root first.
    pub members: Vec<Vec<usize>>,
}

impl Aggregates {
    fn empty(node_count: usize) -> Self {
        Self { of_node: vec![NONE; node_count + 1], offsets: vec![DVec3::ZERO; node_count + 1], members: Vec::new() }
    }

    fn add_root(&mut self, node: usize) {
        self.of_node[node] = self.members.len();
        self.members.push(vec![node]);
    }

    /// Makes each node an aggregate of its own.
    pub(super) async fn singletons(node_count: usize, budget: &Budget) -> Self {
        let mut aggregates = Self::empty(node_count);
        budget.for_each(node_count, 40, |node| aggregates.add_root(node)).await;
        aggregates
    }

    /// Makes each free node a root in turn, which takes the free neighbours that are strongly tied to it.
    pub(super) async fn of_neighbours(network: &Network, nodes: &[Node], budget: &Budget) -> Self {
        let mut stiffest = vec![0.0_f64; nodes.len() + 1];
        let compare = |index: usize| {
            let spring = &network.springs[index];
            spring.ends.iter().for_each(|&node| stiffest[node] = stiffest[node].max(spring.axial));
        };
        budget.for_each(network.springs.len(), 6, compare).await;

        let mut aggregates = Self::empty(nodes.len());
        for root in 0..nodes.len() {
            budget.spend(40 + 8 * network.ends_at(root).len()).await;
            if aggregates.of_node[root] != NONE {
                continue;
            }
            aggregates.add_root(root);
            for (spring, other) in network.ends_at(root).iter().map(|&end| network.across(end)) {
                let is_free = other < nodes.len() && aggregates.of_node[other] == NONE;
                if is_free && !spring.is_cracked && spring.axial >= STRONG * stiffest[other] {
                    aggregates.of_node[other] = aggregates.of_node[root];
                    aggregates.offsets[other] = nodes[other].centroid - nodes[root].centroid;
                    aggregates.members[aggregates.of_node[root]].push(other);
                }
            }
        }
        aggregates
    }

    /// Returns the other aggregates that each one has a spring to, in order.
    pub(super) async fn neighbours(&self, network: &Network, budget: &Budget) -> Vec<Vec<usize>> {
        let mut all = Vec::with_capacity(self.members.len());
        for (aggregate, members) in self.members.iter().enumerate() {
            let ends = members.iter().flat_map(|&node| network.ends_at(node));
            let mut others: Vec<usize> = ends.map(|&end| self.of_node[network.across(end).1]).collect();
            budget.spend(80 + 20 * others.len()).await;
            others.retain(|&other| other != aggregate && other != NONE);
            others.sort_unstable();
            others.dedup();
            all.push(others);
        }
        all
    }
}
