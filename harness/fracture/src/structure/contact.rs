//! Finds where two surfaces touch, by clipping each triangle to the prisms of the triangles that face it.

use glam::DVec3;

use super::patch::Patch;
use crate::math::bounds::Bounds;
use crate::math::triangle::{area_vector, sides};
use crate::spatial::bvh::Bvh;

/// The distance within which faces are in one plane, and the width below which a patch is only an edge. An `f32` rounds
/// by about this at 200 m.
const FLUSH_M: f64 = 2e-5;
/// The cosine of 1°. Faces within that angle are parallel, which allows for the rounded normals of thin triangles.
const PARALLEL_COSINE: f64 = 0.99985;
/// The cosine of a little over 45°. Faces within that angle face each other, so a bevel bears on a flat face.
const FACING_COSINE: f64 = 0.7;
/// The most pairs of triangles for which trying each pair is quicker than building a BVH.
const FEW_PAIRS: usize = 10_000;

impl Patch {
    /// Returns the area over which two surfaces touch, or `None` if they meet at no more than an edge.
    ///
    /// Both are outward-wound triangles in one coordinate system. Neither need be closed, so each may be only the part
    /// that is near the other. They count as touching across `gap` metres, and may overlap by up to `overlap` metres.
    /// Where some faces lie flush, only parallel faces count, so two pieces of one break get just their shared face.
    pub fn between(first: &[[DVec3; 3]], second: &[[DVec3; 3]], gap: f64, overlap: f64) -> Option<Self> {
        let (gap, overlap) = (gap.max(0.0) + FLUSH_M, overlap.max(0.0) + FLUSH_M);
        let reach = gap.max(overlap);
        let near = |triangles: &[[DVec3; 3]]| Bounds::of(triangles.as_flattened().iter().copied()).grown(reach);
        let (first, second) = (faces_in(first, &near(second)), faces_in(second, &near(first)));
        let is_dense = first.len().saturating_mul(second.len()) > FEW_PAIRS;
        let search =
            ContactSearch { sides: [first, second].map(|faces| NearFaces::new(faces, is_dense)), gap, overlap };

        let parallel = search.contact(PARALLEL_COSINE);
        let contact = if parallel.is_flush { parallel } else { search.contact(FACING_COSINE) };
        Self::of(&contact.triangles)
    }
}

struct Triangle {
    normal: DVec3,
    double_area: f64,
    bounds: Bounds,
    corners: [DVec3; 3],
}

impl Triangle {
    /// Returns the normal of each side's plane, pointing into the triangle, and a point of that plane.
    fn walls(&self) -> [(DVec3, DVec3); 3] {
        sides(self.corners).map(|[from, to]| (self.normal.cross(to - from), from))
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Returns whether a segment passes through the face, and does not just end on it.
    fn is_crossed(&self, [from, to]: [DVec3; 2]) -> bool {
        let (start, end) = (self.height(from), self.height(to));
        start * end < 0.0 && {
            let point = from.lerp(to, start / (start - end));
            point.distance(from).min(point.distance(to)) > FLUSH_M
                && self.walls().iter().all(|&(inward, on)| inward.dot(point - on) >= -FLUSH_M * inward.length())
        }
    }
}

fn faces_in(triangles: &[[DVec3; 3]], region: &Bounds) -> Vec<Triangle> {
    let mut faces = Vec::with_capacity(triangles.len());
    for &corners in triangles {
        let bounds = Bounds::of(corners);
        if bounds.overlaps(region) {
            let vector = area_vector(corners);
            let double_area = vector.length();
            if double_area.is_normal() {
                faces.push(Triangle { normal: vector * double_area.recip(), double_area, bounds, corners });
            }
        }
    }
    faces
}

/// The faces of one body that are near the other.
struct NearFaces {
    faces: Vec<Triangle>,
    bvh: Option<Bvh>,
}

impl NearFaces {
    fn new(faces: Vec<Triangle>, is_dense: bool) -> Self {
        Self { bvh: is_dense.then(|| Bvh::of(faces.len(), |face| faces[face].bounds)), faces }
    }

    /// Visits at least the faces whose boxes overlap the region.
    fn visit_near(&self, region: &Bounds, visit: impl FnMut(&Triangle)) {
        match &self.bvh {
            Some(bvh) => bvh.search(|it| it.overlaps(region)).map(|face| &self.faces[face as usize]).for_each(visit),
            None => self.faces.iter().for_each(visit),
        }
    }

