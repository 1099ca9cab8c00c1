//! Self-intersection: finds the parts that pass through themselves.
//!
//! Boolean operators and `f32` rounding leave slivers that cross or fold in most of their output. Those change no cut,
//! so a fault counts only if it is large enough compared with its part.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::report::Log;
use super::stitch::mesh::{Mesh, NONE, half_edges};
use crate::math::mass::Moments;
use crate::solid::overlap::{COARSE_CROSSINGS, FINE_CROSSINGS};
use crate::spatial::mesh_query::MeshQuery;
use crate::spatial::scanline::intervals;

/// The mean number of sampling lines that cross each triangle.
const CROSSINGS_A_TRIANGLE: usize = 32;
/// The least depth of a crossing, as a share of the part's volume over its area. A shallower one would change the
/// volume by under 1% even if it ran under the whole surface.
const LEAST_DEPTH: f64 = 0.005;
/// The cosine below which two neighbouring faces are folded flat on each other.
const SHUT_COSINE: f64 = -1.0 + 1e-10;
/// The cosine above which two neighbouring faces lie on one side of a fin.
const COPLANAR_COSINE: f64 = 0.999;
/// The least area of a fin, as a share of its part's. A smaller one is a sliver, and stays with the piece at its root.
const LEAST_FIN: f64 = 0.01;

pub(super) fn report(mesh: &Mesh, parts: &[Vec<u32>], log: &mut Log) {
    // A leaf of two triangles cannot pass through itself, and a bush has thousands of them.
    let is_leaf = |faces: &[u32]| faces.iter().filter(|&&face| !mesh.face(face).is_added).nth(2).is_none();
    for faces in parts.iter().filter(|faces| !is_leaf(faces)) {
        let area = faces.iter().map(|&face| mesh.area(face)).sum();
        if let Some(place) = overlap(mesh, faces, area).or_else(|| fin(mesh, faces, area)) {
            log.crossings.add(place, faces.len() as f64);
        }
    }
}

/// Returns a point in space that the surface winds round twice, or backwards, if there is one.
fn overlap(mesh: &Mesh, faces: &[u32], area: f64) -> Option<DVec3> {
    let triangles: Vec<[DVec3; 3]> = faces.iter().map(|&face| mesh.corners(face)).collect();
    let mut crossed = intervals(
        &triangles,
        (CROSSINGS_A_TRIANGLE * faces.len()).clamp(COARSE_CROSSINGS, FINE_CROSSINGS),
        mesh.rounding,
    );
    crossed.retain(|interval| interval.winding_number != 1);
    if crossed.is_empty() {
        return None;
    }
    crossed.sort_by(|a, b| b.length.total_cmp(&a.length));
    // A line may run far between two faces that nearly coincide, so the depth is measured from the surface.
    let least = (LEAST_DEPTH * Moments::of(triangles.iter().copied()).volume.abs() / area).max(mesh.rounding);
    let surface = MeshQuery::new(triangles.into_iter());
    crossed.iter().map(|interval| interval.middle).find(|&middle| surface.distance_to(middle, least) >= least)
}

/// Returns a point on a fin, where faces have no thickness between them, if there is one.
fn fin(mesh: &Mesh, faces: &[u32], area: f64) -> Option<DVec3> {
    let is_shut = |&half_edge: &u32| {
        let (twin, face) = (mesh.twin(half_edge), half_edge / 3);
        let has_area = |face: u32| mesh.area(face) > mesh.rounding * mesh.length(half_edge);
        twin != NONE
            && twin > half_edge
            && mesh.normal(face).dot(mesh.normal(twin / 3)) < SHUT_COSINE
            && has_area(face)
            && has_area(twin / 3)
    };
    // One side of a fin may go on as a face of the solid, so the smaller side is its size.
    let mut areas = HashMap::default();
    let is_large = |&half_edge: &u32| {
        [half_edge, mesh.twin(half_edge)].iter().all(|side| flat_area(mesh, side / 3, &mut areas) > LEAST_FIN * area)
    };
    half_edges(faces).filter(is_shut).find(is_large).map(|half_edge| mesh.centre(half_edge / 3))
}

/// Returns the area of the flat region that holds a face. `known` caches that area for each face of the regions so far.
fn flat_area(mesh: &Mesh, seed: u32, known: &mut HashMap<u32, f64, FixedState>) -> f64 {
    if let Some(&area) = known.get(&seed) {
        return area;
    }
    let (mut region, mut done) = (vec![seed], 0);
    known.insert(seed, 0.0);
    while let Some(&face) = region.get(done) {
        for next in half_edges(&[face]).map(|side| mesh.twin(side)).filter(|&twin| twin != NONE).map(|twin| twin / 3) {
            if !known.contains_key(&next) && mesh.normal(face).dot(mesh.normal(next)) > COPLANAR_COSINE {
                known.insert(next, 0.0);
                region.push(next);
            }
        }
        done += 1;
    }
    let area = region.iter().map(|&face| mesh.area(face)).sum();
    known.extend(region.into_iter().map(|face| (face, area)));
    area
}
