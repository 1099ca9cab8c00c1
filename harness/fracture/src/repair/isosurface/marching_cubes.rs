//! Marching cubes (Lorensen and Cline 1987): the surface where a field is zero.
//!
//! Where a voxel's face has two inside corners opposite each other, they are always kept apart (Montani, Scateni and
//! Scopigno 1994). Neighbouring voxels then agree, so the surface is a closed manifold.

use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::FixedState;
use glam::{DVec3, IVec3};

use super::field::Field;
use crate::brep::polyhedron::Polyhedron;

/// The least distance of a point from the ends of its edge, as a share of the edge, so that every triangle has an area.
const INSET: f64 = 1e-3;
/// A ring with at least this many points is filled as a fan round its centre. Such a ring may cross one face of its
/// voxel twice, and a diagonal in that face could be the neighbouring voxel's too.
const LONG_RING: usize = 6;

/// An edge of a voxel (a cell of the grid): its inside corner, then its outside one. Bits 0, 1 and 2 of a corner are
/// its X, Y and Z.
type CellEdge = [u8; 2];

/// The rings in which the surface cuts a voxel, by the set of the voxel's inside corners.
static RINGS: LazyLock<Vec<Vec<Vec<CellEdge>>>> = LazyLock::new(|| (0..=u8::MAX).map(rings).collect());

/// Returns the rings for a set of inside corners. Each runs counter-clockwise as seen from outside the surface.
fn rings(inside: u8) -> Vec<Vec<CellEdge>> {
    let is_inside = |corner: u8| inside >> corner & 1 == 1;
    let mut segments = Vec::new();
    for axis in 0..3 {
        let [normal, u, v] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
        for face in [[0, v, u | v, u], [0, u, u | v, v].map(|corner| corner | normal)] {
            let corner = |step: usize| face[step % 4];
            for start in (0..4).filter(|&step| !is_inside(corner(step)) && is_inside(corner(step + 1))) {
                let last = start + (1..4).take_while(|ahead| is_inside(corner(start + ahead))).count();
                segments.push([[corner(start + 1), corner(start)], [corner(last), corner(last + 1)]]);
            }
        }
    }
    let mut rings = Vec::new();
    while let Some([first, mut end]) = segments.pop() {
        let mut ring = vec![first];
        while let Some(next) = segments.iter().position(|&[from, _]| from == end) {
            ring.push(std::mem::replace(&mut end, segments.swap_remove(next)[1]));
        }
        rings.push(ring);
    }
    rings
}

impl Field {
    /// Returns the surface where the field is zero, wound outward. The outermost nodes have to be outside.
    pub(crate) fn surface(&self) -> Polyhedron {
        let (mut points, mut triangles) = (Vec::<DVec3>::new(), Vec::new());
        let (mut numbers, mut ring) = (HashMap::<[u32; 2], u32, FixedState>::default(), Vec::new());
        self.for_each_cut_cell(|cell, inside| {
            for edges in &RINGS[usize::from(inside)] {
                ring.clear();
                for edge in edges {
                    let ends = edge.map(|corner| cell + (IVec3::splat(corner.into()) >> IVec3::new(0, 1, 2) & 1));
                    ring.push(*numbers.entry(ends.map(|end| self.index(end) as u32)).or_insert_with(|| {
                        points.push(self.zero_between(ends));
                        points.len() as u32 - 1
                    }));
                }
                if ring.len() >= LONG_RING {
                    points.push(ring.iter().map(|&point| points[point as usize]).sum::<DVec3>() / ring.len() as f64);
                    ring.push(ring[0]);
                    ring.insert(0, points.len() as u32 - 1);
                }
                triangles.extend(ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]]));
            }
        });
        Polyhedron::of_inside(points, triangles)
    }

    fn zero_between(&self, ends @ [inner, outer]: [IVec3; 2]) -> DVec3 {
        let [from, to] = ends.map(|end| f64::from(self.values[self.index(end)]));
        self.position(inner).lerp(self.position(outer), (from / (from - to)).clamp(INSET, 1.0 - INSET))
    }

    /// Visits the voxels that have corners on both sides of the surface, each with the set of its inside corners.
    fn for_each_cut_cell(&self, mut visit: impl FnMut(IVec3, u8)) {
        let length = self.size.x as usize;
        let has_inside: Vec<bool> =
            self.values.chunks(length).map(|row| row.iter().fold(false, |any, &value| any | (value > 0.0))).collect();
        for first in Self::nodes(IVec3::ZERO, (self.size - 2).with_x(0)) {
            let starts = [IVec3::ZERO, IVec3::Y, IVec3::Z, IVec3::Y + IVec3::Z].map(|up| self.index(first + up));
            if !starts.iter().any(|start| has_inside[start / length]) {
                continue;
            }
            let ([a, b, c, d], mut before) = (starts.map(|start| &self.values[start..start + length]), 0);
            for x in 1..length {
                let bit = |row: &[f32]| u8::from(row[x] > 0.0);
                let here = bit(a) | bit(b) << 2 | bit(c) << 4 | bit(d) << 6;
                let inside = std::mem::replace(&mut before, here) | here << 1;
                if inside != 0 && inside != u8::MAX {
                    visit(first.with_x(x as i32 - 1), inside);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::math::bounds::Bounds;
    use crate::math::triangle::sides;
    use crate::spatial::mesh_query::MeshQuery;

    #[test]
    fn the_surface_of_noise_is_a_closed_manifold_round_the_inside_nodes() {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut field = Field::new(&Bounds::of([DVec3::ZERO, DVec3::splat(16.0)]), DVec3::ONE, -1.0);
        let inner: Vec<IVec3> = Field::nodes(IVec3::ONE, field.size - 2).collect();
        for &node in &inner {
            let index = field.index(node);
            field.values[index] = random.random_range(-1.0..1.0);
        }
        let mut cases = HashSet::new();
        field.for_each_cut_cell(|_, inside| _ = cases.insert(inside));
        assert_eq!(cases.len(), 254);

        let surface = field.surface();
        let edges: HashSet<[u32; 2]> = surface.triangles.iter().flat_map(|&triangle| sides(triangle)).collect();
        assert_eq!(edges.len(), 3 * surface.triangles.len());
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
        let query = MeshQuery::new(surface.corners());
        for node in inner {
            assert_eq!(query.winding_number_at(field.position(node)), i32::from(field.values[field.index(node)] > 0.0));
        }
    }
}
