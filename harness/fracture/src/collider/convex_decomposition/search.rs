//! The search for an approximate convex decomposition, by splitting at the deepest concavity
//! (after Lien and Amato 2007).

use glam::DVec3;

use super::merge::merged;
use super::quickhull::ConvexHull;
use crate::brep::face::FaceId;
use crate::brep::hull::Hull;
use crate::brep::shell::{Clipper, Shell};
use crate::math::bounds::Bounds;
use crate::math::plane::Plane;
use crate::math::portable::Powers;
use crate::math::triangle::{area_vector, corners_of};
use crate::solid::Solid;

/// The area below which a face is ignored, as a share of the allowed gap squared. Nothing could lie in so small a dent.
const MIN_FACE_AREA: f64 = 1e-4;
/// The width above which a face is a wall of its concavity, as a share of the concavity's depth.
const WALL_WIDTH: f64 = 0.7;
/// A shell with at most this many points is taken to have no curved surfaces.
const FEW_POINTS: usize = 64;

impl Solid {
    /// Returns convex hulls that together approximate the solid. Each has at most 32 corners, relative to the centroid.
    ///
    /// The hull with the deepest concavity is split until no hull stands more than `gap` off the surface, or there are
    /// `most` of them. Each [part](Solid::part_count) has one at least, unless it is too thin for `f32`.
    #[doc(alias("convex_decomposition", "vhacd"))]
    pub fn hulls(&self, gap: f64, most: usize) -> Vec<Hull> {
        let hulls: Vec<ConvexHull> = self.search(gap, most).hulls.into_iter().map(|(_, hull)| hull).collect();
        let merges = self.is_piece && self.parts.len() > 1;
        (if merges { merged(hulls, gap, most) } else { hulls }).iter().map(ConvexHull::to_hull).collect()
    }

    /// Returns the planes that split each part into convex regions, and the hulls of all the regions.
    pub(crate) fn decomposed(&self, gap: f64, most: usize) -> (Vec<Vec<Plane>>, Vec<Hull>) {
        let (found, mut splits) = (self.search(gap, most), vec![Vec::new(); self.parts.len()]);
        found.splits.into_iter().for_each(|(part, plane)| splits[part].push(plane));
        (splits, found.hulls.iter().map(|(_, hull)| hull.to_hull()).collect())
    }

    fn search(&self, gap: f64, most: usize) -> Decomposition {
        let origin = self.centroid();
        let (mut clipper, mut splits) = (Clipper::default(), Vec::new());
        let solid = self.ordered_parts().iter().enumerate().filter(|(_, part)| part.moments.volume > 0.0);
        let mut regions: Vec<Region> = solid
            .filter_map(|(number, part)| Region::new(part.shell.clone(), number, part.tolerance, origin))
            .collect();
        // A piece's small fragments must not use up the hulls that its largest needs.
        let spare = if self.is_piece { regions.len().saturating_sub(1) } else { 0 };
        regions.iter_mut().for_each(|region| region.find_concavity(gap, origin));
        while regions.len() < most.saturating_add(spare) {
            let depth = |index: &usize| regions[*index].concavity.map_or(0.0, |concavity| concavity.depth);
            let Some(deepest) = (0..regions.len()).max_by(|a, b| depth(a).total_cmp(&depth(b))) else { break };
            let Some(concavity) = regions[deepest].concavity.take() else { break };
            if let Some((plane, mut halves)) = regions[deepest].split(concavity, &mut clipper, origin) {
                halves.iter_mut().for_each(|half| half.find_concavity(gap, origin));
                splits.push((regions.swap_remove(deepest).part, plane));
                regions.extend(halves);
            }
        }
        Decomposition { hulls: regions.into_iter().map(|region| (region.part, region.hull)).collect(), splits }
    }
}

/// The hulls and the splitting planes that a search has found, each with the index of its part.
struct Decomposition {
    hulls: Vec<(usize, ConvexHull)>,
    splits: Vec<(usize, Plane)>,
}

