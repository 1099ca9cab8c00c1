//! Boundary loops: the rims that open edges make.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use crate::math::bounds::Bounds;
use crate::polygon::area_vector;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;

/// A loop of at least three open half-edges that visits no point twice.
pub(super) struct Rim {
    pub half_edges: Vec<u32>,
    pub points: Vec<DVec3>,
    /// The mesh's indices of the points, sorted.
    numbers: Vec<u32>,
    pub length: f64,
    /// The hole's area vector: along the normal of a cap, and as long as the hole's projected area.
    pub opening: DVec3,
}

/// Returns the rims of a shell. A slit of two edges is no rim, and is closed in the mesh.
pub(super) fn of(mesh: &mut Mesh, shell: &MeshShell) -> Vec<Rim> {
    let mut leaving = HashMap::<u32, Vec<u32>, FixedState>::default();
    let open: Vec<u32> = shell.open_edges(mesh).collect();
    for &half_edge in open.iter().rev() {
        leaving.entry(mesh.start(half_edge)).or_default().push(half_edge);
    }
    // As many open edges leave a point as reach it, so a walk goes on until it is back at its start.
    let (mut rims, mut path) = (Vec::new(), Vec::new());
    let mut steps = HashMap::<u32, usize, FixedState>::default();
    for first in open {
        let mut point = mesh.start(first);
        while let Some(half_edge) = leaving.get_mut(&point).and_then(Vec::pop) {
            steps.insert(point, path.len());
            path.push(half_edge);
            point = mesh.ends(half_edge)[1];
            let Some(&step) = steps.get(&point) else { continue };
            let half_edges = path.split_off(step);
            for &half_edge in &half_edges {
                steps.remove(&mesh.start(half_edge));
            }
            match half_edges[..] {
                [a, b] => mesh.link(a, b),
                _ => rims.push(Rim::new(mesh, half_edges)),
            }
        }
    }
    rims
}

impl Rim {
    fn new(mesh: &Mesh, half_edges: Vec<u32>) -> Self {
        let points: Vec<DVec3> = half_edges.iter().map(|&half_edge| mesh.at(mesh.start(half_edge))).collect();
        let length = half_edges.iter().map(|&half_edge| mesh.length(half_edge)).sum();
        let opening = -area_vector(&points, &(0..points.len() as u32).collect::<Vec<_>>()) / 2.0;
        let mut numbers: Vec<u32> = half_edges.iter().map(|&half_edge| mesh.start(half_edge)).collect();
        numbers.sort_unstable();
        Self { half_edges, points, numbers, length, opening }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.numbers.iter().any(|point| other.numbers.binary_search(point).is_ok())
    }
}
