//! Drops faces that repeat others, but not the two sides of a wall between solids.

use super::edges::Edges;
use super::mesh::{Face, Mesh, next};
use crate::math::union_find::UnionFind;
use crate::repair::report::Log;

/// The least cosine between the two triangles of a quad: 25 degrees.
const QUAD_COSINE: f64 = 0.9;

/// Drops the duplicate faces, and returns whether there were any.
pub(super) fn remove(mesh: &mut Mesh, edges: &Edges, log: &mut Log) -> bool {
    let copies = copies(mesh, edges);
    if copies.iter().all(Vec::is_empty) {
        return false;
    }
    let wanted = wanted(mesh, edges, &copies);
    for (original, copies) in (0..).zip(&copies).filter(|(_, copies)| !copies.is_empty()) {
        // Of the copies that stay, the first is the other side of the wall, if there is one.
        let turn = |face: u32| {
            let [a, b, c] = mesh.face(face).points;
            (a < b) ^ (b < c) ^ (c < a)
        };
        let mut copies: Vec<(u32, bool)> = copies.iter().map(|&copy| (copy, turn(copy) != turn(original))).collect();
        copies.sort_by_key(|&(_, is_back)| !is_back);
        for &(copy, is_back) in &copies[wanted[original as usize] - 1..] {
            log.duplicates.add(mesh.centre(copy), mesh.area(copy));
            let Face { points, surface, vertices, .. } = *mesh.face(copy);
            let at = |point: u32| vertices[points.iter().position(|&own| own == point).unwrap_or(0)];
            if is_back {
                mesh.faces[original as usize].back = Some((surface, mesh.face(original).points.map(at)));
                mesh.faces[original as usize].is_two_sided = true;
            }
            mesh.faces[copy as usize].is_dropped = true;
        }
    }
    let before = mesh.faces.len();
    mesh.faces.retain(|face| !face.is_dropped);
    mesh.faces.len() < before
}

/// Gives the back of a two-sided quad the diagonal that its front has, so that their triangles are duplicates. Returns
/// whether any diagonal was changed.
pub(super) fn match_diagonals(mesh: &mut Mesh, edges: &Edges) -> bool {
    let apex = |mesh: &Mesh, half_edge: u32| mesh.start(next(next(half_edge)));
    let quad = |edge: &[u32]| {
        let &[a, b] = edge else { return None };
        let mut corners = [mesh.start(a), mesh.start(b), apex(mesh, a), apex(mesh, b)];
        corners.sort_unstable();
        corners.is_sorted_by(|a, b| a < b).then_some((corners, [a, b]))
    };
    let mut quads: Vec<([u32; 4], [u32; 2])> = edges.iter().filter_map(quad).collect();
    quads.sort_unstable();
    let mut is_taken = vec![false; mesh.faces.len()];
    for same in quads.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
        // A real tetrahedron is such a pair too, but is folded along its edges.
        let is_smooth = |&[a, b]: &[u32; 2]| {
            mesh.face(a / 3).surface == mesh.face(b / 3).surface
                && mesh.normal(a / 3).dot(mesh.normal(b / 3)) > QUAD_COSINE
        };
        let smooth: Vec<[u32; 2]> = same.iter().map(|quad| quad.1).filter(is_smooth).collect();
        let &[first, second] = &smooth[..] else { continue };
        let faces = [first, second].concat().into_iter().map(|half_edge| half_edge as usize / 3);
        if faces.clone().any(|face| is_taken[face])
            || mesh.ends(first[0]).iter().any(|end| mesh.ends(second[0]).contains(end))
        {
            continue;
        }
        faces.for_each(|face| is_taken[face] = true);
        let [a, b] = first.max(second);
        for (corner, (point, vertex)) in
            [(a, b), (b, a)].map(|(own, other)| (own, (apex(mesh, other), mesh.vertex(next(next(other))))))
        {
            let face = &mut mesh.faces[corner as usize / 3];
            (face.points[corner as usize % 3], face.vertices[corner as usize % 3]) = (point, vertex);
        }
    }
    is_taken.contains(&true)
}

