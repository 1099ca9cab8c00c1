//! Edge collapses in the order of their quadric error (Garland and Heckbert 1997).

use glam::DVec3;

use super::quadric::Quadric;
use crate::brep::polyhedron::Polyhedron;
use crate::math::portable::Powers;
use crate::math::triangle::{area_vector, corners_of, sides};

/// The share of the error limit that the first round of collapses allows. Each later round allows twice as much, up to
/// the limit. A heap of all edges would order the collapses better, at several times the cost.
const FIRST_SHARE: f64 = 1.0 / 16.0;
/// The least cosine between a face's normals before and after a collapse.
const LEAST_COSINE: f64 = 0.3;
/// The least height that a collapse may leave a face, as a share of its longest side, unless the face was already
/// lower.
const SLIVER_HEIGHT: f64 = 0.01;
/// A collapse that moves its faces by less than this share of the allowed error only retriangulates a plane. Its faces
/// are not sampled.
const IN_PLANE_MOVE: f64 = 0.01;
/// A face that a collapse moves by less than this share of the allowed error is sampled only along its sides.
const SLIGHT_MOVE: f64 = 0.25;
/// The number of low bits of a squared length, as an `f32`, that do not order the edges. Edges of about one length then
/// keep the order of the grid, in which their data lie in memory.
const UNSORTED_BITS: u32 = 22;
const MOST_ROUNDS: usize = 100;
/// The capacity reserved for the faces round a point. Few points ever have more.
const USUAL_FAN: usize = 10;

/// Decimates a manifold surface. Points stray by at most `error` in the root mean square, and no face is made that has
/// a sample where `is_allowed` is false. The samples are about `spacing` apart.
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
    let mut mesh = CollapsingMesh::new(points, triangles);
    let steps = |side: DVec3| ((side.length() / spacing) as u32 + 1).max(2);
    // Neither function samples the side from `a` to `c`, which the next face round `a` has from `a` to `b`.
    let side_fits = |a: DVec3, b: DVec3| {
        let count = steps(b - a);
        let stride = (b - a) / f64::from(count);
        (1..count).all(|step| is_allowed(origin + a + stride * f64::from(step)))
    };
    let face_fits = |[a, b, c]: [DVec3; 3]| {
        let rows = steps(b - a).max(steps(c - a));
        (1..rows).map(|row| f64::from(row) / f64::from(rows)).all(|share| {
            let from = a.lerp(b, share);
            is_allowed(origin + from) && side_fits(from, a.lerp(c, share))
        })
    };
    let fits = |point: DVec3, fan: &EdgeFan| {
        let stays_within = |face: &[DVec3; 3], share: f64| {
            let across = area_vector(*face);
            across.dot(point - face[0]).squared() <= (share * error).squared() * across.length_squared()
        };
        let is_sound = |face @ &[_, b, c]: &[DVec3; 3]| {
            if stays_within(face, SLIGHT_MOVE) { side_fits(point, b) } else { face_fits([point, b, c]) }
        };
        fan.kept.iter().all(|face| stays_within(face, IN_PLANE_MOVE))
            || (is_allowed(origin + point) && fan.kept.iter().all(is_sound))
    };

    let mut faces: Vec<usize> = (0..mesh.triangles.len()).collect();
    let mut share = FIRST_SHARE;
    for _ in 0..MOST_ROUNDS {
        let before = faces.len();
        mesh.collapse_round(&faces, share * error, fits);
        faces.retain(|&face| !mesh.is_gone[face]);
        if share < 1.0 {
            share = (2.0 * share).min(1.0);
            mesh.is_changed.fill(true);
        } else if faces.len() == before {
            break;
        }
    }
    let points = mesh.points.iter().map(|point| point + origin).collect();
    let mut surface = Polyhedron::of_inside(points, faces.iter().map(|&face| mesh.triangles[face]).collect());
    surface.drop_unused_points();
    surface
}

/// The faces round an edge that its collapse would keep. The first corner of each is an end of the edge.
#[derive(Default)]
struct EdgeFan {
    kept: Vec<[DVec3; 3]>,
}

