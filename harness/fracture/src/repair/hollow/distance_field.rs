//! The signed distance field of a union of parts, near its surface.
//!
//! Only faces that no other part covers count. Those are found where the grid's own lines enter and leave the union.

use glam::{DVec3, IVec3, Vec4};

use crate::math::bounds::Bounds;
use crate::math::portable::Powers;
use crate::math::triangle::{area_vector, nearest_in, sides};
use crate::repair::isosurface::Field;
use crate::spatial::scanline::{Crossing, crossings};

/// The radius of the disc of surface that one crossing stands for, in voxel widths. A larger disc would bring in faces
/// that another part covers.
const SAMPLE_RADIUS: f64 = 0.7;
/// A sample is skipped unless it can lower a node's squared distance to this share of its value. That skips most
/// samples of one plane.
const LEAST_GAIN: f32 = 0.9999;
/// The number of nodes that one SIMD instruction serves.
const LANES: usize = 4;

/// The depths to which distances are measured on each side of the surface. Nodes beyond them get that depth.
#[derive(Clone, Copy)]
pub(super) struct NarrowBand {
    pub inside: f64,
    pub outside: f64,
}

/// Returns the distance field of the triangles, positive inside. Parts within `gap` of each other count as joined.
pub(super) fn signed_distances(
    triangles: &[[DVec3; 3]],
    bounds: &Bounds,
    step: f64,
    band: NarrowBand,
    gap: f64,
) -> Field {
    // Until the end, the field holds squared distances in voxel widths.
    let band = NarrowBand { inside: band.inside / step, outside: band.outside / step };
    let mut field = Field::new(bounds, DVec3::splat(step), band.inside * band.inside);
    field.size.x = (field.size.x as usize).next_multiple_of(LANES) as i32;
    field.values.resize(field.size.element_product() as usize, field.values[0]);
    let (mut is_inside, origin) = (vec![false; field.values.len()], field.origin);
    let in_cells = |triangle: &[DVec3; 3]| triangle.map(|corner| (corner - origin) / step);
    for axis in 0..3 {
        let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
        let turned = |corner: DVec3| DVec3::new(corner[across], corner[up], corner[axis]);
        let crossings = crossings(triangles.iter().map(|triangle| in_cells(triangle).map(turned)));
        for [enters, leaves] in spans(&crossings, gap / step) {
            let mut line = IVec3::ZERO;
            [line[up], line[across]] = enters.line;
            let (first, stride) = (field.index(line), field.index(IVec3::AXES[axis]));
            for along in enters.z.ceil() as usize..leaves.z.ceil() as usize {
                is_inside[first + stride * along] = true;
            }
            for Crossing { z, triangle, .. } in [enters, leaves] {
                let point = line.as_dvec3() + DVec3::AXES[axis] * z;
                lower_round(&mut field, point, in_cells(&triangles[triangle as usize]), band);
            }
        }
    }
    for (value, is_inside) in field.values.iter_mut().zip(is_inside) {
        *value = step as f32 * if is_inside { value.sqrt() } else { -value.sqrt().min(band.outside as f32) };
    }
    field
}

/// Returns where each line enters the union, and where it leaves it for more than `gap`.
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

/// Lowers the squared distances to those from the part of the triangle that is in the disc round `point`. All lengths
/// are in voxel widths.
fn lower_round(field: &mut Field, point: DVec3, triangle: [DVec3; 3], band: NarrowBand) {
    let (normal, twice_area) = area_vector(triangle).normalize_and_length();
    let is_clear_of = |[from, to]: [DVec3; 2]| {
        (to - from).cross(point - from).length_squared() >= SAMPLE_RADIUS.squared() * from.distance_squared(to)
    };
    // A small face may have neighbours that no line meets, so its plane stands in for them.
    let is_whole_disc = twice_area < 1.0 || sides(triangle).into_iter().all(is_clear_of);
    let mut low = (point - band.inside).ceil().as_ivec3().max(IVec3::ZERO);
    let high = (point + band.inside).as_ivec3().min(field.size - 1);
    // Each row is lengthened to whole groups of lanes, as the grid's own rows are.
    let count = ((high.x + 1 - low.x) as usize).next_multiple_of(LANES);
    low.x = low.x.min(field.size.x - count as i32);
    for z in low.z..high.z + 1 {
        for y in low.y..high.y + 1 {
            let first = IVec3::new(low.x, y, z);
            let (start, index) = (first.as_dvec3() - point, field.index(first));
            let (aside, height) = (start.y * start.y + start.z * start.z, start.dot(normal));
            // A node further in front of this face is outside the band, or nearer to another face.
            let is_in_front = height.min(height + normal.x * (count - 1) as f64) > band.outside + SAMPLE_RADIUS;
            if is_in_front || aside > (band.inside + SAMPLE_RADIUS).squared() {
                continue;
            }
            for (group, values) in field.values[index..index + count].as_chunks_mut().0.iter_mut().enumerate() {
                let start = start + DVec3::X * (group * LANES) as f64;
                let (known, to_disc) = (Vec4::from(*values), squared_distances_to_disc(start, normal));
                if is_whole_disc {
                    *values = known.min(to_disc).into();
                    continue;
                }
                let may_lower = to_disc.cmplt(LEAST_GAIN * known).bitmask();
                for lane in (0..LANES).filter(|lane| may_lower >> lane & 1 == 1) {
                    let offset = start + DVec3::X * lane as f64;
                    let foot = (nearest_in(triangle, point + offset) - point).clamp_length_max(SAMPLE_RADIUS);
                    values[lane] = values[lane].min(offset.distance_squared(foot) as f32);
                }
            }
        }
    }
}

/// Returns the squared distances to a disc from four nodes in a row along X. The first is at `start` from the disc's
/// centre.
#[inline]
fn squared_distances_to_disc(start: DVec3, normal: DVec3) -> Vec4 {
    let lanes = Vec4::new(0.0, 1.0, 2.0, 3.0);
    let (along, height) = (lanes + start.x as f32, lanes * normal.x as f32 + start.dot(normal) as f32);
    let in_plane = (along * along + (start.y * start.y + start.z * start.z) as f32 - height * height).abs();
    let beyond = (in_plane.map(f32::sqrt) - SAMPLE_RADIUS as f32).max(Vec4::ZERO);
    height * height + beyond * beyond
}
