//! Where points and triangles lie in relation to a shell.

use glam::DVec3;

use super::mesh::area_vector;
use super::tree::{Tree, meets_segment};
use crate::bounds::Bounds;
use crate::triangle::{height, nearest_in};

/// A way that no modeller's edge runs, so that a ray meets the insides of faces.
const ASKEW: DVec3 = DVec3::new(0.836_214_907_3, 0.431_779_516_1, 0.338_091_264_7);

pub(super) struct Probe {
    triangles: Vec<[DVec3; 3]>,
    tree: Tree,
}

impl Probe {
    pub(super) fn new(triangles: Vec<[DVec3; 3]>) -> Self {
        let numbers: Vec<u32> = (0..triangles.len() as u32).collect();
        Self { tree: Tree::new(&numbers, |number| Bounds::of(triangles[number as usize])), triangles }
    }

    /// Whether the shell winds round a point, either way.
    pub(super) fn contains(&self, point: DVec3) -> bool {
        let bounds = self.tree.nodes[0].bounds;
        if !bounds.overlaps(&Bounds::of([point])) {
            return false;
        }
        let far = point + 2.0 * bounds.diagonal() * ASKEW;
        // A flat box must not lose the ray to rounding.
        let margin = 1e-9 * bounds.diagonal();
        let passes = |triangle @ [a, b, c]: [DVec3; 3]| {
            let side = height(triangle, point) > 0.0;
            let is_through = side != (height(triangle, far) > 0.0)
                && [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| (height([far, from, to], point) > 0.0) == side);
            i32::from(is_through) * if side { 1 } else { -1 }
        };
        self.within(|bounds| meets_segment(&bounds.grown(margin), [point, far])).map(passes).sum::<i32>() != 0
    }

    pub(super) fn is_near(&self, point: DVec3, gap: f64) -> bool {
        let enters = |bounds: &Bounds| point.clamp(bounds.min, bounds.max).distance_squared(point) <= gap * gap;
        self.within(enters).any(|triangle| nearest_in(triangle, point).distance(point) <= gap)
    }

    pub(super) fn is_crossed_by(&self, triangle: [DVec3; 3], depth: f64) -> bool {
        let reach = Bounds::of(triangle);
        self.within(|bounds| bounds.overlaps(&reach)).any(|other| crossing(triangle, other, depth).is_some())
    }

    fn within(&self, enters: impl FnMut(&Bounds) -> bool) -> impl Iterator<Item = [DVec3; 3]> {
        self.tree.search(enters).map(|number| self.triangles[number as usize])
    }
}

/// A point where two triangles pass through each other by more than `depth`. Less is touching.
pub(super) fn crossing(a: [DVec3; 3], b: [DVec3; 3], depth: f64) -> Option<DVec3> {
    let (first, second) = (chord(a, b, depth)?, chord(b, a, depth)?);
    let along = (first[1] - first[0]).try_normalize()?;
    let [from, to] = second.map(|end| (end - first[0]).dot(along));
    let (low, high) = (from.min(to).max(0.0), from.max(to).min(first[0].distance(first[1])));
    (high - low > depth).then(|| first[0] + along * low.midpoint(high))
}

/// Where a triangle meets the plane of another, if it reaches beyond `depth` on both sides.
fn chord(triangle: [DVec3; 3], plane: [DVec3; 3], depth: f64) -> Option<[DVec3; 2]> {
    // Plain arithmetic turns most pairs away, before the exact kind labours over those in one plane.
    let normal = area_vector(plane);
    let least = depth * normal.length();
    let straddles = |heights: [f64; 3]| heights.iter().any(|&h| h > least) && heights.iter().any(|&h| h < -least);
    if !straddles(triangle.map(|corner| normal.dot(corner - plane[0]))) {
        return None;
    }
    let heights = Some(triangle.map(|corner| height(plane, corner))).filter(|&heights| straddles(heights))?;
    let sides = [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(i, j)| (heights[i] > 0.0) != (heights[j] > 0.0));
    let mut ends = sides.map(|(i, j)| triangle[i].lerp(triangle[j], heights[i] / (heights[i] - heights[j])));
    Some([ends.next()?, ends.next()?])
}