    fn is_crossed(&self, segment: [DVec3; 2]) -> bool {
        let mut is_crossed = false;
        let region = Bounds::of(segment).grown(FLUSH_M);
        self.visit_near(&region, |face| is_crossed = is_crossed || face.is_crossed(segment));
        is_crossed
    }
}

#[derive(Default)]
struct ContactArea {
    /// The area of contact, midway between the surfaces, wound about the direction from the first to the second.
    triangles: Vec<[DVec3; 3]>,
    /// Whether the surfaces coincide somewhere.
    is_flush: bool,
}

struct ContactSearch {
    sides: [NearFaces; 2],
    gap: f64,
    overlap: f64,
}

impl ContactSearch {
    /// Returns the contact between the faces that are opposed to within the angle of this cosine.
    fn contact(&self, cosine: f64) -> ContactArea {
        let (mut contact, mut polygon, mut spare) =
            (ContactArea::default(), Vec::with_capacity(8), Vec::with_capacity(8));
        for first in &self.sides[0].faces {
            let region = first.bounds.grown(self.gap.max(self.overlap));
            self.sides[1].visit_near(&region, |second| {
                if first.normal.dot(second.normal) < -cosine && second.bounds.overlaps(&region) {
                    self.add_pair(first, second, [&mut polygon, &mut spare], &mut contact);
                }
            });
        }
        contact
    }

    fn add_pair(
        &self,
        first: &Triangle,
        second: &Triangle,
        [polygon, spare]: [&mut Vec<DVec3>; 2],
        contact: &mut ContactArea,
    ) {
        // The larger face gives the direction, so that a rough body on flat ground has the ground's normal.
        let is_first_larger = first.double_area > second.double_area;
        let (large, small) = if is_first_larger { (first, second) } else { (second, first) };
        polygon.clear();
        polygon.extend(small.corners);
        let is_left = clip(polygon, spare, |point| self.gap - large.height(point))
            && clip(polygon, spare, |point| self.overlap + large.height(point))
            && large.walls().iter().all(|&(inward, on)| clip(polygon, spare, |point| inward.dot(point - on)));
        if !is_left {
            return;
        }
        let fan = |polygon: &[DVec3], corner: usize| [polygon[0], polygon[corner - 1], polygon[corner]];
        let double_area = (2..polygon.len()).map(|corner| area_vector(fan(polygon, corner))).sum::<DVec3>().length();
        if double_area <= FLUSH_M * Bounds::of(polygon.iter().copied()).diagonal() {
            return;
        }
        // The far faces of two thin bodies look like an overlap, but a surface of each body lies between them.
        let middle = polygon.iter().sum::<DVec3>() / polygon.len() as f64;
        let across = [middle, middle - large.normal * large.height(middle)];
        if large.height(middle) < -FLUSH_M && self.sides.iter().all(|side| side.is_crossed(across)) {
            return;
        }
        contact.is_flush |= polygon.iter().all(|&point| large.height(point).abs() <= FLUSH_M);
        let midway = large.height(middle) / 2.0;
        polygon.iter_mut().for_each(|point| *point -= large.normal * (large.height(*point) - midway));
        if is_first_larger {
            polygon.reverse();
        }
        contact.triangles.extend((2..polygon.len()).map(|corner| fan(polygon, corner)));
    }
}

/// Keeps the part of a convex polygon where `depth` is positive (Sutherland and Hodgman 1974). Returns whether any part
/// is left.
fn clip(polygon: &mut Vec<DVec3>, spare: &mut Vec<DVec3>, depth: impl Fn(DVec3) -> f64) -> bool {
    let inside = polygon.iter().filter(|&&point| depth(point) > 0.0).count();
    if inside == 0 || inside == polygon.len() {
        return inside > 0;
    }
    spare.clear();
    let mut from = polygon[polygon.len() - 1];
    let mut start = depth(from);
    for &to in polygon.iter() {
        let end = depth(to);
        if (start > 0.0) != (end > 0.0) {
            spare.push(from.lerp(to, start / (start - end)));
        }
        if end > 0.0 {
            spare.push(to);
        }
        (from, start) = (to, end);
    }
    std::mem::swap(polygon, spare);
    true
}
