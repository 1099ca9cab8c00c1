//! Measures surfaces from their positions alone, independently of the fracture crate's own bookkeeping.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use shatterbench_fracture::{DVec3, Surface};

/// The grid to which mesh tools commonly round vertices to weld them, in the file's units.
const WELD_STEP: f64 = 1e-6;

type Edge = [[u64; 3]; 2];

pub(crate) fn corners(surface: &Surface) -> impl Iterator<Item = [DVec3; 3]> {
    surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
}

fn edges(surfaces: &[Surface], place: fn(DVec3) -> DVec3) -> impl Iterator<Item = Edge> {
    surfaces.iter().flat_map(corners).flat_map(move |triangle| {
        // Adding zero turns -0 into 0, so that equal points have equal bits.
        let [a, b, c] = triangle.map(|corner| (place(corner) + 0.0).to_array().map(f64::to_bits));
        [[a, b], [b, c], [c, a]]
    })
}

fn uses(edges: impl Iterator<Item = Edge>) -> HashMap<Edge, u32> {
    let mut uses = HashMap::new();
    edges.for_each(|edge| *uses.entry(edge).or_default() += 1);
    uses
}

/// Counts the directed edges that are not matched by their reverse. A closed surface has none.
pub(crate) fn open_edges(surfaces: &[Surface]) -> usize {
    let uses = uses(edges(surfaces, |corner| corner));
    uses.iter().filter(|&(&[a, b], count)| uses.get(&[b, a]) != Some(count)).count()
}

/// Returns whether welding leaves exactly two triangles on every edge, which is what trimesh calls watertight. A closed
/// piece fails this if it touches itself along an edge, or has a detail finer than the weld.
pub(crate) fn is_edge_manifold(surfaces: &[Surface]) -> bool {
    let undirected = edges(surfaces, |corner| (corner / WELD_STEP).round()).map(|[a, b]| [a.min(b), a.max(b)]);
    uses(undirected).into_values().all(|count| count == 2)
}

/// Returns the enclosed volume, which is negative if the surfaces face inwards.
pub(crate) fn signed_volume(surfaces: &[Surface]) -> f64 {
    // An apex on the surface keeps the digits of a small piece that is far from the origin.
    let Some([apex, ..]) = surfaces.iter().flat_map(corners).next() else { return 0.0 };
    surfaces.iter().flat_map(corners).map(|[a, b, c]| (a - apex).dot((b - apex).cross(c - apex)) / 6.0).sum()
}

/// Returns the generalised winding number at a point: near 1 inside the triangles, and near 0 outside.
pub(crate) fn winding_number(triangles: &[[DVec3; 3]], point: DVec3) -> f64 {
    let half_angle = |triangle: &[DVec3; 3]| {
        let [a, b, c] = triangle.map(|corner| corner - point);
        let [p, q, r] = [a, b, c].map(DVec3::length);
        a.dot(b.cross(c)).atan2(p * q * r + a.dot(b) * r + b.dot(c) * p + c.dot(a) * q)
    };
    triangles.iter().map(half_angle).sum::<f64>() / (2.0 * PI)
}

/// Returns the height of the tallest triangle of a cap that faces against its own normal, or zero if there is none.
///
/// Where a surface passes through itself, a cap's outline can cross itself or run backwards. No triangles
/// fill that without a fold, so with `may_cross` such a cap is not judged.
pub(crate) fn deepest_fold(surfaces: &[Surface], may_cross: bool) -> f64 {
    let caps = surfaces.iter().filter(|surface| surface.material.is_none());
    let depths = caps.flat_map(|cap| {
        corners(cap).zip(&cap.triangles).map(move |([a, b, c], &[vertex, ..])| {
            let base = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let depth = -(b - a).cross(c - a).dot(cap.normals[vertex as usize].as_dvec3()) / base;
            if depth > 0.0 && may_cross && has_crossed_outline(cap, vertex) { 0.0 } else { depth }
        })
    });
    depths.fold(0.0, |deepest, depth| if depth > deepest { depth } else { deepest })
}

/// Returns whether the outline of the triangles that are connected to a vertex crosses itself, or runs backwards.
fn has_crossed_outline(cap: &Surface, vertex: u32) -> bool {
    let (mut reached, mut edges) = (HashSet::from([vertex]), HashSet::new());
    while let Some(&[a, b, c]) =
        cap.triangles.iter().find(|it| it.iter().any(|at| reached.contains(at)) && !edges.contains(&[it[0], it[1]]))
    {
        reached.extend([a, b, c]);
        edges.extend([[a, b], [b, c], [c, a]]);
    }
    let outline = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a]));
    let outline: Vec<[DVec3; 2]> = outline.map(|edge| edge.map(|end| cap.positions[end as usize])).collect();
    let side = |[a, b]: [DVec3; 2], point: DVec3| (b - a).cross(point - a).dot(cap.normals[vertex as usize].as_dvec3());
    let is_in_line = |edge @ [a, b]: [DVec3; 2], point: DVec3| side(edge, point).abs() < 1e-9 * a.distance_squared(b);
    let parts =
        |edge, [a, b]: [DVec3; 2]| side(edge, a) * side(edge, b) < 0.0 && !is_in_line(edge, a) && !is_in_line(edge, b);
    // A later cut through a crossing leaves edges that run back along each other.
    let is_on = |edge @ [a, b]: [DVec3; 2], point: DVec3| (point - a).dot(point - b) < 0.0 && is_in_line(edge, point);
    outline.iter().map(|&edge| side(edge, cap.positions[vertex as usize])).sum::<f64>() < 0.0
        || outline.iter().any(|&edge| {
            outline.iter().any(|&other| (parts(edge, other) && parts(other, edge)) || is_on(edge, other[0]))
        })
}
