//! The erosion of a union of parts: a level set of its signed distance field.

use glam::DVec3;

use super::distance_field::{Band, signed_distances};
use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::triangle::area;
use crate::repair::isosurface::{Field, decimated};

/// Cells across a wall. Where that makes too many, one is enough to keep the cavity inside.
const CELLS_A_WALL: f64 = 1.5;
/// However thick the wall, the longest side has this many cells.
const LEAST_CELLS: f64 = 32.0;
/// Cells on the surface, beyond which they grow towards a whole wall.
const AMPLE_SURFACE_CELLS: f64 = 90_000.0;
/// Cells on the surface, and nodes in all: under a second, and a few hundred megabytes.
const MOST_SURFACE_CELLS: f64 = 150_000.0;
const MOST_NODES: f64 = 3e7;
/// How far the cavity's faces may stray from the level set, in walls: on average, and at most.
const MEAN_ERROR: f64 = 0.08;
const ERRORS: std::ops::RangeInclusive<f64> = -0.25..=0.6;

/// What lies deeper than `wall`, which may be nothing. `None` if the wall is too thin for a grid.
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

    // The band holds every cell that the cavity's surface may pass through.
    let diagonal = 3f64.sqrt() * step;
    let band = Band { inside: wall + diagonal, outside: (diagonal - (1.0 + ERRORS.start()) * wall).max(0.0) };
    let mut field = signed_distances(&triangles, &bounds, step, band, gap);
    field.values.iter_mut().for_each(|value| *value -= wall as f32);
    Some(decimated(field.surface(), MEAN_ERROR * wall, step, |point| ERRORS.contains(&(field.at(point) / wall))))
}
