//! Drops faces that repeat others, but not the two sides of a wall between solids.

use super::edges::Edges;
use super::mesh::{Mesh, next};
use super::repair::Log;
use crate::sets::Sets;

/// Returns whether any face was dropped.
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
        let mut copies = copies.clone();
        copies.sort_by_key(|&copy| turn(copy) == turn(original));
        for &copy in &copies[wanted[original as usize] - 1..] {
            log.duplicates.add(mesh.centre(copy), mesh.area(copy));
            mesh.faces[copy as usize].is_dropped = true;
        }
    }
    let before = mesh.faces.len();
    mesh.faces.retain(|face| !face.is_dropped);
    mesh.faces.len() < before
}

/// For the first face on any three points, the later ones.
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

/// For each first face, how many of it should stay.
fn wanted(mesh: &Mesh, edges: &Edges, copies: &[Vec<u32>]) -> Vec<usize> {
    let mut counts: Vec<usize> = copies.iter().map(|copies| copies.len() + 1).collect();
    for &copy in copies.iter().flatten() {
        counts[copy as usize] = 0;
    }
    let originals = |edge: &[u32], counts: &[usize]| -> Vec<u32> {
        edge.iter().map(|half_edge| half_edge / 3).filter(|&face| counts[face as usize] > 0).collect()
    };

    let (mut bodies, mut patches) = (Sets::new(counts.len()), Sets::new(counts.len()));
    let mut is_free = vec![false; counts.len()];
    for edge in edges.iter() {
        let faces = originals(edge, &counts);
        faces.iter().for_each(|&face| bodies.join(faces[0], face));
        match faces[..] {
            [face] => is_free[face as usize] = true,
            [a, b] => patches.join(a, b),
            _ => {}
        }
    }

    // A body may be there several times as a whole. Within one layer of it, a wall is a patch that is
    // repeated all over, and ends only where other faces meet.
    let (mut layers, mut thinnest) = (vec![usize::MAX; counts.len()], vec![usize::MAX; counts.len()]);
    let firsts = || mesh.face_numbers().filter(|&face| counts[face as usize] > 0);
    for face in firsts() {
        let (body, patch, count) = (bodies.leader(face), patches.leader(face), counts[face as usize]);
        layers[body] = layers[body].min(count);
        thinnest[patch] = thinnest[patch].min(if is_free[face as usize] { 1 } else { count });
    }
    let mut wanted = vec![0; counts.len()];
    for face in firsts() {
        wanted[face as usize] = (thinnest[patches.leader(face)] / layers[bodies.leader(face)]).max(1);
    }

    // A third copy of a wall leaves its edges odd. Three solids that do share a face leave them even.
    let mut is_spare = vec![false; counts.len()];
    for edge in edges.junctions() {
        let faces = originals(edge, &counts);
        if faces.iter().map(|&face| wanted[face as usize]).sum::<usize>() % 2 == 1 {
            faces.iter().for_each(|&face| is_spare[patches.leader(face)] = true);
        }
    }
    for face in firsts().filter(|&face| is_spare[patches.leader(face)]) {
        wanted[face as usize] = wanted[face as usize].min(2);
    }
    wanted
}
