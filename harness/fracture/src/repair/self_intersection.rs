//! Self-intersection: finds the parts that pass through themselves.

use glam::DVec3;

use super::report::Log;
use super::stitch::mesh::{Mesh, NONE, half_edges};
use crate::solid::overlap::{FINE, QUICK};
use crate::spatial::scanline::stretches;

/// How often the lines meet each triangle, on average.
const CROSSINGS_A_TRIANGLE: usize = 32;
/// The cosine between two neighbours that are folded shut.
const SHUT: f64 = -1.0 + 1e-10;

pub(super) fn report(mesh: &Mesh, parts: &[Vec<u32>], log: &mut Log) {
    // A leaf of two triangles cannot, and a bush has thousands.
    let is_leaf = |faces: &[u32]| faces.iter().filter(|&&face| !mesh.face(face).is_added).nth(2).is_none();
    for faces in parts.iter().filter(|faces| !is_leaf(faces)) {
        if let Some(place) = overlap(mesh, faces).or_else(|| fin(mesh, faces)) {
            log.crossings.add(place, faces.len() as f64);
        }
    }
}

/// Space that the surface winds round twice, or backwards.
fn overlap(mesh: &Mesh, faces: &[u32]) -> Option<DVec3> {
    let triangles: Vec<[DVec3; 3]> = faces.iter().map(|&face| mesh.corners(face)).collect();
    let stretches = stretches(&triangles, (CROSSINGS_A_TRIANGLE * faces.len()).clamp(QUICK, FINE), mesh.rounding);
    let crossed = stretches.iter().filter(|stretch| stretch.depth != 1);
    crossed.max_by(|a, b| a.length.total_cmp(&b.length)).map(|stretch| stretch.middle)
}

/// Two faces with no thickness between them.
fn fin(mesh: &Mesh, faces: &[u32]) -> Option<DVec3> {
    let is_shut = |&half_edge: &u32| {
        let (twin, face) = (mesh.twin(half_edge), half_edge / 3);
        let has_area = |face: u32| mesh.area(face) > mesh.rounding * mesh.length(half_edge);
        twin != NONE
            && twin > half_edge
            && mesh.normal(face).dot(mesh.normal(twin / 3)) < SHUT
            && has_area(face)
            && has_area(twin / 3)
    };
    half_edges(faces).find(is_shut).map(|half_edge| mesh.centre(half_edge / 3))
}
