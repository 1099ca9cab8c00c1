//! The faces round one edge, in the order of their angles.

use std::f64::consts::TAU;

use glam::DVec3;

use super::mesh::{Mesh, NONE, next};

/// The greatest uncertainty in a face's angle, in radians, however thin the face is.
const WIDEST_BLUR: f64 = 0.05;
/// The most consecutive faces of no area that are skipped to find a face's direction.
const SLIVERS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Spoke {
    pub half_edge: u32,
    /// Whether the half-edge runs the same way as the cycle's axis. Its face then looks towards higher angles.
    pub is_forward: bool,
    /// The face's rank by angle. Faces that lie on each other have the same rank.
    pub layer: u32,
}

pub(super) struct Wheel {
    pub spokes: Vec<Spoke>,
}

impl Wheel {
    pub(super) fn new(mesh: &Mesh, half_edges: &[u32]) -> Self {
        let [from, to] = mesh.segment(half_edges[0]);
        let axis = (to - from).normalize_or(DVec3::X);
        let (across, up) = axis.any_orthonormal_pair();
        let mut angles: Vec<(f64, f64, u32)> = half_edges
            .iter()
            .map(|&half_edge| {
                let wing = wing(mesh, half_edge, from, axis);
                let blur = (mesh.rounding / wing.length()).min(WIDEST_BLUR);
                (libm::atan2(wing.dot(up), wing.dot(across)), blur, half_edge)
            })
            .collect();
        angles.sort_by(|a, b| a.0.total_cmp(&b.0));

        let count = angles.len();
        let starts_layer = |index: usize| {
            let (this, last) = (angles[index], angles[(index + count - 1) % count]);
            (this.0 - last.0).rem_euclid(TAU) > this.1 + last.1
        };
        let first = (0..count).find(|&index| starts_layer(index)).unwrap_or(0);
        let mut layer = 0;
        let spoke = |index: usize| {
            let half_edge = angles[index % count].2;
            layer += u32::from(starts_layer(index % count));
            Spoke { half_edge, is_forward: mesh.start(half_edge) == mesh.start(half_edges[0]), layer }
        };
        Self { spokes: (first..first + count).map(spoke).collect() }
    }

    /// Orders the faces that lie on each other: one solid ends before the next begins, and of two
    /// that begin together, the earlier in the file ends last.
    pub(super) fn sort_layers(&mut self, ends_solid: impl Fn(&Spoke) -> bool) {
        self.spokes.sort_by_key(|spoke| {
            let ends = ends_solid(spoke);
            (spoke.layer, !ends, if ends { !spoke.half_edge } else { spoke.half_edge })
        });
    }

    /// Pairs each face where a solid begins with the one where it ends, as brackets are matched.
    pub(super) fn brackets(&self, ends_solid: impl Fn(&Spoke) -> bool) -> Vec<[u32; 2]> {
        let (mut pairs, mut begun, mut early) = (Vec::new(), Vec::new(), Vec::new());
        for spoke in &self.spokes {
            if !ends_solid(spoke) {
                begun.push(spoke.half_edge);
            } else if let Some(beginning) = begun.pop() {
                pairs.push([beginning, spoke.half_edge]);
            } else {
                early.push(spoke.half_edge);
            }
        }
        // The remaining pairs wrap round the start of the cycle.
        begun.extend(early);
        let half = begun.len() / 2;
        pairs.extend(begun[..half].iter().zip(begun[half..].iter().rev()).map(|(&a, &b)| [a, b]));
        pairs
    }
}

/// Returns the direction in which a face leaves the edge. A face of no area takes that of the next face.
fn wing(mesh: &Mesh, mut half_edge: u32, origin: DVec3, axis: DVec3) -> DVec3 {
    let mut wing = DVec3::ZERO;
    for _ in 0..SLIVERS {
        let sides = [next(half_edge), next(next(half_edge))];
        wing = (mesh.at(mesh.start(sides[1])) - origin).reject_from_normalized(axis);
        match sides.into_iter().map(|side| mesh.twin(side)).find(|&twin| twin != NONE) {
            Some(twin) if wing.length() <= mesh.rounding => half_edge = twin,
            _ => break,
        }
    }
    wing
}
