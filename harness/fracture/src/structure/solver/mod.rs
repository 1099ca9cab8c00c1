//! Solves a structure for its loads, in slices of counted work.

mod aggregates;
mod budget;
mod cholesky;
mod equilibrium;
mod network;
mod ordering;
mod preconditioner;
mod spatial;
mod tree;

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use glam::DVec3;

use super::bending::{STATIONS, SpreadLoad, worst_section};
use super::loads::{BondLoad, Failure, Loads};
use super::model::{Bond, Node};
use super::stress::bond_load;
use aggregates::Aggregates;
use budget::WorkBudget;
use network::{End, Network};
use spatial::Spatial;
use tree::SpanningTree;

/// The work budget for a game that calls [`Solver::advance`] once a frame, in units of about a nanosecond. Spending it
/// takes 1 to 1.5 ms on one core of a busy AMD EPYC server.
pub const WORK_PER_FRAME: usize = 1_000_000;

/// One solve of a structure under gravity. The loads are the same, bit for bit, however the work is sliced.
///
/// A small structure is factored exactly. A large one takes up to 100 iterations of conjugate gradients, and is
/// factored exactly if those do not converge. Either way, the loads that it returns are in equilibrium.
pub struct Solver {
    budget: Arc<WorkBudget>,
    /// The suspended solve, or `None` once the loads have been returned.
    solve: Option<Pin<Box<dyn Future<Output = Loads> + Send + Sync>>>,
}

impl Solver {
    /// Starts a solve, and leaves all of its work to [`advance`](Self::advance). Gravity is in m/s².
    ///
    /// A node is weightless if it has no path to an anchor, or its weight is not finite. A bond carries nothing if
    /// it names a node that does not exist, joins a node to itself, or is not finite.
    pub fn new(nodes: Vec<Node>, bonds: Vec<Bond>, gravity: DVec3) -> Self {
        let budget = Arc::new(WorkBudget::default());
        let shared = Arc::clone(&budget);
        Self { budget, solve: Some(Box::pin(async move { solve(&nodes, &bonds, gravity, &shared).await })) }
    }

    /// Does about `work` units of the solve, and always some unless `work` is 0.
    /// Returns the loads from the call that finishes it, and `None` from every call before and after.
    pub fn advance(&mut self, work: usize) -> Option<Loads> {
        self.budget.refill(work);
        let Poll::Ready(loads) = self.solve.as_mut()?.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            return None;
        };
        self.solve = None;
        Some(loads)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solver").field("is_finished", &self.solve.is_none()).finish_non_exhaustive()
    }
}

async fn solve(nodes: &[Node], bonds: &[Bond], gravity: DVec3, budget: &WorkBudget) -> Loads {
    budget.spend(20 * nodes.len()).await;
    let network = Network::new(nodes, bonds, budget).await;
    let aggregates = Aggregates::new(&network, nodes, budget).await;
    let tree = SpanningTree::new(&network, &aggregates, budget).await;
    let weight_of = |node: usize| {
        let weight = nodes.get(node).map(|node| node.mass_kg.max(0.0) * gravity);
        Spatial {
            linear: weight.filter(|it| tree.is_held[node] && it.is_finite()).unwrap_or_default(),
            ..Spatial::ZERO
        }
    };
    let weights = budget.map(nodes.len() + 1, 20, weight_of).await;
    let displacements = equilibrium::displacements(&network, aggregates, &weights, budget).await;
    let carried = tree.balanced_loads(&network, &weights, &displacements, budget).await;

    let load_of = |bond: usize| {
        let load = bond_load(&bonds[bond], carried[bond].linear, carried[bond].angular);
        let is_finite = (load.force + load.moment + load.usage).is_finite();
        if is_finite {
            load
        } else {
            BondLoad { force: DVec3::ZERO, moment: DVec3::ZERO, usage: 0.0, failure: Failure::Parts }
        }
    };
    let mut loads = Loads { bonds: budget.map(bonds.len(), 100, load_of).await, beams: Vec::new() };
    for (index, node) in nodes.iter().enumerate() {
        let ends = network.ends_at(index);
        budget.spend(if node.beam.is_some() { (ends.len() + 3) * (100 + 6 * STATIONS) } else { 3 }).await;
        if let Some(beam) = &node.beam {
            let spread = |end: &End| {
                SpreadLoad::of_bond(&bonds[end.spring()], &loads.bonds[end.spring()], nodes, index as u32, beam)
            };
            let weight = SpreadLoad::of_weight(node, beam, weights[index].linear);
            loads.beams.push(worst_section(index as u32, beam, weight, ends.iter().map(spread).collect()));
        }
    }
    // Returning frees the nodes, the bonds and the springs.
    budget.spend(30 * bonds.len()).await;
    loads
}
