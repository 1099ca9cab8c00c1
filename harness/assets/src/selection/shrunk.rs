//! Finds the nodes that are hidden by a tiny scale, as animators hide a muzzle flash or a spare part.
//!
//! A scale alone does not show that a node is hidden: units and quantisation give visible meshes scales of 1e-5 too. So
//! a node is judged by its scale and its size, both beside those of the other nodes.

use glam::DMat3;

/// The largest scale of a hidden node, as a share of the largest mesh's scale. A mesh that was modelled small is kept.
const MAX_HIDDEN_SCALE: f64 = 0.01;
/// The size limit of a node that is too small to see, both in metres and as a share of the largest mesh: two pixels of
/// a thousand.
const MAX_HIDDEN_LENGTH: f64 = 0.002;
/// A node is too small to see if its size is at most this share of the next larger mesh's. This test does not depend on
/// the file's units.
const MAX_SHARE_OF_NEXT: f64 = 2e-4;

/// Returns the most that a transform stretches any axis, so that a node that is only flattened counts as visible.
pub(crate) fn scale_of(transform: DMat3) -> f64 {
    transform.x_axis.length().max(transform.y_axis.length()).max(transform.z_axis.length())
}

/// Returns whether each node is hidden. `lengths` has the longest side of each node's bounds, and `scales` the result
/// of [`scale_of`] for its world transform.
pub(super) fn find(lengths: &[f64], scales: &[f64]) -> Vec<bool> {
    let mut longest_first: Vec<usize> = (0..lengths.len()).filter(|&node| lengths[node].is_finite()).collect();
    longest_first.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
    let mut is_hidden = vec![false; lengths.len()];
    let Some(&largest) = longest_first.first().filter(|&&largest| lengths[largest] > 0.0) else { return is_hidden };
    let (max_length, mut smallest_visible) = (MAX_HIDDEN_LENGTH * lengths[largest].min(1.0), lengths[largest]);
    for node in longest_first {
        is_hidden[node] = scales[node] <= MAX_HIDDEN_SCALE * scales[largest]
            && lengths[node] <= max_length.max(MAX_SHARE_OF_NEXT * smallest_visible);
        if !is_hidden[node] {
            smallest_visible = lengths[node];
        }
    }
    is_hidden
}
