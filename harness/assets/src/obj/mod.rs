//! Wavefront OBJ files, with their MTL libraries.

mod library;
mod maps;
mod statements;
mod strict;

use glam::{DVec2, DVec3};
use shatterbench_fracture::Surface;

use crate::attributes::linear_from_srgb;
use crate::error::{AssetError, EXPORT_AGAIN};
use crate::files::Files;
use crate::model::{Model, Node};
use crate::text;
use strict::StrictObj;

pub(crate) fn read(bytes: &[u8], stem: &str, files: &mut Files, model: &mut Model) -> Result<(), AssetError> {
    let text = text::with_line_feeds(text::decode(bytes));
    if text.trim_end_matches(text::is_blank).contains('\0') {
        let help = "name a Wavefront OBJ file in UTF-8; a compiler's object files have the same extension";
        return Err(AssetError::new(&model.file, "the file holds binary data, and OBJ is text", help));
    }
    let obj = StrictObj::new(&text, &model.file, stem)?;
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (groups, _) = tobj::load_obj_buf(&mut obj.text.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| AssetError::new(&model.file, error, EXPORT_AGAIN))?;
    if obj.has_lines {
        model.warn("points and lines were left out");
    }

    let mut library = library::Library::read(&obj.libraries.list, stem, files, model);
    let mut materials = vec![None; obj.materials.list.len()];
    // Some scanners write colours as bytes.
    let is_byte = |&channel: &f64| channel >= 2.0;
    let white = if groups.iter().any(|group| group.mesh.vertex_color.iter().any(is_byte)) { 255.0 } else { 1.0 };
    let mut nodes: Vec<_> = obj.nodes.list.into_iter().map(|name| Node { name, surfaces: Vec::new() }).collect();
    for (batch, group) in obj.batches.iter().zip(groups) {
        let mut surface = surface(&group.mesh, white);
        surface.material = Some(*materials[batch.material].get_or_insert_with(|| {
            let pbr = library.pbr(&obj.materials.list[batch.material], files, model);
            model.materials.push(pbr);
            model.materials.len() - 1
        }));
        nodes[batch.node].surfaces.push(surface);
    }
    nodes.retain(|node| !node.surfaces.is_empty());
    model.nodes = nodes;
    Ok(())
}

fn surface(mesh: &tobj::Mesh, white: f64) -> Surface {
    let mut surface = Surface::new(mesh.positions.chunks_exact(3).map(DVec3::from_slice).collect(), Vec::new());
    surface.normals = mesh.normals.chunks_exact(3).map(|normal| DVec3::from_slice(normal).as_vec3()).collect();
    surface.uvs = mesh.texcoords.chunks_exact(2).map(|uv| DVec2::new(uv[0], 1.0 - uv[1]).as_vec2()).collect();
    let colour = |srgb: &[f64]| (DVec3::from_slice(srgb) / white).map(linear_from_srgb).as_vec3().extend(1.0);
    surface.colours = mesh.vertex_color.chunks_exact(3).map(colour).collect();
    // tobj lists no sizes when all faces are triangles.
    if mesh.face_arities.is_empty() {
        surface.triangles = mesh.indices.as_chunks().0.to_vec();
    }
    let mut rest = mesh.indices.as_slice();
    for &size in &mesh.face_arities {
        let (corners, after) = rest.split_at(size as usize);
        surface.add_polygon(corners);
        rest = after;
    }
    surface
}
