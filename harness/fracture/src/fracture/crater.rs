//! The convex region round the hit that a partial fracture breaks.

use glam::DVec3;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::error::FractureError;
use crate::math::bounds::Bounds;
use crate::math::plane::Plane;
use crate::math::portable::unit_vector;
use crate::recipe::Axes;
use crate::sites::in_solid::direction;
use crate::voronoi::cells_3d::cells;

const CRATER_FACETS: u32 = 28;
/// The number of sides of a hole that runs straight through.
const HOLE_SIDES: u32 = 12;
/// The length of the random offset to each facet's unit normal. It makes the edge ragged, and keeps a facet from
/// passing exactly through a point.
const RAGGEDNESS: f64 = 0.15;

/// Returns the planes of a rough ball, disc or slab whose farthest corner is `radius` from `centre`.
pub(super) fn crater(
    centre: DVec3,
    radius: f64,
    axes: Axes,
    random: &mut Pcg64Mcg,
) -> Result<Vec<Plane>, FractureError> {
    let mask = axes.mask();
    let turn = std::f64::consts::TAU * random.random::<f64>();
    let on_axes: Vec<DVec3> = DVec3::AXES.into_iter().filter(|axis| axis.dot(mask) > 0.0).collect();
    let even: Vec<DVec3> = match on_axes[..] {
        [only] => vec![only, -only],
        [u, v] => {
            let angles =
                (0..HOLE_SIDES).map(|side| turn + std::f64::consts::TAU * f64::from(side) / f64::from(HOLE_SIDES));
            angles.map(unit_vector).map(|way| u * way.x + v * way.y).collect()
        }
        _ => (0..CRATER_FACETS).map(|facet| spiral_direction(facet, turn)).collect(),
    };
    let ragged = |normal: DVec3| (normal + direction(random, mask) * RAGGEDNESS).normalize();
    let normals: Vec<DVec3> = even.into_iter().map(ragged).collect();

    // With each facet at a distance of 1, the shape is the cell of a site among its mirror images.
    let sites: Vec<DVec3> = [DVec3::ZERO].into_iter().chain(normals.iter().map(|&normal| 2.0 * normal)).collect();
    let shape = cells(&Bounds::of([DVec3::ZERO]).grown(4.0), &sites, mask, false)?.swap_remove(0);
    let corners = shape.iter().flat_map(|shape| shape.corners());
    let farthest = corners.map(|&corner| (corner * mask).length()).fold(1.0, f64::max);
    let distance = radius / farthest * random.random_range(0.999..1.0);
    Ok(normals.into_iter().map(|normal| Plane::through(centre + normal * distance, normal)).collect())
}

/// Returns a direction on a golden-angle spiral, which spreads the facets evenly over the sphere.
fn spiral_direction(facet: u32, turn: f64) -> DVec3 {
    let height = 1.0 - (2.0 * f64::from(facet) + 1.0) / f64::from(CRATER_FACETS);
    let angle = turn + f64::from(facet) * std::f64::consts::PI * (3.0 - 5f64.sqrt());
    (unit_vector(angle) * (1.0 - height * height).sqrt()).extend(height)
}
