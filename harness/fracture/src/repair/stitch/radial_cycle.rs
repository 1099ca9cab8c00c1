//! The faces round one edge, in the order of their angles.

use std::f64::consts::TAU;

use glam::DVec3;

use super::mesh::{Mesh, NONE, next};

/// The greatest uncertainty in a face's angle, in radians, however thin the face is.
const MAX_ANGLE_ERROR: f64 = 0.05;
/// The most consecutive faces of no area that are skipped to find a face's direction.
const MAX_SLIVERS: usize = 8;

/// One of the faces round an edge, known by its half-edge there.
#[derive(Clone, Copy)]
pub(super) struct RadialFace {
    pub half_edge: u32,
    /// Whether the half-edge runs the same way as the cycle's axis. Its face then looks towards higher angles.
    pub is_forward: bool,
    /// The face's rank by angle. Faces that lie on each other have the same rank.
    pub layer: u32,
}

pub(super) struct RadialCycle {
    pub radial_faces: Vec<RadialFace>,
}

impl RadialCycle {
    pub(super) fn new(mesh: &Mesh, half_edges: &[u32]) -> Self {
        let [from, to] = mesh.segment(half_edges[0]);
        let axis = (to - from).normalize_or(DVec3::X);
        let (across, up) = axis.any_orthonormal_pair();
        let mut angles: Vec<(f64, f64, u32)> = half_edges
            .iter()
            .map(|&half_edge| {
                let face_direction = face_direction(mesh, half_edge, from, axis);
                let angle_error = (mesh.rounding / face_direction.length()).min(MAX_ANGLE_ERROR);
                (libm::atan2(face_direction.dot(up), face_direction.dot(across)), angle_error, half_edge)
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
        let radial_face = |index: usize| {
            let half_edge = angles[index % count].2;
            layer += u32::from(starts_layer(index % count));
            RadialFace { half_edge, is_forward: mesh.start(half_edge) == mesh.start(half_edges[0]), layer }
        };
        Self { radial_faces: (first..first + count).map(radial_face).collect() }
    }

    /// Orders the faces that lie on each other: one solid ends before the next begins, and of two
    /// that begin together, the earlier in the file ends last.
    pub(super) fn sort_layers(&mut self, ends_solid: impl Fn(&RadialFace) -> bool) {
        self.radial_faces.sort_by_key(|radial_face| {
            let ends = ends_solid(radial_face);
            (radial_face.layer, !ends, if ends { !radial_face.half_edge } else { radial_face.half_edge })
        });
    }

    /// Pairs each face where a solid begins with the one where it ends, as brackets are matched.
    pub(super) fn brackets(&self, ends_solid: impl Fn(&RadialFace) -> bool) -> Vec<[u32; 2]> {
        let (mut pairs, mut begun, mut early) = (Vec::new(), Vec::new(), Vec::new());
        for radial_face in &self.radial_faces {
            if !ends_solid(radial_face) {
                begun.push(radial_face.half_edge);
            } else if let Some(beginning) = begun.pop() {
                pairs.push([beginning, radial_face.half_edge]);
            } else {
                early.push(radial_face.half_edge);
            }
        }
        // The remaining pairs wrap round the start of the cycle.
        begun.extend(early);
        let half = begun.len() / 2;
        pairs.extend(begun[..half].iter().zip(begun[half..].iter().rev()).map(|(&a, &b)| [a, b]));
        pairs
    }
}

/// Returns the direction in which a face leaves the edge. A face of no area takes its neighbour's direction.
fn face_direction(mesh: &Mesh, mut half_edge: u32, origin: DVec3, axis: DVec3) -> DVec3 {
    let mut face_direction = DVec3::ZERO;
    for _ in 0..MAX_SLIVERS {
        let sides = [next(half_edge), next(next(half_edge))];
        face_direction = (mesh.at(mesh.start(sides[1])) - origin).reject_from_normalized(axis);
        match sides.into_iter().map(|side| mesh.twin(side)).find(|&twin| twin != NONE) {
            Some(twin) if face_direction.length() <= mesh.rounding => half_edge = twin,
            _ => break,
        }
    }
    face_direction
}
