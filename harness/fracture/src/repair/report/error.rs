//! The errors of mesh repair.

use glam::DVec3;

use super::places::Near;

/// The most triangles in a mesh. That is far beyond what a game breaks at run time, and is still mended in seconds.
pub(crate) const MAX_TRIANGLES: usize = 2_000_000;

/// Why surfaces do not make a solid. Surfaces, triangles and vertices are numbered from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is no triangle.
    #[error("the mesh has no triangles")]
    Empty,
    /// There are more than two million triangles.
    #[error("the mesh has {count} triangles, and the limit is {MAX_TRIANGLES}")]
    #[non_exhaustive]
    TooManyTriangles {
        /// The number of triangles.
        count: usize,
    },
    /// A triangle names a vertex that its surface lacks.
    #[error("triangle {triangle} of surface {surface} uses vertex {vertex}, which does not exist")]
    #[non_exhaustive]
    Index {
        /// The index of the surface.
        surface: usize,
        /// The index of the triangle in that surface.
        triangle: usize,
        /// The index that is out of range.
        vertex: u32,
    },
    /// A list of attributes is neither empty nor as long as the list of positions.
    #[error("surface {surface} has {length} {attribute} for {positions} positions")]
    #[non_exhaustive]
    AttributeCount {
        /// The index of the surface.
        surface: usize,
        /// The list's name in [`Surface`](crate::Surface).
        attribute: &'static str,
        /// The list's length.
        length: usize,
        /// The number of positions.
        positions: usize,
    },
    /// A corner of a triangle is too far away, or not a number.
    #[error(
        "vertex {vertex} of surface {surface} is at ({:?}, {:?}, {:?}), which is not within 1e9 of the origin",
        position.x, position.y, position.z
    )]
    #[non_exhaustive]
    Position {
        /// The index of the surface.
        surface: usize,
        /// The index of the vertex in that surface.
        vertex: u32,
        /// The vertex's position.
        position: DVec3,
    },
    /// The thickness is out of range, or lost in the rounding of the sheet's coordinates.
    #[error("a thickness of {thickness:?} is not between 1e-9 and 1e9, or is under a millionth of the sheet's size")]
    #[non_exhaustive]
    Thickness {
        /// The thickness that was asked for.
        thickness: f64,
    },
    /// The triangles have no area.
    #[error("the mesh has no area, and encloses no volume{}", Near(places))]
    #[non_exhaustive]
    NoVolume {
        /// The positions of the mesh's shells, if it has any.
        places: Vec<DVec3>,
    },
}

impl MeshError {
    /// Returns advice on how to correct the error, as a clause in lower case.
    pub fn help(&self) -> &str {
        match self {
            Self::Empty => "export the faces of the model, not only its points or lines",
            Self::TooManyTriangles { .. } => "decimate it, or use a lower level of detail",
            Self::Index { .. } | Self::AttributeCount { .. } => "the mesh is damaged: export it again",
            Self::Position { .. } => "delete that vertex, or check the model's scale and transforms",
            Self::Thickness { .. } => "give a positive thickness, in the units of the mesh",
            Self::NoVolume { .. } => "check that the model is not scaled to nothing",
        }
    }
}
