//! The sparse block Cholesky factor of the stiffness between aggregates, made left-looking, a column at a time.

use super::aggregates::{Aggregates, NONE};
use super::budget::WorkBudget;
use super::network::{COUPLING_WORK, Network};
use super::ordering::minimum_degree;
use super::spatial::{Block, Spatial};

/// The cost of multiplying two blocks, in the work budget's units of about a nanosecond.
const PRODUCT_WORK: usize = 38;
/// The cost of multiplying a vector by a block, in units of the work budget.
pub(super) const APPLY_WORK: usize = 18;
/// The cost of a new block, in units of the work budget. It is mostly the page fault on its memory.
const ALLOCATION_WORK: usize = 100;
/// The cost of factoring and inverting a diagonal block, in units of the work budget.
pub(super) const PIVOT_WORK: usize = 250;

struct Column {
    aggregate: usize,
    inverse_diagonal: Block,
    /// The aggregates that have a block below the diagonal, in the order of their elimination.
    rows: Vec<usize>,
    blocks: Vec<Block>,
}

pub(super) struct Cholesky {
    columns: Vec<Column>,
}

impl Cholesky {
    pub(super) async fn new(network: &Network, aggregates: &Aggregates, budget: &WorkBudget) -> Self {
        let order = minimum_degree(aggregates.neighbours(network, budget).await, budget).await;
        let mut turns = vec![0; order.len()];
        budget.for_each(order.len(), 2, |turn| turns[order[turn].0] = turn).await;

        let mut columns: Vec<Column> = Vec::with_capacity(order.len());
        // For each aggregate, the earlier columns that have a block in its row, and that block's index.
        let mut in_row: Vec<Vec<(usize, usize)>> = vec![Vec::new(); order.len()];
        // For each aggregate, the index of its block in the column that is being made.
        let mut slots = vec![0; order.len()];
        for (aggregate, mut rows) in order {
            budget.spend(PIVOT_WORK + (ALLOCATION_WORK + PRODUCT_WORK) * (rows.len() + 1)).await;
            rows.sort_unstable_by_key(|&row| turns[row]);
            for (slot, &row) in rows.iter().enumerate() {
                slots[row] = slot;
                in_row[row].push((columns.len(), slot));
            }
            let (mut assembled, mut blocks) = (Block::ZERO, vec![Block::ZERO; rows.len()]);
            for &node in &aggregates.members[aggregate] {
                budget.spend(COUPLING_WORK * network.ends_at(node).len() * 3 / 2).await;
                for &end in network.ends_at(node) {
                    let (spring, other) = network.across(end);
                    let (row, arm) = (aggregates.of_node[other], spring.arms[end.side()] + aggregates.offsets[node]);
                    if row != aggregate {
                        spring.add_coupling(&mut assembled, 1.0, arm, arm);
                    }
                    if row != NONE && turns[row] > turns[aggregate] {
                        let other_arm = spring.arms[1 - end.side()] + aggregates.offsets[other];
                        spring.add_coupling(&mut blocks[slots[row]], -1.0, other_arm, arm);
                    }
                }
            }
            let mut diagonal = assembled;
            for (earlier, index) in std::mem::take(&mut in_row[aggregate]) {
                budget.spend(PRODUCT_WORK * (columns[earlier].rows.len() - index)).await;
                columns[earlier].eliminate(index, &mut diagonal, &mut blocks, &slots);
            }
            let inverse_diagonal = diagonal.inverse_factor(&assembled);
            blocks.iter_mut().for_each(|block| *block = block.times_transpose(&inverse_diagonal));
            columns.push(Column { aggregate, inverse_diagonal, rows, blocks });
        }
        Self { columns }
    }

    /// Replaces the load on each aggregate with the displacement that those loads cause.
    pub(super) async fn solve(&self, vector: &mut [Spatial], budget: &WorkBudget) {
        for column in &self.columns {
            budget.spend(APPLY_WORK * (column.rows.len() + 2)).await;
            column.substitute_forward(vector);
        }
        for column in self.columns.iter().rev() {
            budget.spend(APPLY_WORK * (column.rows.len() + 2)).await;
            column.substitute_back(vector);
        }
    }

    /// Frees the factor a column at a time, since freeing a large one at once would overrun a slice.
    pub(super) async fn free(mut self, budget: &WorkBudget) {
        while let Some(column) = self.columns.pop() {
            budget.spend(60 + 20 * column.rows.len()).await;
        }
    }
}

impl Column {
    /// Subtracts this column's part from the later column whose row is at `index` here.
    fn eliminate(&self, index: usize, diagonal: &mut Block, blocks: &mut [Block], slots: &[usize]) {
        let shared = &self.blocks[index];
        diagonal.subtract_product(shared, shared);
        for (&row, block) in self.rows.iter().zip(&self.blocks).skip(index + 1) {
            blocks[slots[row]].subtract_product(block, shared);
        }
    }

    fn substitute_forward(&self, vector: &mut [Spatial]) {
        let own = self.inverse_diagonal.times(vector[self.aggregate]);
        vector[self.aggregate] = own;
        self.rows.iter().zip(&self.blocks).for_each(|(&row, block)| vector[row] -= block.times(own));
    }

    fn substitute_back(&self, vector: &mut [Spatial]) {
        let mut own = vector[self.aggregate];
        self.rows.iter().zip(&self.blocks).for_each(|(&row, block)| own -= block.transpose_times(vector[row]));
        vector[self.aggregate] = self.inverse_diagonal.transpose_times(own);
    }
}
