//! Visibility by ray casting: what a player sees of the input mesh, and what new faces would hide of that.

use std::cell::Cell;

use glam::DVec3;

use super::stitch::mesh::Mesh;
use super::stitch::shells::MeshShell;
use crate::math::bounds::Bounds;
use crate::math::triangle::intersection;
use crate::solid::TOUCHING_GAP_SHARE;
use crate::spatial::bvh::meets_segment;
use crate::spatial::mesh_query::MeshQuery;
use crate::spatial::sampling::{in_cube, on_surface};

/// The most that a ray leans from its face's unit normal along each axis, which makes 60 degrees at most.
const LEAN: f64 = 0.5;
/// The number of rays in a first, quick look through new faces.
const FIRST_RAYS: usize = 12;
/// The number of rays through new faces, if the first rays find front faces or the sky.
const RAYS: usize = 64;
/// New faces count as hiding front faces if this share of the rays through them end on front faces.
const HIDDEN_SHARE: f64 = 1.0 / 8.0;
/// New faces count as in view if this share of the rays through them come from the sky.
const IN_VIEW_SHARE: f64 = 1.0 / 8.0;
/// The fixed part of a ray caster's budget of ray-triangle tests. Once the budget is spent, every further ray reports
/// no hit, so that a heap of overlapping shells does not take quadratic time.
const TESTS: usize = 1_000_000;
/// The number of ray-triangle tests that each face adds to a ray caster's budget.
const TESTS_A_FACE: usize = 50;

pub(super) struct RayCaster {
    query: MeshQuery,
    /// For each triangle: its face, the index of its shell, and whether it is drawn from both sides.
    owners: Vec<(u32, usize, bool)>,
    tests_left: Cell<usize>,
    /// The distance by which a face can move and still look the same.
    pub gap: f64,
}

#[derive(Clone, Copy)]
pub(super) struct RayHit {
    pub face: u32,
    pub shell: usize,
    pub distance: f64,
    pub point: DVec3,
    /// The side that is hit: 1 for a front face, -1 for a back face, and 0 for one that is drawn from both sides.
    pub side: i32,
}

/// What a player sees through the place where repair would add faces. Rays that start inside a solid report no hit.
#[derive(Default)]
pub(super) struct View {
    pub rays: usize,
    /// The hits of the rays that end on front faces.
    pub fronts: Vec<RayHit>,
    /// The number of rays that end on back faces, which shows that nobody is meant to look in.
    pub backs: usize,
    /// The number of rays that come unobstructed from above the horizon, other than through a side of the model's box.
    pub from_sky: usize,
}

impl View {
    /// Returns whether the new faces would hide what is meant to be seen: more front faces than back faces, and not
    /// just a few.
    pub(super) fn hides_fronts(&self) -> bool {
        self.fronts.len() > self.backs && self.share(self.fronts.len()) >= HIDDEN_SHARE
    }

    /// Returns whether a player could see the new faces. Those at the foot and the ends of a modular kit's part do not
    /// count, since they meet the floor and the neighbouring parts.
    pub(super) fn is_in_view(&self) -> bool {
        self.share(self.from_sky) >= IN_VIEW_SHARE
    }

    pub(super) fn share(&self, count: usize) -> f64 {
        count as f64 / self.rays.max(1) as f64
    }
}

impl RayCaster {
    pub(super) fn of(mesh: &Mesh, shells: &[MeshShell]) -> Self {
        let faces =
            shells.iter().enumerate().flat_map(|(index, shell)| shell.faces.iter().map(move |&face| (face, index)));
        let owners: Vec<_> = faces.map(|(face, shell)| (face, shell, mesh.face(face).is_two_sided)).collect();
        let query = MeshQuery::new(owners.iter().map(|owner| mesh.corners(owner.0)));
        let (tests_left, gap) =
            (Cell::new(TESTS + TESTS_A_FACE * owners.len()), TOUCHING_GAP_SHARE * query.bounds.diagonal());
        Self { query, owners, tests_left, gap }
    }

    pub(super) fn size(&self) -> f64 {
        self.query.bounds.diagonal()
    }

    /// Returns the faces that a ray meets, nearest first. `direction` has unit length.
    pub(super) fn hits(&self, from: DVec3, direction: DVec3, length: f64) -> Vec<RayHit> {
        if self.tests_left.get() == 0 {
            return Vec::new();
        }
        // A flat box must not lose the ray to rounding.
        let (ray, margin) = ([from, from + direction * length], 1e-9 * self.size());
        let hit = |number: usize| {
            self.tests_left.set(self.tests_left.get().saturating_sub(1));
            let (intersection, (face, shell, is_two_sided)) =
                (intersection(self.query.triangles[number], ray)?, self.owners[number]);
            let (distance, side) = (intersection.share * length, if is_two_sided { 0 } else { intersection.step });
            Some(RayHit { face, shell, distance, point: from + direction * distance, side })
        };
        let mut hits: Vec<RayHit> =
            self.query.search(|bounds| meets_segment(&bounds.grown(margin), ray)).filter_map(hit).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.face.cmp(&b.face)));
        hits
    }

    /// Returns whether most of a shell has something solid behind it, as the wall of a cavity has.
    pub(super) fn is_backed(&self, mesh: &Mesh, shell: &MeshShell) -> bool {
        let is_backed = |&(point, normal): &(DVec3, DVec3)| {
            starts_inside(&self.hits(point - normal * mesh.seam, -normal, self.size()))
        };
        2 * on_surface(&shell.triangles(mesh), FIRST_RAYS).filter(is_backed).count() > FIRST_RAYS
    }

    /// Casts rays through new faces, and returns what they hit. The rays come from the faces' front, or from their back
    /// if `side` is negative.
    pub(super) fn through(&self, faces: &[[DVec3; 3]], side: f64) -> View {
        let glance = self.through_with(faces, side, FIRST_RAYS);
        if glance.fronts.is_empty() && glance.from_sky == 0 { glance } else { self.through_with(faces, side, RAYS) }
    }

    pub(super) fn through_with(&self, faces: &[[DVec3; 3]], side: f64, rays: usize) -> View {
        let mut view = View { rays, ..View::default() };
        let inner = self.query.bounds.grown(-self.gap);
        for (index, (point, normal)) in (0..).zip(on_surface(faces, rays)).take_while(|_| self.tests_left.get() > 0) {
            let normal = normal * side.signum();
            let direction = (normal + LEAN * (2.0 * in_cube(index) - 1.0)).normalize();
            let before = self.hits(point - direction * self.gap, direction, 2.0 * self.size());
            // An existing face that lies on the new one is not hidden by it.
            if before.first().is_some_and(|hit| hit.distance <= 2.0 * self.gap) || starts_inside(&before) {
                continue;
            }
            let is_at_side = normal.y < LEAN && !contains_in_plan(&inner, point);
            view.from_sky += usize::from(before.is_empty() && direction.y > 0.0 && !is_at_side);
            match self.hits(point - direction * self.gap, -direction, self.size()).first() {
                Some(hit) if hit.side < 0 => view.backs += 1,
                Some(&hit) => view.fronts.push(hit),
                None => {}
            }
        }
        view
    }
}

/// Returns whether a ray starts inside a solid: it leaves a surface that it has not entered.
fn starts_inside(hits: &[RayHit]) -> bool {
    let mut depth = 0;
    hits.iter().any(|hit| {
        depth += hit.side;
        depth < 0
    })
}

fn contains_in_plan(bounds: &Bounds, point: DVec3) -> bool {
    (bounds.min.x..=bounds.max.x).contains(&point.x) && (bounds.min.z..=bounds.max.z).contains(&point.z)
}
