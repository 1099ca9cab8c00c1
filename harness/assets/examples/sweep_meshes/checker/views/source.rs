//! The triangles of a file, and the reasons for which mending may cover one. Every query is by brute force.

use shatterbench_fracture::{DVec3, Repair, Surface};

use crate::checker::measures::{corners, open_edges, signed_volume, winding_number};

/// The number of rays, along the 14 [`directions`], that have to end on a back face for a point to look onto back
/// faces. Half of the rays end on the face that the point is at.
const MIN_BACK_FACE_HITS: usize = 3;
/// The greatest cosine between the normals of a sheet's front and back, whose quads may have different diagonals.
const MAX_OPPOSED_COSINE: f64 = -0.95;
/// The largest distance between a sheet's front and back, as a share of the depth tolerance.
const COINCIDENT: f64 = 0.1;
/// The offset that keeps rays off a modeller's axes, where faces would be edge-on and edges would run through pixels.
const ASKEW: DVec3 = DVec3::new(0.13, 0.17, 0.11);

/// Returns directions near those of a cube's six sides, and then of its eight corners.
pub(super) fn directions() -> impl Iterator<Item = DVec3> {
    let corners = (0..8).map(|bits| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
    DVec3::AXES
        .into_iter()
        .flat_map(|axis| [axis, -axis])
        .chain(corners)
        .map(|direction| (direction + ASKEW).normalize())
}

pub(crate) struct Source {
    pub triangles: Vec<[DVec3; 3]>,
    /// The triangles of the surfaces that are open or enclose no positive volume, and so may get a thickness.
    sheets: Vec<[DVec3; 3]>,
    /// The greatest thickness that mending says it gave a sheet, or 0.
    pub thickness: f64,
}

impl Source {
    /// Gathers the triangles, without the surfaces that mending reports as toon outlines, unless that leaves nothing.
    pub(crate) fn new(surfaces: &[Surface], repairs: &[Repair]) -> Self {
        let outlines = repairs.iter().find(|repair| matches!(repair, Repair::Outlines { .. }));
        let named = outlines.map(Repair::surfaces).filter(|named| named.len() < surfaces.len()).unwrap_or_default();
        let kept = || (0..surfaces.len()).filter(|index| !named.contains(index)).map(|index| &surfaces[index..=index]);
        let sheets = kept()
            .filter(|surface| open_edges(surface) > 0 || signed_volume(surface) <= 0.0)
            .flatten()
            .flat_map(corners)
            .collect();
        let thickness = repairs.iter().find_map(|repair| match repair {
            Repair::Sheets { thickness, .. } => Some(*thickness),
            _ => None,
        });
        Self { triangles: kept().flatten().flat_map(corners).collect(), sheets, thickness: thickness.unwrap_or(0.0) }
    }

    /// Returns whether a point is inside the object. A wall's bricks are partly inside, and show through its deleted
    /// end.
    pub(super) fn is_buried(&self, point: DVec3) -> bool {
        winding_number(&self.triangles, point) > 0.25
    }

    /// Returns whether back faces are visible from a point, which shows that no player is meant to see it. The winding
    /// number misses some such places, since a floor with no underside takes a half from it.
    pub(super) fn faces_backs(&self, point: DVec3) -> bool {
        let ends_on_back = |direction: &DVec3| {
            let hit = |triangle: &[DVec3; 3]| {
                let [a, b, c] = triangle.map(|corner| corner - point);
                let volume = a.dot(b.cross(c));
                let weights =
                    DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge.dot(*direction) / volume));
                (weights.is_finite() && weights.min_element() >= 0.0).then(|| (weights.element_sum(), volume > 0.0))
            };
            self.triangles.iter().filter_map(hit).max_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|nearest| nearest.1)
        };
        directions().filter(ends_on_back).take(MIN_BACK_FACE_HITS).count() == MIN_BACK_FACE_HITS
    }

    /// Returns whether a point is in the edge of a thickened sheet: near enough to a face, and not in front of it.
    pub(super) fn is_in_thickness(&self, point: DVec3, tolerance: f64) -> bool {
        let (distance, height) = self.nearest(point);
        self.thickness > 0.0 && distance <= self.thickness + tolerance && height <= tolerance
    }

    /// Returns whether a point is within the thickness of two faces that lie back to back. Both are front faces, and
    /// one of them has to move for the sheet to have a volume.
    pub(super) fn is_by_two_sided_sheet(&self, point: DVec3, tolerance: f64) -> bool {
        let closest_points = self.triangles.iter().filter_map(|triangle| closest(triangle, point));
        let near: Vec<_> =
            closest_points.filter(|closest| closest.point.distance(point) <= self.thickness + tolerance).collect();
        let are_back_to_back = |a: &ClosestPoint, b: &ClosestPoint| {
            a.normal.dot(b.normal) < MAX_OPPOSED_COSINE && a.point.distance(b.point) <= COINCIDENT * tolerance
        };
        self.thickness > 0.0 && near.iter().any(|a| near.iter().any(|b| are_back_to_back(a, b)))
    }

    /// Returns a point's distance to the nearest triangle of a sheet, and its height over that triangle's plane.
    pub(crate) fn nearest(&self, point: DVec3) -> (f64, f64) {
        let closest_points = self.sheets.iter().filter_map(|triangle| closest(triangle, point));
        let measures =
            closest_points.map(|closest| (closest.point.distance(point), closest.normal.dot(point - closest.point)));
        measures.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, 0.0))
    }
}

/// The point of a triangle that is nearest to some other point, and the triangle's normal.
struct ClosestPoint {
    point: DVec3,
    normal: DVec3,
}

fn closest(&[a, b, c]: &[DVec3; 3], point: DVec3) -> Option<ClosestPoint> {
    let (normal, edges) = ((b - a).cross(c - a).try_normalize()?, [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0) {
        return Some(ClosestPoint { point: point - normal * normal.dot(point - a), normal });
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    let nearest = edges.map(on_edge).into_iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
    Some(ClosestPoint { point: nearest, normal })
}