/// Returns, for the first face on any three points, the later faces on the same points.
fn copies(mesh: &Mesh, edges: &Edges) -> Vec<Vec<u32>> {
    let mut copies = vec![Vec::new(); mesh.faces.len()];
    let mut apexes = Vec::new();
    for edge in edges.iter().filter(|edge| edge.len() > 1) {
        // Each face is looked at from the edge between its two lowest points.
        let [a, b] = mesh.ends(edge[0]);
        apexes.clear();
        apexes.extend(edge.iter().map(|&half_edge| (mesh.start(next(next(half_edge))), half_edge / 3)));
        apexes.retain(|&(apex, _)| apex > a.max(b));
        apexes.sort_unstable();
        for same in apexes.chunk_by(|a, b| a.0 == b.0) {
            copies[same[0].1 as usize].extend(same[1..].iter().map(|&(_, face)| face));
        }
    }
    copies
}

/// Returns, for the first face on any three points, how many of its copies should stay, itself included.
fn wanted(mesh: &Mesh, edges: &Edges, copies: &[Vec<u32>]) -> Vec<usize> {
    let mut counts: Vec<usize> = copies.iter().map(|copies| copies.len() + 1).collect();
    for &copy in copies.iter().flatten() {
        counts[copy as usize] = 0;
    }
    let originals = |edge: &[u32], counts: &[usize]| -> Vec<u32> {
        edge.iter().map(|half_edge| half_edge / 3).filter(|&face| counts[face as usize] > 0).collect()
    };

    let (mut bodies, mut patches) = (UnionFind::new(counts.len()), UnionFind::new(counts.len()));
    let (mut free_lengths, mut joined_lengths) = (vec![0.0; counts.len()], vec![0.0; counts.len()]);
    for edge in edges.iter() {
        let faces = originals(edge, &counts);
        faces.iter().for_each(|&face| bodies.join(faces[0], face));
        match faces[..] {
            [face] => free_lengths[face as usize] += mesh.length(edge[0]),
            [a, b] => patches.join(a, b),
            _ => faces.iter().for_each(|&face| joined_lengths[face as usize] += mesh.length(edge[0])),
        }
    }
    let mut freedom = vec![0.0; counts.len()];
    for face in mesh.face_numbers() {
        freedom[patches.root(face)] += free_lengths[face as usize] - joined_lengths[face as usize];
    }

    // A whole body may be repeated several times. Within one such layer, a wall between solids is a patch that is
    // repeated all over, and ends mostly where other faces meet. Its bottom edge is open if the solids have no
    // underside.
    let (mut layers, mut thinnest) = (vec![usize::MAX; counts.len()], vec![usize::MAX; counts.len()]);
    let firsts = || mesh.face_numbers().filter(|&face| counts[face as usize] > 0);
    for face in firsts() {
        let (body, patch, count) = (bodies.root(face), patches.root(face), counts[face as usize]);
        layers[body] = layers[body].min(count);
        thinnest[patch] = thinnest[patch].min(if freedom[patch] > 0.0 { 1 } else { count });
    }
    let mut wanted = vec![0; counts.len()];
    for face in firsts() {
        wanted[face as usize] = (thinnest[patches.root(face)] / layers[bodies.root(face)]).max(1);
    }

    // A third copy of a wall leaves an odd number of faces at its edges. Three solids that do share a face leave an
    // even number.
    let mut is_spare = vec![false; counts.len()];
    for edge in edges.junctions() {
        let faces = originals(edge, &counts);
        if faces.iter().map(|&face| wanted[face as usize]).sum::<usize>() % 2 == 1 {
            faces.iter().for_each(|&face| is_spare[patches.root(face)] = true);
        }
    }
    for face in firsts().filter(|&face| is_spare[patches.root(face)]) {
        wanted[face as usize] = wanted[face as usize].min(2);
    }
    wanted
}
