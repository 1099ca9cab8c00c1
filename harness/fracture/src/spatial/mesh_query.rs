//! Spatial queries on a triangle mesh, through a BVH: containment, distance and intersection.

use std::cell::{Cell, OnceCell};

use glam::DVec3;

use super::bvh::{Bvh, meets_segment};
use crate::math::bounds::Bounds;
use crate::math::triangle::{are_within, interpenetrate, intersection, nearest_in};

/// The direction of sampling rays. No modelled edge runs this way, so a ray meets the interiors of faces.
pub(crate) const RAY_DIRECTION: DVec3 = DVec3::new(0.836_214_907_3, 0.431_779_516_1, 0.338_091_264_7);
/// The number of passes over the triangles that cost about as much as building a BVH. Most meshes of a break are
/// queried less often.
const PASSES_A_BVH: u32 = 24;

/// Triangles to query. Their BVH is built only once enough queries have been made to repay it.
pub(crate) struct MeshQuery {
    pub triangles: Vec<[DVec3; 3]>,
    pub bounds: Bounds,
    bvh: OnceCell<Bvh>,
    passes: Cell<u32>,
}

impl MeshQuery {
    pub(crate) fn new(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let triangles: Vec<[DVec3; 3]> = triangles.collect();
        let bounds = Bounds::of(triangles.as_flattened().iter().copied());
        Self { triangles, bounds, bvh: OnceCell::new(), passes: Cell::new(0) }
    }

    pub(crate) fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| Bvh::of(self.triangles.len(), |number| Bounds::of(self.triangles[number])))
    }

    /// Returns the numbers of the triangles whose boxes `enters` accepts.
    pub(crate) fn search(&self, enters: impl Fn(&Bounds) -> bool + Copy) -> impl Iterator<Item = usize> {
        self.passes.set(self.passes.get().saturating_add(1));
        let found = (self.passes.get() > PASSES_A_BVH).then(|| self.bvh().search(enters));
        let all = 0..if found.is_some() { 0 } else { self.triangles.len() };
        let numbers = all.chain(found.into_iter().flatten().map(|number| number as usize));
        numbers.filter(move |&number| enters(&Bounds::of(self.triangles[number])))
    }

    fn near(&self, reach: Bounds) -> impl Iterator<Item = [DVec3; 3]> {
        self.search(move |bounds| bounds.overlaps(&reach)).map(|number| self.triangles[number])
    }

    /// Returns how often a closed surface winds round a point: 1 inside, and 0 outside.
    pub(crate) fn winding_number_at(&self, point: DVec3) -> i32 {
        if !self.bounds.overlaps(&Bounds::of([point])) {
            return 0;
        }
        let ray = [point + 2.0 * self.bounds.diagonal() * RAY_DIRECTION, point];
        // A flat box must not lose the ray to rounding.
        let margin = 1e-9 * self.bounds.diagonal();
        let met = self.search(|bounds| meets_segment(&bounds.grown(margin), ray));
        met.filter_map(|number| intersection(self.triangles[number], ray)).map(|intersection| intersection.step).sum()
    }

    /// Returns the distance to the nearest triangle, or `limit` if that is less.
    pub(crate) fn distance_to(&self, point: DVec3, limit: f64) -> f64 {
        let least = Cell::new(limit);
        for number in self.search(|bounds| bounds.distance_to(&Bounds::of([point])) < least.get()) {
            least.set(least.get().min(nearest_in(self.triangles[number], point).distance(point)));
        }
        least.get()
    }

    pub(crate) fn is_near(&self, point: DVec3, gap: f64) -> bool {
        self.near(Bounds::of([point]).grown(gap)).any(|triangle| nearest_in(triangle, point).distance(point) <= gap)
    }

    pub(crate) fn is_crossed_by(&self, triangle: [DVec3; 3], depth: f64) -> bool {
        self.near(Bounds::of(triangle)).any(|other| interpenetrate(triangle, other, depth))
    }

    /// Returns whether two solids overlap, or come within `gap` of each other.
    pub(crate) fn touches(&self, other: &Self, gap: f64) -> bool {
        let [few, many] = if self.triangles.len() <= other.triangles.len() { [self, other] } else { [other, self] };
        let holds =
            |outer: &Self, inner: &Self| inner.triangles.first().is_some_and(|it| outer.winding_number_at(it[0]) != 0);
        let meets = |triangle: [DVec3; 3]| {
            many.near(Bounds::of(triangle).grown(gap)).any(|other| are_within(triangle, other, gap))
        };
        few.bounds.grown(gap).overlaps(&many.bounds)
            && (few.near(many.bounds.grown(gap)).any(meets) || holds(many, few) || holds(few, many))
    }
}
