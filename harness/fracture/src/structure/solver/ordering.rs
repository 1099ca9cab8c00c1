//! The minimum degree ordering (Tinney and Walker 1967), which keeps a Cholesky factor sparse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::budget::WorkBudget;

/// Returns the vertices of a graph in the order of their elimination, each with the neighbours that it has by then.
pub(super) async fn minimum_degree(mut neighbours: Vec<Vec<usize>>, budget: &WorkBudget) -> Vec<(usize, Vec<usize>)> {
    let count = neighbours.len();
    let mut queue = BinaryHeap::with_capacity(count);
    budget.for_each(count, 15, |vertex| queue.push(Reverse((neighbours[vertex].len(), vertex)))).await;
    let (mut order, mut is_gone, mut merged) = (Vec::with_capacity(count), vec![false; count], Vec::new());
    while order.len() < count
        && let Some(Reverse((degree, vertex))) = queue.pop()
    {
        budget.spend(60).await;
        if is_gone[vertex] || degree != neighbours[vertex].len() {
            continue;
        }
        is_gone[vertex] = true;
        let clique = std::mem::take(&mut neighbours[vertex]);
        for &other in &clique {
            let own = &mut neighbours[other];
            budget.spend(40 + 2 * (own.len() + clique.len())).await;
            unite(own, &clique, &mut merged);
            merged.retain(|&it| it != vertex && it != other);
            std::mem::swap(own, &mut merged);
            if own.len() != merged.len() {
                queue.push(Reverse((own.len(), other)));
            }
        }
        order.push((vertex, clique));
    }
    order
}

/// Sets `union` to the sorted union of two sorted lists.
fn unite(mut first: &[usize], mut second: &[usize], union: &mut Vec<usize>) {
    union.clear();
    union.reserve(first.len() + second.len());
    while let ([a, ..], [b, ..]) = (first, second) {
        union.push(*a.min(b));
        (first, second) = (&first[usize::from(a <= b)..], &second[usize::from(b <= a)..]);
    }
    union.extend_from_slice(first);
    union.extend_from_slice(second);
}
