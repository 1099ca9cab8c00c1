//! Spatial indices, and the queries on sets of triangles that use them.

pub(crate) mod bvh;
pub(crate) mod kd_tree;
pub(crate) mod mesh_query;
pub(crate) mod sampling;
pub(crate) mod scanline;
