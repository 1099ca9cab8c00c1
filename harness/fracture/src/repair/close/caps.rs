//! Hole filling: the faces that would close a shell's rims.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::rims::Rim;
use crate::math::triangle::{area, area_vector, sides};
use crate::polygon::{Triangulator, least_area, nest, strip};
use crate::repair::stitch::attributes;
use crate::repair::stitch::mesh::{Face, Mesh, NONE, next};

/// The distance within which two rims lie in one plane, as a share of the larger rim's length.
const COPLANAR_SHARE: f64 = 0.003;
/// A rim counts as flat if its cap's area is at most this many times the cap's projected area.
const MAX_FLAT_AREA_RATIO: f64 = 1.1;
/// The number of a shell's largest rims that are tried as outlines of other rims, or for bands.
const MAX_OUTER_RIMS: usize = 16;
/// The cosine below which a cap lies flat on a face.
const FLUSH_COSINE: f64 = -0.9999;

/// The faces that close one rim, or several together.
#[derive(Clone)]
pub(super) struct Cap {
    /// The half-edges of the cap's rims, each with the index in this list of the next one round its rim.
    half_edges: Vec<(u32, u32)>,
    /// The start of each half-edge, and then a moved copy of each if the cap has a skirt.
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    opening: DVec3,
    /// The centre and the projected area of each of the cap's rims.
    rims: Vec<(DVec3, f64)>,
}

/// Returns caps for all the rims. A rim inside another in one plane is a hole in that one's cap, as round a window. The
/// two rims of a hoop or a doorway are joined by a band, if `has_bands` allows and that takes less area than two lids.
pub(super) fn of(mesh: &Mesh, rims: &[Rim], has_bands: bool) -> Vec<Cap> {
    let mut rims: Vec<&Rim> = rims.iter().collect();
    rims.sort_by(|a, b| a.opening.length().total_cmp(&b.opening.length()));
    let (mut caps, mut lone) = (Vec::new(), Vec::new());
    while let Some(rim) = rims.pop() {
        let holes = if caps.len() + lone.len() < MAX_OUTER_RIMS { take_holes(rim, &mut rims) } else { Vec::new() };
        match holes[..] {
            [] => lone.push((rim, Cap::lid(mesh, rim))),
            _ => caps.push(Cap::flat(mesh, &[&[rim], &holes[..]].concat())),
        }
    }
    let rest = lone.split_off(if has_bands { MAX_OUTER_RIMS.min(lone.len()) } else { 0 });
    while let Some((rim, lid)) = lone.pop() {
        let band_to = |(index, (other, other_lid)): (usize, &(&Rim, Cap))| {
            let band = (rim.opening.dot(other.opening) < 0.0 && !rim.meets(other)).then(|| Cap::band(rim, other))?;
            Some((lid.area() + other_lid.area() - band.area(), index, band))
        };
        match lone.iter().enumerate().filter_map(band_to).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((saving, index, band)) if saving > 0.0 => {
                lone.remove(index);
                caps.push(band);
            }
            _ => caps.push(lid),
        }
    }
    caps.into_iter().chain(rest.into_iter().map(|(_, lid)| lid)).collect()
}

fn take_holes<'a>(outline: &Rim, others: &mut Vec<&'a Rim>) -> Vec<&'a Rim> {
    let normal = outline.opening.normalize_or_zero();
    let is_level = |point: &DVec3| (point - outline.points[0]).dot(normal).abs() <= COPLANAR_SHARE * outline.length;
    if !outline.points.iter().all(is_level) {
        return Vec::new();
    }
    let is_hole = |rim: &mut &Rim| {
        rim.opening.dot(normal) < 0.0 && rim.points.iter().all(is_level) && !rim.meets(outline) && {
            let both = Cap::empty(&[outline, rim]);
            let rings = both.rings();
            nest(&both.points, &[&rings[0], &rings[1]])[1] == 0
        }
    };
    others.extract_if(.., is_hole).collect()
}

impl Cap {
    fn empty(rims: &[&Rim]) -> Self {
        let mut half_edges = Vec::new();
        for rim in rims {
            let first = half_edges.len() as u32;
            let nexts = (first + 1..first + rim.points.len() as u32).chain([first]);
            half_edges.extend(rim.half_edges.iter().copied().zip(nexts));
        }
        let points = rims.iter().flat_map(|rim| rim.points.iter().copied()).collect();
        let opening = rims.iter().map(|rim| rim.opening).sum();
        let rims = rims.iter().map(|rim| (rim.bounds().centre(), rim.opening.length())).collect();
        Self { half_edges, points, triangles: Vec::new(), opening, rims }
    }

    /// Returns the cap's outlines, which run the opposite way to its rims.
    fn rings(&self) -> Vec<Vec<u32>> {
        let lasts = (0..).zip(&self.half_edges).filter(|(index, (_, next))| next <= index);
        lasts.map(|(last, &(_, first))| (first..=last).rev().collect()).collect()
    }

    fn flat(mesh: &Mesh, rims: &[&Rim]) -> Self {
        let mut cap = Self::empty(rims);
        let rings = cap.rings();
        let rings: Vec<&[u32]> = rings.iter().map(Vec::as_slice).collect();
        Triangulator::default().fill(&cap.points, &rings, mesh.rounding, &mut cap.triangles);
        cap
    }

