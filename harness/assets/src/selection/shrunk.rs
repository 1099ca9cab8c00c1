//! Finds the nodes that are hidden by a tiny scale, as animators hide a muzzle flash or a spare part.
//!
//! No scale says so by itself: units and quantisation give visible meshes scales of 1e-5 too. So a node is judged by
//! its scale and its size, both beside those of the other nodes.

use glam::DMat3;

/// A hidden node's scale is at most this share of the largest mesh's. What is small as it was modelled is kept.
const SHRUNK: f64 = 0.01;
/// A speck is at most this long in metres, and this share of the largest mesh: two pixels of a thousand.
const SPECK: f64 = 0.002;
/// In any units, nothing is meant to be seen that is this share of the next larger mesh.
const FAR_SMALLER: f64 = 2e-4;

/// The most that a transform stretches an axis. A node that is only flattened is still seen.
pub(crate) fn scale_of(transform: DMat3) -> f64 {
    transform.x_axis.length().max(transform.y_axis.length()).max(transform.z_axis.length())
}

/// Whether each node is hidden, given the longest side of its bounds. `scales` has the [`scale_of`] each one's transform into the world.
pub(super) fn find(lengths: &[f64], scales: &[f64]) -> Vec<bool> {
    let mut longest_first: Vec<usize> = (0..lengths.len()).filter(|&node| lengths[node].is_finite()).collect();
    longest_first.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
    let mut is_hidden = vec![false; lengths.len()];
    let Some(&largest) = longest_first.first().filter(|&&largest| lengths[largest] > 0.0) else { return is_hidden };
    let (speck, mut least_seen) = (SPECK * lengths[largest].min(1.0), lengths[largest]);
    for node in longest_first {
        is_hidden[node] =
            scales[node] <= SHRUNK * scales[largest] && lengths[node] <= speck.max(FAR_SMALLER * least_seen);
        if !is_hidden[node] {
            least_seen = lengths[node];
        }
    }
    is_hidden
}
