//! Finds the displacements at equilibrium, by preconditioned conjugate gradients (Hestenes and Stiefel 1952).

use super::aggregates::Aggregates;
use super::budget::WorkBudget;
use super::network::Network;
use super::preconditioner::Preconditioner;
use super::spatial::Spatial;

/// The solve ends once the elastic energy of its error is at most this share of the structure's elastic energy. The
/// error in stress goes as the square root of this share.
const ENERGY_ERROR: f64 = 1e-10;
/// The limit on the error's mean stress, which must be met too, since one overloaded chip can hold nearly all of the
/// energy.
const STRESS_ERROR_PA: f64 = 10.0;
/// The most iterations on aggregates, after which the structure is factored exactly instead. A building takes about 30.
const MOST_ITERATIONS: usize = 100;
/// The most iterations with an exact factor. One is enough, or a few where rounding has spoilt the factor.
const MOST_REFINEMENTS: usize = 10;

/// Returns the displacement of each node under its weight, and then zero for the anchor.
pub(super) async fn displacements(
    network: &Network,
    aggregates: Aggregates,
    weights: &[Spatial],
    budget: &WorkBudget,
) -> Vec<Spatial> {
    if aggregates.members.len() < network.node_count()
        && let (displacements, true) = iterate(network, aggregates, weights, MOST_ITERATIONS, budget).await
    {
        return displacements;
    }
    let aggregates = Aggregates::singletons(network.node_count(), budget).await;
    iterate(network, aggregates, weights, MOST_REFINEMENTS, budget).await.0
}

/// Returns the displacements, and whether they have converged.
async fn iterate(
    network: &Network,
    aggregates: Aggregates,
    weights: &[Spatial],
    most_iterations: usize,
    budget: &WorkBudget,
) -> (Vec<Spatial>, bool) {
    let count = network.node_count();
    let preconditioner = Preconditioner::new(network, aggregates, budget).await;
    budget.spend(60 * count).await;
    let [mut displacements, mut direction, mut response] = [(); 3].map(|()| vec![Spatial::ZERO; count + 1]);
    let mut residual = weights.to_vec();
    let (mut energy, mut last_error, mut has_converged) = (0.0, f64::INFINITY, false);
    let mut volume = 0.0;
    budget.for_each(network.springs.len(), 3, |spring| volume += network.springs[spring].volume).await;
    for _ in 0..most_iterations {
        let estimate = preconditioner.apply(network, &residual, budget).await;
        let error = dot(&residual[..count], &estimate, budget).await;
        has_converged = error.abs() <= (ENERGY_ERROR * energy).min(STRESS_ERROR_PA * STRESS_ERROR_PA * volume);
        if has_converged {
            break;
        }
        let kept = error / last_error;
        let turn = |node: usize| {
            direction[node] = estimate[node] + direction[node] * kept;
            response[node] = Spatial::ZERO;
        };
        budget.for_each(count, 4, turn).await;
        network.add_loads(&direction, &mut response, budget).await;
        let step = -error / dot(&direction[..count], &response, budget).await;
        if !(step.is_finite() && step > 0.0) {
            break;
        }
        let take_step = |node: usize| {
            displacements[node] += direction[node] * step;
            residual[node] += response[node] * step;
        };
        budget.for_each(count, 5, take_step).await;
        (energy, last_error) = (energy + step * error, error);
    }
    preconditioner.balance_aggregates(&residual, &mut displacements, budget).await;
    preconditioner.free(budget).await;
    (displacements, has_converged)
}

async fn dot(first: &[Spatial], second: &[Spatial], budget: &WorkBudget) -> f64 {
    let mut sum = 0.0;
    budget.for_each(first.len(), 3, |node| sum += first[node].dot(second[node])).await;
    sum
}
