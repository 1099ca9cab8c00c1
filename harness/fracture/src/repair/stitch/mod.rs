//! Stitches a triangle soup into a half-edge mesh of consistently wound shells, open or closed.

pub(crate) mod attributes;
mod cracks;
mod duplicates;
mod edges;
pub(crate) mod mesh;
mod neighbours;
mod pairing;
mod radial_cycle;
pub(crate) mod separate;
pub(crate) mod shells;
mod weld;

use crate::repair::report::Log;
use crate::solid::surface::Surface;
use edges::Edges;
use mesh::Mesh;
use shells::MeshShell;

pub(crate) fn into_shells(mut surfaces: Vec<Surface>, log: &mut Log) -> (Mesh, Vec<MeshShell>) {
    attributes::replace_unusable(&mut surfaces, log);
    let mut mesh = weld::exactly(surfaces, log);
    let edges = close_seams(&mut mesh, log);
    pairing::pair(&mut mesh, &edges);
    let shells = shells::wind_alike(&mut mesh, log);
    (mesh, shells)
}

/// Closes seams and cracks, and drops the triangles that are there twice.
fn close_seams(mesh: &mut Mesh, log: &mut Log) -> Edges {
    let mut edges = Edges::of(mesh);
    // A duplicated surface hides its seams until the duplicate is gone, so there may be a second pass.
    for _ in 0..2 {
        for close in [weld::seams, cracks::close] {
            if close(mesh, &edges, log) {
                edges = Edges::of(mesh);
            }
        }
        if duplicates::match_diagonals(mesh, &edges) {
            edges = Edges::of(mesh);
        }
        if !duplicates::remove(mesh, &edges, log) {
            break;
        }
        edges = Edges::of(mesh);
    }
    edges
}
