//! Hollows a solid, by taking out all that lies deeper than the wall's thickness.
//!
//! The cavity is that of all parts together, so a hoop that runs through a barrel leaves no floor in it.

mod difference;
mod distance_field;
mod erosion;

use std::cmp::Reverse;

use glam::DVec3;

use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use crate::math::triangle::{area, area_vector, sides};
use crate::math::union_find::UnionFind;
use crate::repair::offset::Mitre;
use crate::spatial::mesh_query::MeshQuery;

/// The thinnest wall that a mitred cavity may leave, as a share of the thickness that was asked for.
const LEAST_WALL: f64 = 0.9;
/// The length of a short edge, as a share of the wall. Along such an edge, the wall is at most 4% thinner than at its
/// ends.
const SHORT_EDGE_SHARE: f64 = 0.5;
/// The number of per-part cavities, largest first, that are also subtracted from the other parts.
const SHARED_CAVITIES: usize = 8;

/// Returns the parts with walls this thick, or `None` if they are nowhere thicker than two walls. Parts within `gap` of
/// each other have no wall between them.
pub(crate) fn hollowed(parts: &[Polyhedron], wall: f64, gap: f64) -> Option<Vec<Polyhedron>> {
    let exact =
        if let [only] = parts { mitred(only, wall).filter(|cavity| is_clear(only, cavity, wall)) } else { None };
    let mut cavities: Vec<(usize, Polyhedron)> = match exact.or_else(|| erosion::cavity(parts, wall, gap)) {
        Some(cavity) => vec![(0, cavity)],
        // A wall that is too thin for a grid is thinner than nearly every detail, so a mitred offset errs little.
        None => parts.iter().enumerate().filter_map(|(owner, part)| Some((owner, mitred(part, wall)?))).collect(),
    };
    cavities.retain(|(_, cavity)| !cavity.triangles.is_empty());
    cavities.sort_by_cached_key(|(_, cavity)| Reverse(Moments::of(cavity.corners()).volume.to_bits()));

    let (mut parts, mut is_hollow) = (parts.to_vec(), false);
    for (rank, (owner, cavity)) in cavities.into_iter().enumerate() {
        let (cavity, reached) = (
            difference::Tool::new(cavity, wall),
            if rank < SHARED_CAVITIES { 0..parts.len() } else { owner..owner + 1 },
        );
        for part in &mut parts[reached] {
            if Bounds::of(part.points.iter().copied()).overlaps(cavity.bounds())
                && let Some(left) = cavity.subtract_from(part)
            {
                (*part, is_hollow) = (left, true);
            }
        }
    }
    parts.retain(|part| !part.triangles.is_empty());
    is_hollow.then_some(parts)
}

/// Returns the part's own surface moved inward by `wall`, or `None` if that turns it inside out.
fn mitred(part: &Polyhedron, wall: f64) -> Option<Polyhedron> {
    let mut mitres = vec![Mitre::NONE; part.points.len()];
    for corners in part.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let mitre = &mut mitres[corners[0] as usize];
        *mitre = mitre.with(corners.map(|corner| part.points[corner as usize]));
    }
    let points = part.points.iter().zip(mitres).map(|(point, mitre)| point - mitre.offset() * wall).collect();
    let cavity = Polyhedron::of_inside(points, part.triangles.clone());
    let [inner, outer] = [&cavity, part].map(|surface| Moments::of(surface.corners()).volume);
    // A convex solid has a point deeper than its volume over its area, and none deeper than three times that.
    (inner > 0.0 && inner < outer && wall < 3.0 * outer / area(part.corners())).then_some(cavity)
}

/// Returns whether a mitred cavity is usable: no face has turned over, and the two surfaces keep their distance.
fn is_clear(part: &Polyhedron, cavity: &Polyhedron, wall: f64) -> bool {
    let is_short = |[from, to]: [DVec3; 2]| from.distance(to) < SHORT_EDGE_SHARE * wall;
    let keeps_off = |from: &Polyhedron, other: &MeshQuery| {
        let large = from.corners().filter(|&corners| !sides(corners).into_iter().all(is_short));
        let middles = large.flat_map(|[a, b, c]| [(a + b + c) / 3.0, a.midpoint(b)]);
        let least = LEAST_WALL * wall;
        from.points.iter().copied().chain(middles).all(|point| other.distance_to(point, least) >= least)
    };
    // A short edge whose ends keep off a surface cannot cross it, so one end stands for both.
    let is_inside = |outer: &MeshQuery| {
        let mut alike = UnionFind::new(cavity.points.len());
        let edges = cavity.triangles.iter().flat_map(|&triangle| sides(triangle));
        edges.filter(|edge| is_short(edge.map(|end| cavity.points[end as usize]))).for_each(|[a, b]| alike.join(a, b));
        (0..)
            .zip(&cavity.points)
            .all(|(number, &point)| alike.root(number) != number as usize || outer.winding_number_at(point) == 1)
    };
    part.corners().zip(cavity.corners()).all(|(outer, inner)| area_vector(outer).dot(area_vector(inner)) >= 0.0) && {
        let outer = MeshQuery::new(part.corners());
        keeps_off(cavity, &outer) && is_inside(&outer) && keeps_off(part, &MeshQuery::new(cavity.corners()))
    }
}
