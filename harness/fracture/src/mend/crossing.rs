//! Warns of parts that pass through themselves.

use std::cell::OnceCell;

use glam::DVec3;

use super::mesh::{Mesh, area_vector};
use super::oriented::Oriented;
use super::probe::crossing;
use super::repair::Log;
use super::tree::Tree;
use crate::bounds::Bounds;

/// Pairs of boxes a face, beyond which boxes along the axes plainly do not fit this mesh.
const PLAIN_STEPS: usize = 12;
/// Pairs of boxes a face at which the search ends with nothing found: it is only for a warning.
const MOST_STEPS: usize = 100;
/// So that a small part is always searched to the end.
const SPARE_STEPS: usize = 100_000;

pub(super) fn report(mesh: &Mesh, parts: &[Vec<u32>], log: &mut Log) {
    for faces in parts {
        if let Some(place) = find(mesh, faces) {
            log.crossings.add(place, faces.len() as f64);
        }
    }
}

fn find(mesh: &Mesh, faces: &[u32]) -> Option<DVec3> {
    let tree = Tree::new(faces, |face| Bounds::of(mesh.corners(face)));
    let fitted: Vec<OnceCell<Box<Oriented>>> = tree.nodes.iter().map(|_| OnceCell::new()).collect();
    let fit = |node: usize| fitted[node].get_or_init(|| Box::new(Oriented::of(mesh, tree.items(node))));
    let mut waiting = vec![(0, 0)];
    for step in 0..MOST_STEPS * faces.len() + SPARE_STEPS {
        let (a, b) = waiting.pop()?;
        if !tree.nodes[a].bounds.overlaps(&tree.nodes[b].bounds)
            || (step > PLAIN_STEPS * faces.len() && fit(a).is_clear_of(fit(b), mesh.rounding / 2.0))
        {
            continue;
        }
        match (tree.children(a), tree.children(b)) {
            (Some([left, right]), _) if a == b => waiting.extend([(left, left), (right, right), (left, right)]),
            (Some(children), other) if other.is_none() || tree.items(a).len() >= tree.items(b).len() => {
                waiting.extend(children.map(|child| (child, b)));
            }
            (_, Some(children)) => waiting.extend(children.map(|child| (a, child))),
            _ => {
                if let Some(place) = between(mesh, tree.items(a), tree.items(b)) {
                    return Some(place);
                }
            }
        }
    }
    None
}

/// Faces that share only a corner can cross. Those that share an edge can only lie flat on each other.
fn between(mesh: &Mesh, these: &[u32], those: &[u32]) -> Option<DVec3> {
    these.iter().find_map(|&face| {
        let (points, corners) = (mesh.face(face).points, mesh.corners(face));
        those.iter().find_map(|&other| match mesh.face(other).points.iter().filter(|at| points.contains(at)).count() {
            0 | 1 => crossing(corners, mesh.corners(other), mesh.rounding),
            2 => fin(corners, mesh.corners(other), mesh.rounding),
            _ => None,
        })
    })
}

/// A point of the first of two neighbours that are folded shut, with no thickness between them.
fn fin(a: [DVec3; 3], b: [DVec3; 3], rounding: f64) -> Option<DVec3> {
    let (first, second) = (area_vector(a), area_vector(b));
    let has_area = |area: DVec3, corners: [DVec3; 3]| area.length() > rounding * Bounds::of(corners).diagonal();
    let is_shut = first.dot(second) < 0.0
        && has_area(first, a)
        && has_area(second, b)
        && b.iter().all(|corner| first.dot(corner - a[0]).abs() <= rounding * first.length());
    is_shut.then(|| a.iter().sum::<DVec3>() / 3.0)
}
