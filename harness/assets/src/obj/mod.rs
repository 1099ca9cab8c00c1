//! Wavefront OBJ files, with their MTL libraries.

mod library;
mod maps;
mod mtl;
mod parse;
mod statements;

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use shatterbench_fracture::Surface;

use crate::attributes::linear_from_srgb;
use crate::error::AssetError;
use crate::files::Files;
use crate::model::{Model, Node};
use crate::text;
use parse::{Corner, FaceSet, Obj};

pub(crate) fn read(bytes: &[u8], stem: &str, files: &mut Files, model: &mut Model) -> Result<(), AssetError> {
    let text = text::with_line_feeds(text::decode(bytes));
    if text.trim_end_matches(text::is_blank).contains('\0') {
        let help = "name a Wavefront OBJ file in UTF-8; a compiler's object files have the same extension";
        return Err(AssetError::new(&model.file, "the file holds binary data, and OBJ is text", help));
    }
    let obj = Obj::parse(&text, &model.file, stem)?;
    if obj.has_lines {
        model.warn("points and lines were left out");
    }

    let mut library = library::Library::read(&obj.libraries.list, stem, files, model);
    let mut materials = vec![None; obj.materials.list.len()];
    let white = white_level(&obj);
    let mut nodes: Vec<_> =
        obj.nodes.list.iter().map(|name| Node { name: name.clone(), surfaces: Vec::new() }).collect();
    for faces in &obj.face_sets {
        let mut surface = surface(&obj, faces, white);
        surface.material = Some(*materials[faces.material].get_or_insert_with(|| {
            let pbr = library.pbr(&obj.materials.list[faces.material], files, model);
            model.materials.push(pbr);
            model.materials.len() - 1
        }));
        nodes[faces.node].surfaces.push(surface);
    }
    nodes.retain(|node| !node.surfaces.is_empty());
    model.nodes = nodes;
    Ok(())
}

/// Returns the value of a colour channel at full strength: 1, or 255 where a scanner has written colours as bytes.
fn white_level(obj: &Obj) -> f64 {
    let corners = obj.face_sets.iter().flat_map(|faces| &faces.corners);
    let mut colours = corners.filter_map(|&[position, ..]| entry(&obj.colours, position));
    if colours.any(|colour| colour.max_element() >= 2.0) { 255.0 } else { 1.0 }
}

/// Makes a vertex of each distinct corner, in the order of first use, and triangulates the faces.
fn surface(obj: &Obj, faces: &FaceSet, white: f64) -> Surface {
    let (mut surface, mut vertices) = (Surface::default(), HashMap::new());
    let vertex_at = |corner @ [position, uv, normal]: Corner| {
        *vertices.entry(corner).or_insert_with(|| {
            let linear = |srgb: DVec3| (srgb / white).map(linear_from_srgb).as_vec3().extend(1.0);
            surface.positions.extend(entry(&obj.positions, position));
            surface.colours.extend(entry(&obj.colours, position).map(linear));
            surface.uvs.extend(entry(&obj.uvs, uv).map(|uv| DVec2::new(uv.x, 1.0 - uv.y).as_vec2()));
            surface.normals.extend(entry(&obj.normals, normal).map(|normal| normal.as_vec3()));
            surface.positions.len() as u32 - 1
        })
    };
    let indices: Vec<u32> = faces.corners.iter().copied().map(vertex_at).collect();
    if faces.face_sizes.iter().all(|&size| size == 3) {
        surface.triangles = indices.as_chunks().0.to_vec();
        return surface;
    }
    let mut rest = indices.as_slice();
    for &size in &faces.face_sizes {
        let (corners, after) = rest.split_at(size);
        surface.add_polygon(corners);
        rest = after;
    }
    surface
}

/// Returns the entry at an index that counts from 1, or `None` for an index of 0 or an empty list.
fn entry<T: Copy>(list: &[T], index: usize) -> Option<T> {
    list.get(index.checked_sub(1)?).copied()
}
