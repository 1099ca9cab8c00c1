//! Boundary representations (B-reps) of closed surfaces, and the clipping of them by planes.
//!
//! Repair makes a `Polyhedron` of triangles. That becomes a `Shell` of polygons, which is the form that is clipped.
//! A `Part` is a connected shell with its triangles and mass properties.

pub(crate) mod hull;
pub(crate) mod part;
pub(crate) mod polyhedron;
pub(crate) mod sample;
pub(crate) mod shell;
