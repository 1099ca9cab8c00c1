//! Indexed triangles with vertex attributes, the form in which meshes enter and leave the crate.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::polygon::Triangulator;

/// Triangles of one material: what goes into a [`Solid`](crate::Solid), and what comes out of one.
///
/// Each list of attributes is empty, or as long as `positions`.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias("submesh", "primitive"))]
pub struct Surface {
    /// The caller's number for the surface's material. `None` on the faces that a cut has made.
    pub material: Option<usize>,
    /// Each vertex's position.
    pub positions: Vec<DVec3>,
    /// Unit normals. A surface without them is shaded flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with (0, 0) at the top left of an image, as in glTF.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<Vec2>,
    /// Unit tangents, with the bitangent's sign in `w`.
    pub tangents: Vec<Vec4>,
    /// Vertex colours, in linear RGBA.
    pub colours: Vec<Vec4>,
    /// The triangles, as indices of `positions`, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Returns a surface of material 0 with no attributes.
    pub fn new(positions: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { material: Some(0), positions, triangles, ..Self::default() }
    }

    /// Adds a face of n corners, convex or not, as n - 2 triangles that use every edge of it.
    ///
    /// # Panics
    ///
    /// Panics if a corner is not an index of `positions`.
    pub fn add_polygon(&mut self, corners: &[u32]) {
        let extent = crate::math::bounds::Bounds::of(corners.iter().map(|&corner| self.positions[corner as usize]));
        // Collinear corners are off their line by the rounding of the file's digits.
        let flat = 1e-6 * extent.diagonal();
        Triangulator::default().fill(&self.positions, &[corners], flat, &mut self.triangles);
    }
}
