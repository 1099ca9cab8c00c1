//! The loops of open edges, and the caps that close them.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::attributes;
use super::mesh::{Face, Mesh, NONE, next};
use super::shells::Shell;
use crate::bounds::Bounds;
use crate::polygon::{Triangulator, area_vector};

/// A loop of at least three open half-edges that visits no point twice.
pub(super) struct Rim {
    pub half_edges: Vec<u32>,
    pub points: Vec<DVec3>,
    pub length: f64,
    /// The area of the hole as seen from straight ahead, along the normal of a cap.
    pub opening: DVec3,
}

/// The rims of a shell. A slit of two edges is closed on the spot.
pub(super) fn of(mesh: &mut Mesh, shell: &Shell) -> Vec<Rim> {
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
        let opening = area_vector(&points, &backwards(points.len())) / 2.0;
        Self { half_edges, points, length, opening }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    /// The triangles that would close it, as indices of its points.
    pub(super) fn cap(&self, flat: f64) -> Vec<[u32; 3]> {
        let mut triangles = Vec::new();
        Triangulator::default().fill(&self.points, &[&backwards(self.points.len())], flat, &mut triangles);
        triangles
    }

    /// Adds a cap to the surface at its longest edge, with the attributes of the faces round it.
    pub(super) fn close(&self, mesh: &mut Mesh, cap: &[[u32; 3]]) {
        let count = self.half_edges.len();
        let length = |index: &usize| mesh.length(self.half_edges[*index]);
        let longest = (0..count).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let surface = mesh.face(self.half_edges[longest] / 3).surface;
        let (mut vertices, mut model) = (vec![NONE; count], NONE);
        for index in (longest..count).chain(0..longest) {
            let (before, half_edge) = (self.half_edges[(index + count - 1) % count], self.half_edges[index]);
            // Along another material, the last vertex of this one stands in.
            if let Some(corner) =
                [half_edge, next(before)].into_iter().find(|corner| mesh.face(corner / 3).surface == surface)
            {
                model = mesh.vertex(corner);
            }
            vertices[index] = attributes::add_facing(&mut mesh.surfaces[surface as usize], model, self.opening);
        }

        let mut waiting: HashMap<[u32; 2], u32, FixedState> =
            self.half_edges.iter().map(|&half_edge| (mesh.ends(half_edge), half_edge)).collect();
        for triangle in cap {
            let points = triangle.map(|index| mesh.start(self.half_edges[index as usize]));
            let face = Face::new(points, surface, triangle.map(|index| vertices[index as usize]));
            let first = 3 * mesh.faces.len() as u32;
            mesh.faces.push(Face { is_added: true, ..face });
            for half_edge in first..first + 3 {
                let [from, to] = mesh.ends(half_edge);
                match waiting.remove(&[to, from]) {
                    Some(twin) => mesh.link(half_edge, twin),
                    None => _ = waiting.insert([from, to], half_edge),
                }
            }
        }
    }
}

/// A cap runs against its rim.
fn backwards(count: usize) -> Vec<u32> {
    (0..count as u32).rev().collect()
}
