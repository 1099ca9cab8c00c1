//! The convex parts of a solid, as they are kept from load to the hit.

use glam::DVec3;

use super::quickhull::Convex;
use crate::bounds::Bounds;
use crate::extrude::Hull;
use crate::memory::bytes_of;
use crate::plane::Plane;
use crate::prepared::Allowance;
use crate::solid::Solid;

/// Facets whose normals have a cosine above this are one face.
const SAME_FACE: f64 = 0.999;

/// Those of one part of a solid.
#[derive(Debug, Default)]
pub(crate) struct ConvexParts {
    pub(super) regions: Vec<Region>,
    /// The planes that it was split by.
    pub(super) splits: Vec<Plane>,
    /// The deepest hollow that the regions still span, if there were too few of them.
    pub(super) error: f64,
}

/// A convex part, as the half-spaces that it lies in.
#[derive(Debug)]
pub(super) struct Region {
    pub bounds: Bounds,
    faces: Vec<Plane>,
}

impl Region {
    fn of(hull: &Convex, origin: DVec3) -> Self {
        let mut faces: Vec<Plane> = Vec::new();
        for Plane { normal, offset } in hull.planes() {
            if faces.iter().all(|face| face.normal.dot(normal) < SAME_FACE) {
                faces.push(Plane { normal, offset: offset + normal.dot(origin) });
            }
        }
        faces.shrink_to_fit();
        Self { bounds: Bounds::of(hull.corners.iter().map(|corner| corner + origin)), faces }
    }

    /// About how far outside a point is, unless that is more than `limit`. Beyond a sharp corner the
    /// faces' planes stay near, so the box is asked too.
    pub(super) fn distance_within(&self, point: DVec3, limit: f64) -> Option<f64> {
        let within = |farthest: f64, next: f64| (next < limit).then_some(if next > farthest { next } else { farthest });
        let from_box = within(0.0, (self.bounds.min - point).max(point - self.bounds.max).max_element())?;
        self.faces.iter().map(|face| face.height(point)).try_fold(from_box, within)
    }
}

impl ConvexParts {
    pub(crate) fn bytes(&self) -> usize {
        let faces: usize = self.regions.iter().map(|region| bytes_of(&region.faces)).sum();
        size_of::<Self>() + bytes_of(&self.regions) + bytes_of(&self.splits) + faces
    }
}

impl Solid {
    /// The convex parts of each of its parts, and the same as hulls.
    pub(crate) fn decomposed(&self) -> (Vec<ConvexParts>, Vec<Hull>) {
        let Allowance { gap_share, most_hulls } = Allowance::WHOLE;
        let (found, origin) = (self.search(gap_share * self.bounds().diagonal(), most_hulls), self.centroid());
        let mut all: Vec<ConvexParts> = self.parts.iter().map(|_| ConvexParts::default()).collect();
        found.splits.into_iter().for_each(|(part, plane)| all[part].splits.push(plane));
        found.unresolved.into_iter().for_each(|(part, depth)| all[part].error = all[part].error.max(depth));
        found.hulls.iter().for_each(|(part, hull)| all[*part].regions.push(Region::of(hull, origin)));
        (all, found.hulls.iter().map(|(_, hull)| hull.to_hull()).collect())
    }
}
