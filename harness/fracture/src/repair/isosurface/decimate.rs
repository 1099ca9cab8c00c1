//! Edge collapses in the order of their quadric error (Garland and Heckbert 1997).

use glam::{DMat3, DVec3};

use crate::brep::polyhedron::Polyhedron;
use crate::math::mass::square;
use crate::math::triangle::{area_vector, sides};

/// The first rounds allow this share of the error, and each one twice as much as the last. A heap of
/// all edges would order them better, at several times the cost.
const FIRST_SHARE: f64 = 1.0 / 16.0;
/// A collapse may turn a face until its new normal has this cosine with the old.
const LEAST_COSINE: f64 = 0.3;
/// A face may not get lower than this share of its longest side, unless it was.
const SLIVER: f64 = 0.01;
/// Pulls a new point towards the middle of its edge, where the planes leave it free to slide.
const PULL: f64 = 1e-3;
const MOST_ROUNDS: usize = 100;

/// The sum of squared distances to planes, weighted by area.
#[derive(Clone, Copy)]
struct Quadric {
    matrix: DMat3,
    vector: DVec3,
    constant: f64,
    weight: f64,
}

impl Quadric {
    const ZERO: Self = Self { matrix: DMat3::ZERO, vector: DVec3::ZERO, constant: 0.0, weight: 0.0 };

    fn of(corners: [DVec3; 3]) -> Self {
        let (normal, weight) = area_vector(corners).normalize_and_length();
        let offset = normal.dot(corners[0]);
        Self {
            matrix: square(normal) * weight,
            vector: normal * offset * weight,
            constant: offset * offset * weight,
            weight,
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            matrix: self.matrix + other.matrix,
            vector: self.vector + other.vector,
            constant: self.constant + other.constant,
            weight: self.weight + other.weight,
        }
    }

    /// The best point near `middle`, and its mean squared distance.
    fn least(self, middle: DVec3) -> (DVec3, f64) {
        let Self { matrix, vector, constant, weight } = self;
        let point =
            middle + (matrix / weight + DMat3::IDENTITY * PULL).inverse() * ((vector - matrix * middle) / weight);
        (point, (point.dot(matrix * point - 2.0 * vector) + constant) / weight)
    }
}

/// With fewer triangles. Points stray by `error` in the root mean square, and no face is made that has a
/// sample where `is_allowed` is false; the samples are about `spacing` apart. It must be a manifold.
pub(crate) fn decimated(
    surface: Polyhedron,
    error: f64,
    spacing: f64,
    is_allowed: impl Fn(DVec3) -> bool,
) -> Polyhedron {
    let Polyhedron { mut points, triangles, .. } = surface;
    // Far from the origin, the terms of a quadric would cancel to noise.
    let origin = points.first().copied().unwrap_or_default();
    points.iter_mut().for_each(|point| *point -= origin);
    let (quadrics, fans) = (vec![Quadric::ZERO; points.len()], vec![Vec::new(); points.len()]);
    let mut mesh = CollapsingMesh { is_gone: vec![false; triangles.len()], points, triangles, quadrics, fans };
    for face in 0..mesh.triangles.len() {
        let quadric = Quadric::of(mesh.corners(mesh.triangles[face]));
        for corner in mesh.triangles[face].map(|corner| corner as usize) {
            mesh.quadrics[corner] = mesh.quadrics[corner].with(quadric);
            mesh.fans[corner].push(face as u32);
        }
    }
    let fits = |[a, b, c]: [DVec3; 3]| {
        let steps = |side: DVec3| (side.length() / spacing).ceil().max(2.0) as u32;
        let share = |step: u32, steps: u32| f64::from(step) / f64::from(steps);
        let rows = steps(b - a).max(steps(c - a));
        (1..=rows).map(|row| (a.lerp(b, share(row, rows)), a.lerp(c, share(row, rows)))).all(|(from, to)| {
            let count = steps(to - from);
            (0..=count).all(|step| is_allowed(origin + from.lerp(to, share(step, count))))
        })
    };

    let mut faces: Vec<usize> = (0..mesh.triangles.len()).collect();
    let mut share = FIRST_SHARE;
    for _ in 0..MOST_ROUNDS {
        let before = faces.len();
        mesh.collapse_round(&faces, share * error, |corners| is_allowed(origin + corners[0]) && fits(corners));
        faces.retain(|&face| !mesh.is_gone[face]);
        if share == 1.0 && faces.len() == before {
            break;
        }
        share = (2.0 * share).min(1.0);
    }
    let points = mesh.points.iter().map(|point| point + origin).collect();
    let mut surface = Polyhedron::of_inside(points, faces.iter().map(|&face| mesh.triangles[face]).collect());
    surface.drop_unused_points();
    surface
}

