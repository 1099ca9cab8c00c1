//! Boxes turned to fit their faces. Round long thin faces that run askew, boxes along the axes all overlap.

use glam::{DMat3, DVec3};

use super::mesh::{Mesh, half_edges};
use crate::bounds::Bounds;

pub(super) struct Oriented {
    axes: DMat3,
    centre: DVec3,
    half: DVec3,
    /// A point that all of the faces have.
    hub: Option<u32>,
}

impl Oriented {
    /// The box lies along the longest edge, and flat on that edge's face.
    pub(super) fn of(mesh: &Mesh, faces: &[u32]) -> Self {
        let lengths = half_edges(faces).map(|half_edge| (mesh.length(half_edge), half_edge));
        let longest = lengths.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |entry| entry.1);
        let [from, to] = mesh.segment(longest);
        let along = (to - from).normalize_or(DVec3::X);
        let across = mesh.normal(longest / 3).cross(along).normalize_or(along.any_orthonormal_vector());
        let axes = DMat3::from_cols(along, across, along.cross(across));
        let turn = axes.transpose();
        let local = Bounds::of(faces.iter().flat_map(|&face| mesh.corners(face)).map(|at| turn * (at - from)));
        let is_hub = |point: &u32| faces.iter().all(|&face| mesh.face(face).points.contains(point));
        let hub = mesh.face(faces[0]).points.into_iter().find(is_hub);
        Self { axes, centre: from + axes * local.centre(), half: local.size() / 2.0, hub }
    }

    /// Whether the faces are all of one fan, or the boxes overlap by no more than `depth`.
    pub(super) fn is_clear_of(&self, other: &Self, depth: f64) -> bool {
        let is_beside = |a: &Self, b: &Self| {
            let turn = a.axes.transpose();
            let reach = a.half + (turn * b.axes).abs() * b.half;
            (turn * (b.centre - a.centre)).abs().cmpge(reach - depth).any()
        };
        (self.hub.is_some() && self.hub == other.hub) || is_beside(self, other) || is_beside(other, self)
    }
}
