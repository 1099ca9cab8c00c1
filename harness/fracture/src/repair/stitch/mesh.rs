//! The mesh while it is mended. Half-edge `3 f + i` runs from corner `i` of face `f` to its next corner.

use glam::DVec3;

use super::attributes;
use crate::math::bounds::Bounds;
use crate::math::triangle::area_vector;
use crate::solid::surface::Surface;

/// The twin of an open half-edge, or any other index that is not there.
pub(crate) const NONE: u32 = u32::MAX;
/// The cosine below which two faces are folded flat on each other.
const FOLDED_COSINE: f64 = -0.99;

#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub points: [u32; 3],
    pub surface: u32,
    /// The vertices of `surface` that hold the face's attributes. Their positions are out of date.
    pub vertices: [u32; 3],
    /// The half-edge across each side, once they are paired.
    pub twins: [u32; 3],
    /// The surface and vertices of a reversed duplicate that was dropped from the face's back, corner for corner.
    pub back: Option<(u32, [u32; 3])>,
    /// Whether the file draws the face from both sides, even if the attributes of its back were not kept.
    pub is_two_sided: bool,
    /// Whether the face's winding is the reverse of the input's.
    pub is_flipped: bool,
    pub is_added: bool,
    pub is_dropped: bool,
    /// Whether the face is a wall of a room, which is a sheet even if it is closed.
    pub is_wall: bool,
}

impl Face {
    pub(crate) fn new(points: [u32; 3], surface: u32, vertices: [u32; 3]) -> Self {
        Self {
            points,
            surface,
            vertices,
            twins: [NONE; 3],
            back: None,
            is_two_sided: false,
            is_flipped: false,
            is_added: false,
            is_dropped: false,
            is_wall: false,
        }
    }
}

/// A half-edge mesh of welded points, with the input surfaces that hold its attributes.
pub(crate) struct Mesh {
    pub surfaces: Vec<Surface>,
    pub points: Vec<DVec3>,
    pub faces: Vec<Face>,
    /// The distance by which the file's limited precision may have moved a point.
    pub rounding: f64,
    /// The widest gap that is a seam rather than a hole.
    pub seam: f64,
}

pub(crate) fn next(half_edge: u32) -> u32 {
    half_edge - half_edge % 3 + (half_edge + 1) % 3
}

pub(crate) fn half_edges(faces: &[u32]) -> impl Iterator<Item = u32> {
    faces.iter().flat_map(|face| 3 * face..3 * face + 3)
}

impl Mesh {
    pub(crate) fn face(&self, face: u32) -> &Face {
        &self.faces[face as usize]
    }

    pub(crate) fn face_numbers(&self) -> std::ops::Range<u32> {
        0..self.faces.len() as u32
    }

    pub(crate) fn at(&self, point: u32) -> DVec3 {
        self.points[point as usize]
    }

    pub(crate) fn add_point(&mut self, position: DVec3) -> u32 {
        self.points.push(position);
        self.points.len() as u32 - 1
    }

    pub(crate) fn corners(&self, face: u32) -> [DVec3; 3] {
        self.face(face).points.map(|point| self.at(point))
    }

    pub(crate) fn centre(&self, face: u32) -> DVec3 {
        self.corners(face).iter().sum::<DVec3>() / 3.0
    }

    pub(crate) fn normal(&self, face: u32) -> DVec3 {
        area_vector(self.corners(face)).normalize_or_zero()
    }

    pub(crate) fn are_folded(&self, face: u32, neighbour: u32) -> bool {
        self.normal(face).dot(self.normal(neighbour)) < FOLDED_COSINE
    }

    pub(crate) fn area(&self, face: u32) -> f64 {
        area_vector(self.corners(face)).length() / 2.0
    }

    /// Returns the signed volume of the tetrahedron between a face and `apex`.
    pub(crate) fn signed_volume(&self, face: u32, apex: DVec3) -> f64 {
        let corners = self.corners(face);
        area_vector(corners).dot(corners[0] - apex) / 6.0
    }

    pub(crate) fn bounds(&self, faces: &[u32]) -> Bounds {
        Bounds::of(faces.iter().flat_map(|&face| self.corners(face)))
    }

    pub(crate) fn start(&self, half_edge: u32) -> u32 {
        self.face(half_edge / 3).points[half_edge as usize % 3]
    }

    pub(crate) fn ends(&self, half_edge: u32) -> [u32; 2] {
        [self.start(half_edge), self.start(next(half_edge))]
    }

    pub(crate) fn segment(&self, half_edge: u32) -> [DVec3; 2] {
        self.ends(half_edge).map(|point| self.at(point))
    }

    pub(crate) fn length(&self, half_edge: u32) -> f64 {
        let [from, to] = self.segment(half_edge);
        from.distance(to)
    }

    /// Returns the surface's vertex where a half-edge starts.
    pub(crate) fn vertex(&self, half_edge: u32) -> u32 {
        self.face(half_edge / 3).vertices[half_edge as usize % 3]
    }

    pub(crate) fn twin(&self, half_edge: u32) -> u32 {
        self.face(half_edge / 3).twins[half_edge as usize % 3]
    }

    /// Makes two half-edges twins. With [`NONE`] for one, it opens the other.
    pub(crate) fn link(&mut self, a: u32, b: u32) {
        for (half_edge, twin) in [(a, b), (b, a)] {
            if half_edge != NONE {
                self.faces[half_edge as usize / 3].twins[half_edge as usize % 3] = twin;
            }
        }
    }

    /// Reverses a face. If the file has a back for it, the two swap their attributes, and neither counts as flipped.
    pub(crate) fn flip(&mut self, face: u32) {
        let flipped = &mut self.faces[face as usize];
        flipped.points.swap(1, 2);
        flipped.vertices.swap(1, 2);
        match flipped.back {
            Some((surface, [a, b, c])) => {
                flipped.back = Some((flipped.surface, flipped.vertices));
                (flipped.surface, flipped.vertices) = (surface, [a, c, b]);
            }
            None => flipped.is_flipped ^= true,
        }
        let twins = flipped.twins;
        for (side, twin) in (0..3).zip(twins.into_iter().rev()) {
            self.link(3 * face + side, twin);
        }
    }

    /// Splits a face at a point on one of its sides. The half-edge keeps the segment up to that point, and the
    /// half-edge of the remainder is returned. The remainder and the side after it belong to a new face.
    pub(crate) fn split(&mut self, half_edge: u32, point: u32) -> u32 {
        let ([from, to], face) = (self.segment(half_edge), half_edge as usize / 3);
        let share = ((self.at(point) - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        let ends = [self.vertex(half_edge), self.vertex(next(half_edge))];
        let surface = &mut self.surfaces[self.faces[face].surface as usize];
        let vertex = attributes::add_between(surface, ends, if share.is_nan() { 0.0 } else { share as f32 });

        let (start, end) = (half_edge as usize % 3, next(half_edge) as usize % 3);
        self.faces[face].back = None;
        let mut second = Face { twins: [NONE; 3], ..self.faces[face] };
        (second.points[start], second.vertices[start]) = (point, vertex);
        (self.faces[face].points[end], self.faces[face].vertices[end]) = (point, vertex);
        let remainder = 3 * self.faces.len() as u32 + half_edge % 3;
        self.faces.push(second);
        self.link(next(remainder), self.twin(next(half_edge)));
        self.link(next(half_edge), next(next(remainder)));
        remainder
    }
}
