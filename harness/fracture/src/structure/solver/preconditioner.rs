//! A two-level preconditioner: an exact solve on rigid aggregates, between two sweeps of block Gauss-Seidel.
//!
//! The sweeps settle each node among its neighbours. The aggregates carry load across the whole structure at once,
//! so the number of iterations hardly grows with a cantilever's length.

use super::aggregates::Aggregates;
use super::budget::WorkBudget;
use super::cholesky::{APPLY_WORK, Cholesky, PIVOT_WORK};
use super::network::{COUPLING_WORK, Network, SPRING_WORK};
use super::spatial::{Block, Spatial};

pub(super) struct Preconditioner {
    aggregates: Aggregates,
    factor: Cholesky,
    /// The inverse Cholesky factor of each node's own stiffness. Empty if each node is its own aggregate.
    inverse_diagonals: Vec<Block>,
}

impl Preconditioner {
    pub(super) async fn new(network: &Network, aggregates: Aggregates, budget: &WorkBudget) -> Self {
        let swept = if aggregates.members.len() < network.node_count() { network.node_count() } else { 0 };
        let mut inverse_diagonals = Vec::with_capacity(swept);
        for node in 0..swept {
            budget.spend(PIVOT_WORK + COUPLING_WORK * network.ends_at(node).len()).await;
            let mut diagonal = Block::ZERO;
            for end in network.ends_at(node) {
                let spring = &network.springs[end.spring()];
                spring.add_coupling(&mut diagonal, 1.0, spring.arms[end.side()], spring.arms[end.side()]);
            }
            inverse_diagonals.push(diagonal.inverse_factor(&diagonal));
        }
        Self { factor: Cholesky::new(network, &aggregates, budget).await, aggregates, inverse_diagonals }
    }

    /// Returns an estimate of the displacements that the loads cause.
    pub(super) async fn apply(&self, network: &Network, loads: &[Spatial], budget: &WorkBudget) -> Vec<Spatial> {
        let count = network.node_count();
        budget.spend(8 * count).await;
        let (mut displacements, mut unbalanced) = (vec![Spatial::ZERO; count + 1], loads.to_vec());
        let swept = 0..self.inverse_diagonals.len();
        if !swept.is_empty() {
            self.sweep(swept.clone(), network, loads, &mut displacements, budget).await;
            network.add_loads(&displacements, &mut unbalanced, budget).await;
        }
        self.balance_aggregates(&unbalanced, &mut displacements, budget).await;
        self.sweep(swept.rev(), network, loads, &mut displacements, budget).await;
        displacements
    }

    /// Moves the aggregates rigidly, so that the unbalanced loads on the nodes of each add up to nothing.
    pub(super) async fn balance_aggregates(
        &self,
        unbalanced: &[Spatial],
        displacements: &mut [Spatial],
        budget: &WorkBudget,
    ) {
        let (Aggregates { of_node, offsets, members }, count) = (&self.aggregates, displacements.len() - 1);
        let mut coarse = vec![Spatial::ZERO; members.len()];
        budget.for_each(count, 4, |node| coarse[of_node[node]] += unbalanced[node].load_from(offsets[node])).await;
        self.factor.solve(&mut coarse, budget).await;
        let correct = |node: usize| displacements[node] += coarse[of_node[node]].displacement_at(offsets[node]);
        budget.for_each(count, 4, correct).await;
    }

    /// Moves each node in turn to its equilibrium among its neighbours.
    async fn sweep(
        &self,
        nodes: impl Iterator<Item = usize>,
        network: &Network,
        loads: &[Spatial],
        displacements: &mut [Spatial],
        budget: &WorkBudget,
    ) {
        for node in nodes {
            budget.spend(3 * APPLY_WORK + SPRING_WORK * network.ends_at(node).len()).await;
            let (inverse, unbalanced) =
                (&self.inverse_diagonals[node], loads[node] + network.load_on(node, displacements));
            displacements[node] += inverse.transpose_times(inverse.times(unbalanced));
        }
    }

    pub(super) async fn free(self, budget: &WorkBudget) {
        self.factor.free(budget).await;
    }
}
