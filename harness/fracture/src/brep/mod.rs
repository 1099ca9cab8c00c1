//! Boundary representations (B-reps) of closed surfaces, and the clipping of them by planes.
//!
//! Repair makes a `Polyhedron` of triangles. That becomes a `Shell` of polygons, which is the form that is clipped.
//! A `Part` is a connected shell with its triangles and mass properties. The shell of a dense part holds
//! its uncut triangles as `Intact` subsets of a shared `Tiling`.

pub(crate) mod face;
pub(crate) mod hull;
pub(crate) mod intact;
pub(crate) mod part;
pub(crate) mod polyhedron;
pub(crate) mod sample;
pub(crate) mod shell;
pub(crate) mod tiling;
