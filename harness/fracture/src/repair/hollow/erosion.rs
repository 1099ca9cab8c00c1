//! The erosion of a union of parts: a level set of its signed distance field.

use glam::{DVec3, IVec3};

use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::triangle::{area, area_vector, nearest_in};
use crate::repair::isosurface::{Field, decimated};
use crate::spatial::scanline::{Crossing, crossings};

/// Cells across a wall. Where that makes too many, one is enough to keep the cavity inside.
const CELLS_A_WALL: f64 = 1.5;
/// However thick the wall, the longest side has this many cells.
const LEAST_CELLS: f64 = 32.0;
/// Cells on the surface, and nodes in all: a few seconds and a few hundred megabytes.
const MOST_SURFACE_CELLS: f64 = 150_000.0;
const MOST_NODES: f64 = 3e7;
/// The surface that one crossing stands for, in cells. More would bring in faces that another part covers.
const SAMPLE_RADIUS: f64 = 0.7;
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
    let step =
        [wanted.max((area / MOST_SURFACE_CELLS).sqrt()), wall].into_iter().find(fits).filter(|&step| step <= wall)?;

    let mut field = signed_distances(&triangles, &bounds, step, wall + 3f64.sqrt() * step, gap);
    field.values.iter_mut().for_each(|value| *value -= wall as f32);
    Some(decimated(field.surface(), MEAN_ERROR * wall, step, |point| ERRORS.contains(&(field.at(point) / wall))))
}

/// Up to `reach`, and only to faces that no other part covers. Those are found where the grid's own
/// lines enter and leave the union.
fn signed_distances(triangles: &[[DVec3; 3]], bounds: &Bounds, step: f64, reach: f64, gap: f64) -> Field {
    let mut field = Field::new(bounds, DVec3::splat(step), reach);
    let mut is_inside = vec![false; field.values.len()];
    for axis in 0..3 {
        let (across, up, origin) = ((axis + 1) % 3, (axis + 2) % 3, field.origin);
        let in_cells = |corner: DVec3| DVec3::from([across, up, axis].map(|axis| (corner[axis] - origin[axis]) / step));
        let crossings = crossings(triangles.iter().map(|triangle| triangle.map(in_cells)));
        for [enters, leaves] in spans(&crossings, gap / step) {
            let mut line = IVec3::ZERO;
            [line[up], line[across]] = enters.line;
            for along in enters.z.ceil() as i32..leaves.z.ceil() as i32 {
                is_inside[field.index(line + IVec3::AXES[axis] * along)] = true;
            }
            for Crossing { z, triangle, .. } in [enters, leaves] {
                let point = field.position(line) + DVec3::AXES[axis] * z * step;
                lower_round(&mut field, point, triangles[triangle as usize], reach);
            }
        }
    }
    for (value, _) in field.values.iter_mut().zip(is_inside).filter(|(_, is_inside)| !is_inside) {
        *value = -*value;
    }
    field
}

/// Where each line enters the union, and where it leaves it for more than `gap`.
fn spans(crossings: &[Crossing], gap: f64) -> Vec<[Crossing; 2]> {
    let (mut spans, mut depth) = (Vec::<[Crossing; 2]>::new(), 0);
    for &crossing in crossings {
        let was_inside = depth > 0;
        depth += crossing.step;
        match spans.last_mut() {
            Some([_, end]) if was_inside || (end.line == crossing.line && crossing.z - end.z <= gap) => *end = crossing,
            _ if depth > 0 => spans.push([crossing; 2]),
            _ => {}
        }
    }
    spans
}

/// Lowers the distances to those from the surface round `point`.
fn lower_round(field: &mut Field, point: DVec3, triangle: [DVec3; 3], reach: f64) {
    let step = field.step.x;
    let (normal, twice_area) = area_vector(triangle).normalize_and_length();
    // A small face may have neighbours that no line meets, so its plane stands in for them.
    let is_small = twice_area < step * step;
    let place = (point - field.origin) / step;
    let low = (place - reach / step).ceil().as_ivec3().max(IVec3::ZERO);
    Field::nodes(low, (place + reach / step).as_ivec3().min(field.size - 1)).for_each(|node| {
        let (position, index) = (field.position(node), field.index(node));
        let known = f64::from(field.values[index]);
        if position.distance_squared(point) < (known + step).powi(2) && (position - point).dot(normal).abs() < known {
            let foot = if is_small {
                (position - point).reject_from_normalized(normal)
            } else {
                nearest_in(triangle, position) - point
            };
            field.values[index] =
                known.min(position.distance(point + foot.clamp_length_max(SAMPLE_RADIUS * step))) as f32;
        }
    });
}
