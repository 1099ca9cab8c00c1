//! Flat polygons: convex outlines, and the triangulation of faces that are concave or have holes.
//!
//! A piece is closed only if its caps use every edge of their outlines, whatever the geometry. The well-known ear
//! clippers drop corners that are collinear or repeated, and a constrained Delaunay triangulation refuses edges that
//! cross. This one always gives n + 2h - 2 triangles, for n corners and h holes.

mod bridges;
mod collinear;
mod ears;
mod nesting;
pub(crate) mod outline;
mod skew;
mod touching;

use glam::{DVec2, DVec3};

pub(crate) use nesting::nest;
pub(crate) use skew::{least_area, strip};

/// Returns a vector along a ring's normal whose length is twice the ring's area.
#[inline]
pub(crate) fn area_vector(points: &[DVec3], ring: &[u32]) -> DVec3 {
    let apex = points[ring[0] as usize];
    let side = |corner: u32| points[corner as usize] - apex;
    ring[1..].windows(2).map(|pair| side(pair[0]).cross(side(pair[1]))).sum()
}

/// A projection that drops the axis nearest to a face's normal, and keeps its rings counter-clockwise. Unlike a
/// rotation into the face's plane, it rounds nothing.
#[derive(Clone, Copy)]
struct Projection([usize; 2]);

impl Projection {
    fn of(points: &[DVec3], rings: &[&[u32]]) -> Self {
        Self::along(rings.iter().map(|ring| area_vector(points, ring)).sum())
    }

    #[inline]
    fn along(normal: DVec3) -> Self {
        let axis = normal.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        Self(if normal[axis] < 0.0 { [v, u] } else { [u, v] })
    }

    #[inline]
    fn apply(self, point: DVec3) -> DVec2 {
        let point = point.to_array();
        DVec2::new(point[self.0[0]], point[self.0[1]])
    }
}

/// A corner in a doubly linked ring.
#[derive(Clone, Copy)]
struct RingNode {
    at: DVec2,
    vertex: u32,
    before: usize,
    after: usize,
    is_clipped: bool,
}

/// An ear-clipping triangulator, which reuses its buffers from one face to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    nodes: Vec<RingNode>,
    /// The corners that can lie inside an ear, sorted by x.
    blockers: Vec<(f64, usize)>,
    /// The height of the tallest triangle that has had to be made with no area, or facing backwards.
    fold: Option<f64>,
}

impl Triangulator {
    /// Appends the triangles of a face. Its outlines run counter-clockwise and its holes clockwise,
    /// in any order. A triangle lower than `flat` is made only where there is no other way.
    pub(crate) fn fill(&mut self, points: &[DVec3], rings: &[&[u32]], flat: f64, triangles: &mut Vec<[u32; 3]>) {
        match rings {
            [ring] if ring.len() < 3 => {}
            [[a, b, c]] => triangles.push([*a, *b, *c]),
            [ring] => {
                self.nodes.clear();
                self.link(points, ring, Projection::of(points, rings));
                self.clip_ears(flat, triangles);
            }
            _ => {
                let (projection, owners) = (Projection::of(points, rings), nest(points, rings));
                for outline in (0..rings.len()).filter(|&ring| owners[ring] == ring) {
                    self.nodes.clear();
                    self.link(points, rings[outline], projection);
                    let holes = (0..rings.len()).filter(|&ring| ring != outline && owners[ring] == outline);
                    let holes = holes.map(|hole| self.link(points, rings[hole], projection)).collect();
                    self.bridge_holes(holes);
                    self.clip_ears(flat, triangles);
                }
            }
        }
    }

    fn link(&mut self, points: &[DVec3], ring: &[u32], projection: Projection) -> std::ops::Range<usize> {
        let (first, end) = (self.nodes.len(), self.nodes.len() + ring.len());
        self.nodes.extend(ring.iter().zip(first..).map(|(&vertex, index)| RingNode {
            at: projection.apply(points[vertex as usize]),
            vertex,
            before: if index == first { end - 1 } else { index - 1 },
            after: if index + 1 == end { first } else { index + 1 },
            is_clipped: false,
        }));
        first..end
    }

    /// Returns the positions of a corner's predecessor, of the corner, and of its successor.
    #[inline]
    fn corner(&self, node: usize) -> [DVec2; 3] {
        let RingNode { at, before, after, .. } = self.nodes[node];
        [self.nodes[before].at, at, self.nodes[after].at]
    }
}

/// Returns twice the signed area of a triangle, positive if it is counter-clockwise.
#[inline]
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Returns whether a ray from a corner towards `target` starts inside the polygon.
fn opens_towards([before, at, after]: [DVec2; 3], target: DVec2) -> bool {
    let (left_of_next, left_of_last) = (turn(at, after, target) > 0.0, turn(before, at, target) > 0.0);
    if turn(before, at, after) > 0.0 { left_of_next && left_of_last } else { left_of_next || left_of_last }
}