/// The face that lies deepest in its hull, measured along its normal.
#[derive(Clone, Copy)]
struct Concavity {
    depth: f64,
    point: DVec3,
    normal: DVec3,
    /// Whether the face is a wall of the concavity, rather than one facet of a curve.
    is_wall: bool,
}

struct Region {
    shell: Shell,
    part: usize,
    tolerance: f64,
    hull: ConvexHull,
    concavity: Option<Concavity>,
}

impl Region {
    fn new(shell: Shell, part: usize, tolerance: f64, origin: DVec3) -> Option<Self> {
        Some(Self {
            hull: ConvexHull::enclosing(shell.hull_points(), origin)?,
            shell,
            part,
            tolerance,
            concavity: None,
        })
    }

    fn find_concavity(&mut self, gap: f64, origin: DVec3) {
        let (mut deepest, has_no_curves) = (gap, self.shell.has_at_most(FEW_POINTS));
        // The facet that stopped the last face's ray usually stops the next one's too.
        let mut last_stop = 0;
        let mut measure = |points: &[DVec3], corners: &[u32], area: DVec3, face: FaceId| {
            if area.length_squared() <= (MIN_FACE_AREA * gap * gap).squared() {
                return;
            }
            let point = corners.iter().map(|&corner| points[corner as usize]).sum::<DVec3>() / corners.len() as f64;
            let normal = area.normalize();
            let distance_to = |facet: usize| {
                let plane = &self.hull.facets[facet].plane;
                let (below, approach) = (-plane.height(point - origin), plane.normal.dot(normal));
                if approach > 0.0 { below / approach } else { f64::INFINITY }
            };
            let mut depth = f64::INFINITY;
            for facet in [last_stop].into_iter().chain(0..self.hull.facets.len()) {
                depth = depth.min(distance_to(facet));
                if depth <= deepest {
                    last_stop = facet;
                    break;
                }
            }
            if depth > deepest {
                let width = Bounds::of(corners.iter().map(|&corner| points[corner as usize])).diagonal();
                let is_wall = has_no_curves || width > WALL_WIDTH * depth || face.source().is_none();
                (deepest, self.concavity) = (depth, Some(Concavity { depth, point, normal, is_wall }));
            }
        };
        for face in self.shell.faces() {
            measure(&self.shell.points, self.shell.corners(&face[0]), self.shell.area_vector(face), face[0].face);
        }
        for view in self.shell.intact.tiles() {
            for (face, corners) in view.triangles() {
                measure(view.positions(), &corners, area_vector(corners_of(view.positions(), &corners)), face);
            }
        }
    }

    /// Splits the region at a concavity, by whichever of two planes leaves the hulls less volume. A wall's own plane
    /// takes out a notch exactly, and a plane across the face halves a curve.
    fn split(&self, concavity: Concavity, clipper: &mut Clipper, origin: DVec3) -> Option<(Plane, Vec<Region>)> {
        let sideways = |point: DVec3| (point - concavity.point).reject_from_normalized(concavity.normal);
        let by_length = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
        let end = self.shell.hull_points().map(sideways).max_by(by_length)?;
        let length = self.shell.hull_points().map(|point| sideways(point) - end).max_by(by_length)?;
        let middle = concavity.point + (end + length / 2.0) / 2.0;

        clipper.set_tolerance(self.tolerance);
        let own = concavity.is_wall.then(|| Plane::through(concavity.point, concavity.normal));
        let halves = own.into_iter().chain([Plane::through(middle, length.try_normalize()?)]).map(|plane| {
            let islands =
                [plane, plane.flipped()].map(|side| clipper.behind(&self.shell, &side).islands(self.tolerance));
            // An island that is inside out, where a surface passes through itself, is drawn and needs a hull too.
            let regions = islands
                .into_iter()
                .flatten()
                .filter_map(|(shell, _)| Region::new(shell, self.part, self.tolerance, origin));
            (plane, regions.collect::<Vec<Region>>())
        });
        let volume = |regions: &Vec<Region>| regions.iter().map(|region| region.hull.volume()).sum::<f64>();
        halves.filter(|(_, regions)| regions.len() >= 2).min_by(|a, b| volume(&a.1).total_cmp(&volume(&b.1)))
    }
}
