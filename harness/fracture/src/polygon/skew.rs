//! Triangulates rings that lie in no plane. The triangles are wound against the rings, and so close them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use crate::math::triangle::area_vector;

/// The fill of least area is searched for in a ring of at most this many corners. The time grows with the cube of the
/// number of corners, so a longer ring is simplified first.
const MOST_CORNERS: usize = 64;
/// The cosine below which a triangle is folded back on the face across its edge.
const FOLDED_COSINE: f64 = -0.99;
/// The factor by which a folded triangle's area is multiplied in the cost of a fill.
const FOLD_COST: f64 = 100.0;
/// The weight of squared edge lengths in the cost, so that of two fills with one area, that with shorter edges wins.
const LENGTH_COST: f64 = 1e-4;

/// Returns the fill of least area, by dynamic programming (Barequet and Sharir 1995). `normals` are those of the faces
/// beyond the edges that start at each point.
pub(crate) fn least_area(points: &[DVec3], normals: &[DVec3]) -> Vec<[u32; 3]> {
    let (ring, mut triangles) = without_least_ears(points);
    let count = ring.len();
    let cost = |[i, j, k]: [usize; 3]| {
        let corners @ [a, b, c] = [k, j, i].map(|index| points[ring[index]]);
        let across = area_vector(corners);
        let area = across.length();
        let folds = [[i, j], [j, k], [k, i]].iter().any(|&[from, to]| {
            (ring[from] + 1) % points.len() == ring[to] && across.dot(normals[ring[from]]) < FOLDED_COSINE * area
        });
        area * if folds { FOLD_COST } else { 1.0 } + LENGTH_COST * (a.distance_squared(b) + b.distance_squared(c))
    };
    // For the corners from i to k: the least cost, and the apex over the edge between those two.
    let mut best = vec![(0.0, 0); count * count];
    for (i, k) in (2..count).flat_map(|span| (0..count - span).map(move |i| (i, i + span))) {
        let ways = (i + 1..k).map(|j| (best[i * count + j].0 + best[j * count + k].0 + cost([i, j, k]), j));
        best[i * count + k] = ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    let mut waiting = vec![(0, count - 1)];
    while let Some((i, k)) = waiting.pop() {
        if k - i >= 2 {
            let j = best[i * count + k].1;
            triangles.push([k, j, i].map(|index| ring[index] as u32));
            waiting.extend([(i, j), (j, k)]);
        }
    }
    triangles
}

/// Simplifies a ring by clipping its smallest ears (Visvalingam and Whyatt 1993). Returns the remaining corners, and
/// the ears.
fn without_least_ears(points: &[DVec3]) -> (Vec<usize>, Vec<[u32; 3]>) {
    let count = points.len();
    let mut ears: Vec<Option<[usize; 3]>> =
        (0..count).map(|at| Some([(at + 1) % count, at, (at + count - 1) % count])).collect();
    let entry = |ear: [usize; 3]| {
        let corners @ [after, _, before] = ear.map(|corner| points[corner]);
        Reverse(((area_vector(corners).length() + LENGTH_COST * after.distance_squared(before)).to_bits(), ear))
    };
    let mut heap: BinaryHeap<_> = ears.iter().flatten().copied().map(entry).collect();
    let mut triangles = Vec::new();
    while count - triangles.len() > MOST_CORNERS
        && let Some(Reverse((_, ear @ [after, at, before]))) = heap.pop()
    {
        if ears[at].take_if(|known| *known == ear).is_some() {
            triangles.push(ear.map(|corner| corner as u32));
            ears[after] = ears[after].map(|[next, ..]| [next, after, before]);
            ears[before] = ears[before].map(|[.., last]| [after, before, last]);
            heap.extend([ears[after], ears[before]].into_iter().flatten().map(entry));
        }
    }
    ((0..count).filter(|&at| ears[at].is_some()).collect(), triangles)
}

/// Returns a band of triangles between two rings that run opposite ways: the first `count` points, and the rest. Each
/// step takes the shorter diagonal (Christiansen and Sederberg 1978).
pub(crate) fn strip(points: &[DVec3], count: usize) -> Vec<[u32; 3]> {
    let others = points.len() - count;
    let apart = |a: usize, b: usize| points[a].distance_squared(points[b]);
    let start = (0..others).min_by(|&a, &b| apart(0, count + a).total_cmp(&apart(0, count + b))).unwrap_or(0);
    let (first, second) = (|step: usize| step % count, |step: usize| count + (start + 2 * others - step) % others);
    let (mut i, mut j, mut triangles) = (0, 0, Vec::new());
    while i < count || j < others {
        // A ring that went all the way round one point of the other would use an edge four times.
        let goes_on_first = match (i, j) {
            (0, 0) => true,
            _ if i == count || (i + 1 == count && j == 0) => false,
            _ if j == others || (j + 1 == others && i == 1) => true,
            _ => apart(first(i + 1), second(j)) <= apart(first(i), second(j + 1)),
        };
        let triangle =
            if goes_on_first { [first(i + 1), first(i), second(j)] } else { [first(i), second(j), second(j + 1)] };
        triangles.push(triangle.map(|corner| corner as u32));
        (i, j) = if goes_on_first { (i + 1, j) } else { (i, j + 1) };
    }
    triangles
}
