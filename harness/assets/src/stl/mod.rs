//! STL files. Their facet normals are not read: the order of the corners says the same.

mod ascii;

use std::io::Cursor;

use glam::{DVec3, Vec3};
use shatterbench_fracture::Surface;

use crate::error::AssetError;
use crate::limits::check_triangles;
use crate::model::{Model, Node};
use crate::pbr::PbrMaterial;
use crate::text;

/// The size of a binary file's header: 80 bytes of free text, then the number of triangles.
const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub(crate) fn read(bytes: Vec<u8>, stem: &str, model: &mut Model) -> Result<(), AssetError> {
    model.materials.push(PbrMaterial::default_grey("default"));
    model.nodes = if is_text(&bytes) {
        ascii::read(&text::with_line_feeds(text::decode(&bytes)), stem, &model.file)?
    } else {
        vec![node(stem, read_binary(bytes, model)?)]
    };
    Ok(())
}

/// Returns whether an STL file is text. A binary header may start with `solid` too, but its triangle count has a zero
/// byte, which text lacks.
fn is_text(bytes: &[u8]) -> bool {
    const SAMPLE_BYTES: usize = 512;
    if announced_triangles(bytes).is_some_and(|count| binary_length(count) == bytes.len()) {
        return false;
    }
    let sample = text::decode(&bytes[..bytes.len().min(SAMPLE_BYTES)]);
    !sample.contains('\0') || sample.contains("facet normal")
}

fn announced_triangles(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(..HEADER_BYTES)?.last_chunk()?) as usize)
}

fn binary_length(triangles: usize) -> usize {
    triangles.saturating_mul(TRIANGLE_BYTES).saturating_add(HEADER_BYTES)
}

fn read_binary(mut bytes: Vec<u8>, model: &mut Model) -> Result<Vec<DVec3>, AssetError> {
    let file = model.file.clone();
    let help = "export it again, as binary or as text in UTF-8";
    let damaged = |cause: String| AssetError::new(&file, cause, help);
    let count = announced_triangles(&bytes).ok_or_else(|| damaged("the file is cut short in its header".into()))?;
    let held = (bytes.len() - HEADER_BYTES) / TRIANGLE_BYTES;
    if held < count {
        return Err(damaged(format!("the file is cut short: it announces {count} triangles and holds {held}")));
    }
    check_triangles(count, &file)?;
    if held > count {
        let extra = bytes.len() - binary_length(count);
        model.warn(format!("{extra} bytes after the {count} triangles that the header announces were not read"));
    }
    // stl_io would take a header that starts with `solid` for text.
    bytes[0] = 0;
    let mut bytes = Cursor::new(bytes);
    let mut corners = Vec::with_capacity(3 * count);
    for triangle in stl_io::create_stl_reader(&mut bytes).map_err(|error| damaged(error.to_string()))? {
        let triangle = triangle.map_err(|error| damaged(error.to_string()))?;
        corners.extend(triangle.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3()));
    }
    Ok(corners)
}

/// Returns a node with a triangle for every three `corners`.
fn node(name: &str, corners: Vec<DVec3>) -> Node {
    let triangles: Vec<_> = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let surfaces = if triangles.is_empty() { Vec::new() } else { vec![Surface::new(corners, triangles)] };
    Node { name: name.into(), surfaces }
}
