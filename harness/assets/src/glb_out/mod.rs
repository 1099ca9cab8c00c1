//! Writes pieces as a GLB file.

mod buffer;
mod materials;
mod save;

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use serde_json::{Value, json};
use shatterbench_fracture::Surface;

use crate::attributes;
use crate::error::{AssetError, quoted};
use crate::model::Model;
use crate::pbr::PbrMaterial;
use buffer::Buffer;
use materials::{WrittenMaterial, WrittenMaterials};

/// A piece to write.
#[derive(Debug, Clone, PartialEq)]
pub struct BakedPiece {
    /// The name of the piece's node and mesh.
    pub name: String,
    /// The position of the piece's node, usually the piece's centroid.
    pub origin: DVec3,
    /// The piece's surfaces, in the source model's world space and with its material indices.
    pub surfaces: Vec<Surface>,
}

/// Writes a GLB file with a node for each piece, in the source's units and coordinates, with its materials and their
/// images embedded. Surfaces with no material get `inside`, whose textures are images of `source`.
///
/// The same arguments give the same bytes. The file appears whole or not at all.
///
/// # Errors
///
/// Fails if the file cannot be written, an image cannot be converted to PNG, or a surface is malformed.
pub fn write_glb(
    path: impl AsRef<Path>,
    source: &Model,
    pieces: &[BakedPiece],
    inside: &PbrMaterial,
) -> Result<(), AssetError> {
    let path = path.as_ref();
    let (mut buffer, mut materials) = (Buffer::default(), WrittenMaterials::default());
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for piece in pieces {
        let malformed = |cause: &str| {
            let place = format!("{}: {}", path.display(), quoted(&piece.name));
            AssetError::new(place, cause, "pass the surfaces of a solid that was made from the source model")
        };
        let origin = piece.origin.as_vec3();
        if !origin.is_finite() {
            return Err(malformed("its origin is not finite"));
        }
        let mut primitives = Vec::new();
        for surface in piece.surfaces.iter().filter(|surface| !surface.triangles.is_empty()) {
            check(surface).map_err(malformed)?;
            let material = materials.add(surface.material, source, inside);
            let material = material.ok_or_else(|| malformed("a surface has a material that the source has not"))?;
            primitives.push(primitive(surface.clone(), origin.as_dvec3(), material, &mut buffer));
        }
        let mut node = json!({ "name": piece.name, "translation": origin.to_array() });
        if !primitives.is_empty() {
            node["mesh"] = meshes.len().into();
            meshes.push(json!({ "name": piece.name, "primitives": primitives }));
        }
        nodes.push(node);
    }
    if meshes.is_empty() {
        return Err(AssetError::new(path.display(), "there are no triangles to write", "pass at least one piece"));
    }

    let images = materials.embed_images(source, &mut buffer)?;
    let mut root = json!({
        "asset": { "version": "2.0", "generator": concat!("shatterbench ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let sections = [
        ("extensionsUsed", materials.extensions_used()),
        ("nodes", nodes),
        ("meshes", meshes),
        ("accessors", buffer.accessors),
        ("bufferViews", buffer.views),
        ("materials", materials.materials),
        ("textures", materials.textures),
        ("samplers", materials.samplers),
        ("images", images),
    ];
    // glTF allows no empty list.
    for (name, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        root[name] = entries.into();
    }
    save::glb(path, &root, &buffer.bytes)
}

fn check(surface: &Surface) -> Result<(), &'static str> {
    let Surface { positions, normals, uvs, second_uvs, tangents, colours, triangles, .. } = surface;
    let lengths = [normals.len(), uvs.len(), second_uvs.len(), tangents.len(), colours.len()];
    if lengths.iter().any(|&length| length != 0 && length != positions.len()) {
        Err("a surface's attributes differ in length")
    } else if triangles.as_flattened().iter().any(|&corner| corner as usize >= positions.len()) {
        Err("a triangle uses a vertex that its surface has not")
    } else if positions.iter().any(|position| !position.as_vec3().is_finite()) {
        Err("a position is not finite")
    } else {
        Ok(())
    }
}

fn primitive(mut surface: Surface, origin: DVec3, material: WrittenMaterial, buffer: &mut Buffer) -> Value {
    // Normals that were interpolated along a cut are shorter than 1.
    attributes::mend(&mut surface);
    let positions: Vec<_> = surface.positions.iter().map(|&position| (position - origin).as_vec3()).collect();
    let accessor = buffer.add_attribute(&positions);
    buffer.accessors[accessor]["min"] = json!(positions.iter().copied().fold(Vec3::INFINITY, Vec3::min).to_array());
    buffer.accessors[accessor]["max"] = json!(positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max).to_array());

    let mut attributes = json!({ "POSITION": accessor });
    if !surface.normals.is_empty() {
        attributes["NORMAL"] = buffer.add_attribute(&surface.normals).into();
    }
    for (name, values) in [("TANGENT", &surface.tangents), ("COLOR_0", &surface.colours)] {
        if !values.is_empty() {
            attributes[name] = buffer.add_attribute(values).into();
        }
    }
    // glTF wants every set that the material uses, and no gap in their numbers.
    let given = if surface.second_uvs.is_empty() { usize::from(!surface.uvs.is_empty()) } else { 2 };
    for (set, mut uvs) in [surface.uvs, surface.second_uvs].into_iter().enumerate().take(given.max(material.uv_sets)) {
        uvs.resize(positions.len(), Vec2::ZERO);
        attributes[format!("TEXCOORD_{set}")] = buffer.add_attribute(&uvs).into();
    }
    let indices = buffer.add_indices(surface.triangles.as_flattened());
    json!({ "attributes": attributes, "indices": indices, "material": material.index })
}