struct CollapsingMesh {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    is_gone: Vec<bool>,
    quadrics: Vec<Quadric>,
    /// The faces at each point.
    fans: Vec<Vec<u32>>,
}

impl CollapsingMesh {
    fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    /// Shortest first, and each point only once, so that the faces stay of a size.
    fn collapse_round(&mut self, faces: &[usize], error: f64, fits: impl Fn([DVec3; 3]) -> bool) {
        let edges = faces.iter().flat_map(|&face| sides(self.triangles[face])).filter(|[a, b]| a < b);
        let length = |[a, b]: [u32; 2]| self.points[a as usize].distance_squared(self.points[b as usize]) as f32;
        let mut edges: Vec<(u32, [u32; 2])> = edges.map(|edge| (length(edge).to_bits(), edge)).collect();
        edges.sort_unstable();
        let mut has_moved = vec![false; self.points.len()];
        for (_, edge) in edges {
            let [a, b] = edge.map(|end| end as usize);
            if has_moved[a] || has_moved[b] {
                continue;
            }
            let quadric = self.quadrics[a].with(self.quadrics[b]);
            let (point, squared) = quadric.least(self.points[a].midpoint(self.points[b]));
            if squared <= error * error && self.stays_manifold(edge) && self.keeps_shape(edge, point, &fits) {
                self.collapse(edge);
                (self.points[a], self.quadrics[a], has_moved[a], has_moved[b]) = (point, quadric, true, true);
            }
        }
    }

    /// The face's corners, starting at `point`.
    fn fan(&self, point: u32) -> impl Iterator<Item = [u32; 3]> {
        self.fans[point as usize].iter().map(move |&face| match self.triangles[face as usize] {
            [a, b, c] if b == point => [b, c, a],
            [a, b, c] if c == point => [c, a, b],
            triangle => triangle,
        })
    }

    /// The link condition: the ends share only the two neighbours beside the edge, and are no tetrahedron's.
    fn stays_manifold(&self, [a, b]: [u32; 2]) -> bool {
        let shared = self.fan(a).filter(|near_a| self.fan(b).any(|near_b| near_a[1] == near_b[1]));
        shared.count() == 2 && self.fans[a as usize].len() + self.fans[b as usize].len() > 6
    }

    fn keeps_shape(&self, [a, b]: [u32; 2], point: DVec3, fits: impl Fn([DVec3; 3]) -> bool) -> bool {
        let kept = || self.fan(a).chain(self.fan(b)).filter(|face| !(face.contains(&a) && face.contains(&b)));
        let changes = || kept().map(|face| self.corners(face)).map(|old| (old, [point, old[1], old[2]]));
        let height = |corners: [DVec3; 3]| {
            let longest = sides(corners).iter().map(|[from, to]| from.distance_squared(*to)).fold(0.0, f64::max);
            area_vector(corners).length() / longest
        };
        changes().all(|(old, new)| {
            let (before, after) = (area_vector(old), area_vector(new));
            before.dot(after) > LEAST_COSINE * (before.length_squared() * after.length_squared()).sqrt()
                && (height(new) >= SLIVER || height(new) >= height(old))
        }) && changes().all(|(_, new)| fits(new))
    }

    /// Into its first end.
    fn collapse(&mut self, [a, b]: [u32; 2]) {
        for face in std::mem::take(&mut self.fans[b as usize]) {
            let triangle = &mut self.triangles[face as usize];
            if triangle.contains(&a) {
                self.is_gone[face as usize] = true;
                triangle.iter().for_each(|&corner| self.fans[corner as usize].retain(|&other| other != face));
            } else {
                *triangle = triangle.map(|corner| if corner == b { a } else { corner });
                self.fans[a as usize].push(face);
            }
        }
    }
}
