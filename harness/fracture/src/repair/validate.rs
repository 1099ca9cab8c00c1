//! Refuses input that the later steps could not index or compute with.

use super::Mending;
use super::report::{MAX_TRIANGLES, MeshError};
use crate::error::LENGTHS;
use crate::math::bounds::Bounds;
use crate::solid::surface::Surface;

pub(super) fn check(surfaces: &[Surface], mending: &Mending) -> Result<(), MeshError> {
    if let Some(thickness) = [mending.thickness, mending.hollow].into_iter().flatten().find(|it| !LENGTHS.contains(it))
    {
        return Err(MeshError::Thickness { thickness });
    }
    match surfaces.iter().map(|surface| surface.triangles.len()).sum() {
        0 => return Err(MeshError::Empty),
        count if count > MAX_TRIANGLES => return Err(MeshError::TooManyTriangles { count }),
        _ => {}
    }
    for (number, surface) in surfaces.iter().enumerate() {
        check_lists(number, surface)?;
        check_corners(number, surface)?;
    }
    let corners = surfaces
        .iter()
        .flat_map(|surface| surface.triangles.as_flattened().iter().map(|&vertex| surface.positions[vertex as usize]));
    if Bounds::of(corners).diagonal() < *LENGTHS.start() {
        return Err(MeshError::NoVolume { places: Vec::new() });
    }
    Ok(())
}

fn check_lists(number: usize, surface: &Surface) -> Result<(), MeshError> {
    let positions = surface.positions.len();
    let lists = [
        ("normals", surface.normals.len()),
        ("uvs", surface.uvs.len()),
        ("second_uvs", surface.second_uvs.len()),
        ("tangents", surface.tangents.len()),
        ("colours", surface.colours.len()),
    ];
    match lists.into_iter().find(|&(_, length)| length != 0 && length != positions) {
        Some((attribute, length)) => Err(MeshError::AttributeCount { surface: number, attribute, length, positions }),
        None => Ok(()),
    }
}

/// Checks the index and the position of each corner. A vertex that no triangle uses is dropped later, so it may be
/// anywhere.
fn check_corners(number: usize, surface: &Surface) -> Result<(), MeshError> {
    for (corner, &vertex) in surface.triangles.as_flattened().iter().enumerate() {
        let Some(&position) = surface.positions.get(vertex as usize) else {
            return Err(MeshError::Index { surface: number, triangle: corner / 3, vertex });
        };
        if !position.is_finite() || position.length() > *LENGTHS.end() {
            return Err(MeshError::Position { surface: number, vertex, position });
        }
    }
    Ok(())
}