impl EdgeFan {
    /// Returns whether no face turns far or becomes a sliver, if the edge shrinks to `point`.
    fn keeps_shape(&self, point: DVec3) -> bool {
        let squared_height = |[a, b, c]: [DVec3; 3], across: DVec3| {
            across.length_squared()
                / a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).squared()
        };
        self.kept.iter().all(|&old| {
            let new = [point, old[1], old[2]];
            let (before, after) = (area_vector(old), area_vector(new));
            let height = squared_height(new, after);
            before.dot(after) > LEAST_COSINE * (before.length_squared() * after.length_squared()).sqrt()
                && (height >= SLIVER_HEIGHT * SLIVER_HEIGHT || height >= squared_height(old, before))
        })
    }
}

struct CollapsingMesh {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    is_gone: Vec<bool>,
    quadrics: Vec<Quadric>,
    /// The faces at each point.
    fans: Vec<Vec<u32>>,
    /// Whether a face at each point has changed since the last round began. An edge between two unchanged points was
    /// refused in that round, and would be again.
    is_changed: Vec<bool>,
}

impl CollapsingMesh {
    fn new(points: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let mut quadrics = vec![Quadric::ZERO; points.len()];
        let mut fans: Vec<Vec<u32>> = points.iter().map(|_| Vec::with_capacity(USUAL_FAN)).collect();
        for (face, triangle) in (0..).zip(&triangles) {
            let quadric = Quadric::of(corners_of(&points, triangle));
            for corner in triangle.map(|corner| corner as usize) {
                quadrics[corner] = quadrics[corner].with(quadric);
                fans[corner].push(face);
            }
        }
        let (is_gone, is_changed) = (vec![false; triangles.len()], vec![true; points.len()]);
        Self { points, triangles, is_gone, quadrics, fans, is_changed }
    }

    /// Collapses the edges that it can, shortest first. Each point moves only once, so that the faces stay of a similar
    /// size.
    fn collapse_round(&mut self, faces: &[usize], error: f64, fits: impl Fn(DVec3, &EdgeFan) -> bool) {
        let edges = faces.iter().flat_map(|&face| sides(self.triangles[face]));
        let edges = edges.filter(|&[a, b]| a < b && (self.is_changed[a as usize] || self.is_changed[b as usize]));
        let length = |[a, b]: [u32; 2]| self.points[a as usize].distance_squared(self.points[b as usize]) as f32;
        let mut edges: Vec<_> = edges.map(|edge| (length(edge).to_bits() >> UNSORTED_BITS, edge)).collect();
        edges.sort_by_key(|&(length, _)| length);
        self.is_changed.fill(false);
        let (mut has_moved, mut fan, mut rim) = (vec![false; self.points.len()], EdgeFan::default(), Vec::new());
        for (_, edge) in edges {
            let [a, b] = edge.map(|end| end as usize);
            if has_moved[a] || has_moved[b] {
                continue;
            }
            let quadric = self.quadrics[a].with(self.quadrics[b]);
            let (point, squared) = quadric.least(self.points[a].midpoint(self.points[b]));
            if squared <= error * error
                && self.gather(edge, &mut fan, &mut rim)
                && fan.keeps_shape(point)
                && fits(point, &fan)
            {
                self.collapse(edge);
                (self.points[a], self.quadrics[a], has_moved[a], has_moved[b]) = (point, quadric, true, true);
                rim.iter().chain(&edge).for_each(|&near| self.is_changed[near as usize] = true);
            }
        }
    }

    /// Returns the corners of each face round a point, starting at that point.
    fn fan(&self, point: u32) -> impl Iterator<Item = [u32; 3]> {
        self.fans[point as usize].iter().map(move |&face| match self.triangles[face as usize] {
            [a, b, c] if b == point => [b, c, a],
            [a, b, c] if c == point => [c, a, b],
            triangle => triangle,
        })
    }

    /// Lists the faces that a collapse would keep, and the points round them. Returns whether the surface would stay
    /// a manifold, by the link condition: no point comes twice in that rim, and the edge is no tetrahedron's.
    fn gather(&self, [a, b]: [u32; 2], fan: &mut EdgeFan, rim: &mut Vec<u32>) -> bool {
        fan.kept.clear();
        rim.clear();
        for (end, other) in [(a, b), (b, a)] {
            let of_first_end = rim.len();
            for face in self.fan(end).filter(|face| face[1] != other && face[2] != other) {
                if rim[..of_first_end].contains(&face[1]) {
                    return false;
                }
                rim.push(face[1]);
                fan.kept.push(corners_of(&self.points, &face));
            }
        }
        rim.len() > 2
    }

    /// Merges an edge's second end into its first.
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
