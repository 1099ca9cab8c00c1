//! Groups nodes into rigid aggregates, which make a smaller structure that can be solved exactly.

use glam::DVec3;

use super::budget::WorkBudget;
use super::network::{Network, Spring};
use crate::structure::model::Node;

/// The least stiffness of a spring by which a node joins an aggregate, as a share of the node's stiffest spring. Over a
/// weaker one, the two would not move together.
const MIN_STIFFNESS_SHARE: f64 = 0.3;
/// In a structure of at most this many nodes, each node is its own aggregate, since an exact factor then costs less
/// than iterating.
const FEW_NODES: usize = 128;
/// The fewest neighbours that must join a root to start an aggregate. Smaller aggregates take fewer iterations, but
/// each iteration costs more.
const FEWEST_FOLLOWERS: usize = 2;
/// The aggregate of the anchor, and of a node that has none yet.
pub(super) const NONE: usize = usize::MAX;

/// A grouping of the nodes. Each aggregate is a root node and some nodes within two springs of it.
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

    fn join(&mut self, node: usize, member: usize, nodes: &[Node]) {
        self.of_node[node] = self.of_node[member];
        self.offsets[node] = self.offsets[member] + (nodes[node].centroid - nodes[member].centroid);
        self.members[self.of_node[member]].push(node);
    }

    pub(super) async fn singletons(node_count: usize, budget: &WorkBudget) -> Self {
        let mut aggregates = Self::empty(node_count);
        budget.for_each(node_count, 40, |node| aggregates.add_root(node)).await;
        aggregates
    }

    /// Groups the nodes as Vaněk, Mandel and Brezina (1996) do. Each free node that enough free neighbours are tied
    /// to becomes their root. Then each node that is left joins a neighbour, or stays alone.
    pub(super) async fn new(network: &Network, nodes: &[Node], budget: &WorkBudget) -> Self {
        if nodes.len() <= FEW_NODES {
            return Self::singletons(nodes.len(), budget).await;
        }
        let mut stiffest = vec![0.0_f64; nodes.len() + 1];
        let compare = |index: usize| {
            let spring = &network.springs[index];
            spring.ends.iter().for_each(|&node| stiffest[node] = stiffest[node].max(spring.axial));
        };
        budget.for_each(network.springs.len(), 6, compare).await;
        let ties =
            |spring: &Spring, node: usize| !spring.is_cracked && spring.axial >= MIN_STIFFNESS_SHARE * stiffest[node];
        let neighbours = |node: usize| network.ends_at(node).iter().map(|&end| network.across(end));

        let (mut aggregates, mut followers) = (Self::empty(nodes.len()), Vec::new());
        for root in 0..nodes.len() {
            budget.spend(30 + 8 * network.ends_at(root).len()).await;
            let is_free = |node: usize| node < nodes.len() && aggregates.of_node[node] == NONE;
            followers.clear();
            if is_free(root) {
                followers
                    .extend(neighbours(root).filter(|&(spring, it)| is_free(it) && ties(spring, it)).map(|it| it.1));
                followers.sort_unstable();
                followers.dedup();
            }
            if followers.len() >= FEWEST_FOLLOWERS {
                aggregates.add_root(root);
                followers.iter().for_each(|&node| aggregates.join(node, root, nodes));
            }
        }
        // A node joins only one that was grouped before this pass, or a chain of them would grow without limit.
        let first_pass = aggregates.of_node.clone();
        for node in (0..nodes.len()).filter(|&node| first_pass[node] == NONE) {
            budget.spend(40 + 8 * network.ends_at(node).len()).await;
            let grouped = neighbours(node).filter(|&(spring, other)| first_pass[other] != NONE && ties(spring, node));
            match grouped.max_by(|a, b| a.0.axial.total_cmp(&b.0.axial)) {
                Some((_, other)) => aggregates.join(node, other, nodes),
                None => aggregates.add_root(node),
            }
        }
        aggregates
    }

    /// Returns the other aggregates that each one has a spring to, in order.
    pub(super) async fn neighbours(&self, network: &Network, budget: &WorkBudget) -> Vec<Vec<usize>> {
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
