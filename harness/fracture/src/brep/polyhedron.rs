//! Closed triangle meshes with shared corners.

use glam::DVec3;

use crate::math::triangle::corners_of;

/// A closed surface of triangles: each edge is used as often in one direction as in the other.
#[derive(Debug, Clone, Default)]
pub(crate) struct Polyhedron {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the indices of the input surface and of the triangle that it lies in. `None` marks a face
    /// that gets the inside material.
    pub sources: Vec<Option<[u32; 2]>>,
}

impl Polyhedron {
    pub(crate) fn of_inside(points: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { sources: vec![None; triangles.len()], points, triangles }
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| corners_of(&self.points, triangle))
    }

    pub(crate) fn drop_unused_points(&mut self) {
        self.points = used_points(&self.points, self.triangles.as_flattened_mut());
    }
}

/// Returns the points that the corners use, in the order of first use. The corners are renumbered to match.
pub(crate) fn used_points<Point: Copy>(points: &[Point], corners: &mut [u32]) -> Vec<Point> {
    let (mut numbers, mut used) = (vec![u32::MAX; points.len()], Vec::with_capacity(points.len().min(corners.len())));
    for corner in corners {
        let number = &mut numbers[*corner as usize];
        if *number == u32::MAX {
            *number = used.len() as u32;
            used.push(points[*corner as usize]);
        }
        *corner = *number;
    }
    used
}
