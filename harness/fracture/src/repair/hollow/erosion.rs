//! The erosion of a union of parts: a level set of its signed distance field.

use glam::DVec3;

use super::distance_field::{NarrowBand, signed_distances};
use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::triangle::area;
use crate::repair::isosurface::{Field, decimated};

/// The preferred number of voxels (the cubic cells of the distance field's grid) across a wall. Where that makes too
/// many voxels, one across is enough to keep the cavity inside the solid.
const CELLS_A_WALL: f64 = 1.5;
/// The fewest voxels along the longest side of the solid's box, however thick the wall.
const LEAST_CELLS: f64 = 32.0;
/// The number of voxels on the solid's surface that is enough. If there would be more, larger voxels are used, but none
/// wider than the wall is thick.
const AMPLE_SURFACE_CELLS: f64 = 90_000.0;
/// The most voxels on the solid's surface. Eroding that many takes under a second.
const MOST_SURFACE_CELLS: f64 = 150_000.0;
/// The most nodes in the grid, which take a few hundred megabytes.
const MOST_NODES: f64 = 3e7;
/// The mean distance by which the cavity's faces may stray from the level set, in wall thicknesses.
const MEAN_ERROR: f64 = 0.08;
/// The range within which every sample of the cavity's faces must stay, in wall thicknesses from the level set.
const ERRORS: std::ops::RangeInclusive<f64> = -0.25..=0.6;

/// Returns the surface of all that lies deeper than `wall`, which may be empty. Returns `None` if the wall is too thin
/// for a grid.
pub(super) fn cavity(parts: &[Polyhedron], wall: f64, gap: f64) -> Option<Polyhedron> {
    let triangles: Vec<[DVec3; 3]> = parts.iter().flat_map(Polyhedron::corners).collect();
    let bounds = Bounds::of(triangles.as_flattened().iter().copied());
    if 2.0 * wall >= bounds.size().min_element() {
        return Some(Polyhedron::default());
    }
    let area = area(triangles.iter().copied());
    let wanted = (wall / CELLS_A_WALL).min(bounds.size().max_element() / LEAST_CELLS);
    let fits = |step: &f64| Field::size_for(&bounds, DVec3::splat(*step)).element_product() <= MOST_NODES;
    let preferred = wanted.max((area / AMPLE_SURFACE_CELLS).sqrt()).min(wall);
    let step = [preferred, wall].into_iter().find(fits).filter(|step| area <= MOST_SURFACE_CELLS * step * step)?;

    // The band holds every voxel that the cavity's surface may pass through.
    let diagonal = 3f64.sqrt() * step;
    let band = NarrowBand { inside: wall + diagonal, outside: (diagonal - (1.0 + ERRORS.start()) * wall).max(0.0) };
    let mut field = signed_distances(&triangles, &bounds, step, band, gap);
    field.values.iter_mut().for_each(|value| *value -= wall as f32);
    Some(decimated(field.surface(), MEAN_ERROR * wall, step, |point| ERRORS.contains(&(field.at(point) / wall))))
}
