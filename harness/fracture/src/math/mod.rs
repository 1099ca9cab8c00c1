//! Primitives that know nothing of meshes: boxes, planes, triangles, mass properties and disjoint sets.

pub(crate) mod barycentric;
pub(crate) mod bounds;
pub(crate) mod mass;
pub(crate) mod plane;
pub(crate) mod portable;
pub(crate) mod triangle;
pub(crate) mod union_find;
