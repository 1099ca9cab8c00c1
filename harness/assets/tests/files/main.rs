//! Files that the tests write, read back through the public interface.

mod baking;
mod damage;
mod fbx;
mod fbx_file;
mod gltf_compression;
mod gltf_file;
mod gltf_geometry;
mod gltf_materials;
mod gltf_refusals;
mod levels;
mod mtl;
mod obj;
mod paths;
mod selection;
mod solids;
mod stl;
mod support;
mod uv_channels;