    pub(super) fn band(a: &Rim, b: &Rim) -> Self {
        let empty = Self::empty(&[a, b]);
        Self { triangles: strip(&empty.points, a.points.len()), ..empty }
    }

    /// Returns the cap of a single rim. A rim that is far from flat, as along a wall's foot and up its ends, cannot be
    /// triangulated in projection, and gets the fill of least area.
    pub(super) fn lid(mesh: &Mesh, rim: &Rim) -> Self {
        let mut cap = Self::flat(mesh, &[rim]);
        if cap.area() > MAX_FLAT_AREA_RATIO * rim.opening.length() {
            let normals: Vec<DVec3> = rim.half_edges.iter().map(|half_edge| mesh.normal(half_edge / 3)).collect();
            cap.triangles = least_area(&rim.points, &normals);
        }
        cap
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.points[index as usize]))
    }

    pub(super) fn triangles(&self) -> Vec<[DVec3; 3]> {
        self.corners().collect()
    }

    pub(super) fn rims(&self) -> impl Iterator<Item = (DVec3, f64)> {
        self.rims.iter().copied()
    }

    /// Returns how far a point is behind the cap.
    pub(super) fn depth_of(&self, point: DVec3) -> f64 {
        (self.rims[0].0 - point).dot(self.opening.normalize_or_zero())
    }

    /// Returns the distance between the cap's highest and lowest points, along its normal.
    pub(super) fn unevenness(&self) -> f64 {
        let depths = || self.points.iter().map(|&point| self.depth_of(point));
        depths().fold(f64::MIN, f64::max) - depths().fold(f64::MAX, f64::min)
    }

    pub(super) fn area(&self) -> f64 {
        area(self.corners())
    }

    /// Returns whether the cap is flat and lies on a face of its own shell, as on a flange or a brim.
    pub(super) fn is_on_flange(&self, mesh: &Mesh) -> bool {
        let normal = self.opening.normalize_or_zero();
        let is_flush = |&(half_edge, _): &(u32, u32)| mesh.normal(half_edge / 3).dot(normal) < FLUSH_COSINE;
        self.area() <= MAX_FLAT_AREA_RATIO * self.opening.length() && self.half_edges.iter().any(is_flush)
    }

    /// Returns the cap moved along its normal, with a skirt: a wall that joins it to its rims.
    pub(super) fn with_skirt(&self, distance: f64) -> Self {
        let (shift, count) = (self.opening.normalize_or_zero() * distance, self.points.len() as u32);
        let mut cap = self.clone();
        cap.points.extend(self.points.iter().map(|point| point + shift));
        cap.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += count);
        for (from, &(_, to)) in (0..).zip(&self.half_edges) {
            cap.triangles.extend([[to, from, from + count], [to, from + count, to + count]]);
        }
        cap
    }

    pub(super) fn has_skirt(&self) -> bool {
        !self.moved_points().is_empty()
    }

    /// Returns the points at the far end of the cap's skirt, or none if it has no skirt.
    pub(super) fn moved_points(&self) -> &[DVec3] {
        &self.points[self.half_edges.len()..]
    }

    /// Adds the cap to the mesh. Its faces go in the surface of its longest rim edge, and take their attributes from
    /// the faces along the rim.
    pub(super) fn close(&self, mesh: &mut Mesh) {
        let count = self.half_edges.len();
        let length = |half_edge: &u32| mesh.length(*half_edge);
        let longest = self.half_edges.iter().map(|entry| entry.0).max_by(|a, b| length(a).total_cmp(&length(b)));
        let (surface, mut model) =
            longest.map_or((0, 0), |longest| (mesh.face(longest / 3).surface, mesh.vertex(longest)));
        let (mut models, mut points) = (vec![NONE; count], Vec::new());
        for (index, &(half_edge, after)) in self.half_edges.iter().enumerate() {
            points.push(mesh.start(half_edge));
            // Where the rim runs along another surface, the last vertex of the cap's own surface gives the attributes.
            if mesh.face(half_edge / 3).surface == surface {
                (models[index], model) = (mesh.vertex(half_edge), mesh.vertex(next(half_edge)));
            }
            if models[after as usize] == NONE {
                models[after as usize] = model;
            }
        }
        points.extend(self.points[count..].iter().map(|&point| mesh.add_point(point)));

        let mut waiting: HashMap<[u32; 2], u32, FixedState> =
            (0..).zip(&self.half_edges).map(|(from, &(half_edge, to))| ([from, to], half_edge)).collect();
        for (&triangle, corners) in self.triangles.iter().zip(self.corners()) {
            let from = &mut mesh.surfaces[surface as usize];
            let vertices = triangle
                .map(|index| attributes::add_facing(from, models[index as usize % count], area_vector(corners)));
            let face = Face::new(triangle.map(|index| points[index as usize]), surface, vertices);
            let first = 3 * mesh.faces.len() as u32;
            mesh.faces.push(Face { is_added: true, ..face });
            for (half_edge, [from, to]) in (first..).zip(sides(triangle)) {
                match waiting.remove(&[to, from]) {
                    Some(twin) => mesh.link(half_edge, twin),
                    None => _ = waiting.insert([from, to], half_edge),
                }
            }
        }
    }
}
