//! Extrusion of a pane's outline into a prism: its render mesh, its hull and its solid.

use glam::{DVec2, Vec2};

use super::Pane;
use crate::brep::hull::Hull;
use crate::brep::polyhedron::Polyhedron;
use crate::solid::Solid;
use crate::solid::surface::Surface;

/// A corner is flat, and is dropped, if it is this near to the line between its neighbours. The distance is a share of
/// the piece's radius. In `f32` such a corner gives triangles that have no area, or face the wrong way.
const FLAT_CORNER: f64 = 4e-6;

/// A triangle mesh ready to draw. Triangles are counter-clockwise from outside.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PieceMesh {
    /// Each vertex's position.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's unit normal.
    pub normals: Vec<[f32; 3]>,
    /// Each vertex's texture coordinates on the whole pane, with (0, 0) at its top left.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
}

/// A pane as `f32` can hold it: relative to its centroid, and without flat corners.
pub(crate) struct Prism {
    corners: Vec<DVec2>,
    centroid: DVec2,
    whole_size: DVec2,
    half_thickness: f32,
}

impl Prism {
    pub(crate) fn of(pane: &Pane) -> Self {
        let centroid = pane.outline().centroid();
        let mut corners: Vec<DVec2> = pane.outline().corners().iter().map(|&corner| corner - centroid).collect();
        let radius = corners.iter().map(|corner| corner.length_squared()).fold(0.0, f64::max).sqrt();
        let is_flat = |corners: &[DVec2], index: usize| {
            let before = corners[(index + corners.len() - 1) % corners.len()];
            let chord = corners[(index + 1) % corners.len()] - before;
            (corners[index] - before).perp_dot(chord) <= FLAT_CORNER * radius * chord.length()
        };
        while corners.len() > 3
            && let Some(flat) = (0..corners.len()).find(|&index| is_flat(&corners, index))
        {
            corners.remove(flat);
        }
        let half_thickness = (pane.thickness() / 2.0) as f32;
        Self { corners, centroid, whole_size: pane.whole_size(), half_thickness }
    }

    pub(crate) fn mesh(&self) -> PieceMesh {
        let count = self.corners.len();
        let mut mesh = PieceMesh {
            positions: Vec::with_capacity(6 * count),
            normals: Vec::with_capacity(6 * count),
            uvs: Vec::with_capacity(6 * count),
            indices: Vec::with_capacity(12 * count),
        };
        let (front, back) = (self.half_thickness, -self.half_thickness);
        let corners = self.corners.iter().copied();
        self.add_face(&mut mesh, [0.0, 0.0, 1.0], corners.clone().map(|corner| (corner, front)));
        self.add_face(&mut mesh, [0.0, 0.0, -1.0], corners.clone().rev().map(|corner| (corner, back)));
        for (a, b) in corners.clone().zip(corners.cycle().skip(1)) {
            let normal = (a - b).perp().normalize_or(DVec2::X).as_vec2().extend(0.0);
            self.add_face(&mut mesh, normal.into(), [(a, back), (b, back), (b, front), (a, front)]);
        }
        mesh
    }

    fn add_face(&self, mesh: &mut PieceMesh, normal: [f32; 3], corners: impl IntoIterator<Item = (DVec2, f32)>) {
        let first = mesh.positions.len() as u32;
        for (corner, z) in corners {
            mesh.positions.push(corner.as_vec2().extend(z).into());
            mesh.normals.push(normal);
            mesh.uvs.push(uv_at(corner + self.centroid, self.whole_size).into());
        }
        let last = mesh.positions.len() as u32 - 1;
        mesh.indices.extend((first + 1..last).flat_map(|index| [first, index, index + 1]));
    }

    pub(crate) fn hull(&self) -> Hull {
        let at_depth = |z: f32| self.corners.iter().map(move |corner| corner.as_vec2().extend(z).into());
        let points = at_depth(self.half_thickness).chain(at_depth(-self.half_thickness)).collect();
        Hull { points, triangles: prism_triangles(self.corners.len() as u32) }
    }
}

pub(crate) fn solid(pane: &Pane) -> Solid {
    let corners = pane.outline().corners();
    let at_depth = |z: f64| corners.iter().map(move |corner| corner.extend(z));
    let points: Vec<_> = at_depth(pane.thickness() / 2.0).chain(at_depth(-pane.thickness() / 2.0)).collect();
    let triangles = prism_triangles(corners.len() as u32);
    let uvs = points.iter().map(|point| uv_at(point.truncate(), pane.whole_size())).collect();
    let surface = Surface { uvs, ..Surface::new(points.clone(), triangles.clone()) };
    let sources = (0..triangles.len() as u32).map(|triangle| Some([0, triangle])).collect();
    Solid::from_closed(vec![surface], vec![Polyhedron { points, triangles, sources }], false)
}

fn uv_at(point: DVec2, whole_size: DVec2) -> Vec2 {
    let share = (point / whole_size).as_vec2();
    Vec2::new(share.x, -share.y) + 0.5
}

/// Returns the triangles of a prism whose points are the front's `count` corners, and then the back's.
fn prism_triangles(count: u32) -> Vec<[u32; 3]> {
    let faces = (1..count - 1).flat_map(|i| [[0, i, i + 1], [count, count + i + 1, count + i]]);
    let sides = (0..count).flat_map(|a| {
        let b = (a + 1) % count;
        [[count + a, count + b, b], [count + a, b, a]]
    });
    faces.chain(sides).collect()
}
