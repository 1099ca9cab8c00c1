use glam::DVec3;

/// A closed surface of triangles: each edge is used as often in one direction as in the other.
#[derive(Debug, Clone, Default)]
pub(crate) struct Polyhedron {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the surface and the triangle of it that it lies in. `None` is a face of the inside.
    pub sources: Vec<Option<[u32; 2]>>,
}

impl Polyhedron {
    pub(crate) fn of_inside(points: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { sources: vec![None; triangles.len()], points, triangles }
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.points[corner as usize]))
    }

    pub(crate) fn drop_unused_points(&mut self) {
        let (mut numbers, mut points) = (vec![None; self.points.len()], Vec::new());
        for corner in self.triangles.as_flattened_mut() {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                points.push(self.points[*corner as usize]);
                points.len() as u32 - 1
            });
        }
        self.points = points;
    }
}
