//! The maximum spanning tree from the anchor, along which any load that is out of balance goes to the ground.

use std::collections::BinaryHeap;

use super::aggregates::Aggregates;
use super::budget::WorkBudget;
use super::network::{End, Network};
use super::spatial::Spatial;

pub(super) struct SpanningTree {
    /// Each node that has a path to the anchor, after its parent, with the parent's end of the spring between them.
    branches: Vec<(usize, End)>,
    /// Whether each node has a path to the anchor.
    pub is_held: Vec<bool>,
}

impl SpanningTree {
    /// Grows the tree over the stiffest springs (Prim 1957). A cracked spring is used only where no other will do.
    ///
    /// Springs inside an aggregate come first. Each aggregate is in equilibrium as a whole, so what is out of balance
    /// cancels there, and does not gather on its way to the ground.
    pub(super) async fn new(network: &Network, aggregates: &Aggregates, budget: &WorkBudget) -> Self {
        let anchor = network.node_count();
        let mut tree = Self { branches: Vec::with_capacity(anchor), is_held: vec![false; anchor + 1] };
        let mut best = vec![(0, End::default()); anchor + 1];
        let mut frontier = BinaryHeap::from([(0, anchor)]);
        while let Some((_, node)) = frontier.pop() {
            budget.spend(50).await;
            if std::mem::replace(&mut tree.is_held[node], true) {
                continue;
            }
            budget.spend(15 * network.ends_at(node).len()).await;
            if node != anchor {
                tree.branches.push((node, best[node].1));
            }
            for &end in network.ends_at(node) {
                let (spring, other) = network.across(end);
                // Positive floats sort as their bits do, and the two top bits rank above those.
                let is_inside = aggregates.of_node[node] == aggregates.of_node[other];
                let rank =
                    u64::from(!spring.is_cracked) << 63 | u64::from(is_inside) << 62 | spring.axial.to_bits() >> 1;
                if !tree.is_held[other] && rank > best[other].0 {
                    best[other] = (rank, end);
                    frontier.push((rank, other));
                }
            }
        }
        tree
    }

    /// Returns the load in each spring, corrected so that every node is in equilibrium to within rounding.
    pub(super) async fn balanced_loads(
        &self,
        network: &Network,
        weights: &[Spatial],
        displacements: &[Spatial],
        budget: &WorkBudget,
    ) -> Vec<Spatial> {
        let springs = &network.springs;
        let mut loads = budget.map(springs.len(), 30, |spring| springs[spring].load(displacements)).await;
        let mut unbalanced = weights.to_vec();
        network.add_loads(displacements, &mut unbalanced, budget).await;
        let hand_down = |step: usize| {
            let (node, end) = self.branches[self.branches.len() - 1 - step];
            let (spring, side) = (&springs[end.spring()], end.side());
            let on_parent = unbalanced[node].load_from(-spring.arms[1 - side]);
            unbalanced[spring.ends[side]] += on_parent.load_from(spring.arms[side]);
            loads[end.spring()] += on_parent * if side == 0 { 1.0 } else { -1.0 };
        };
        budget.for_each(self.branches.len(), 25, hand_down).await;
        loads
    }
}
