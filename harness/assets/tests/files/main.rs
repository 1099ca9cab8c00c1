//! Files that the tests write, read back through the public interface.

mod baking;
mod damage;
mod gltf_file;
mod gltf_geometry;
mod gltf_looks;
mod gltf_refusals;
mod mtl;
mod obj;
mod paths;
mod solids;
mod stl;
mod support;
