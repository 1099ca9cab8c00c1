//! Sites on spokes and rings. Neighbours on a ring share a radial crack, and those on a spoke a concentric one.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::interior::InteriorSampler;
use crate::math::portable::unit_vector;

/// The square of the number of spokes, divided by the number of sites. Glass has more radial cracks than concentric
/// ones.
const SPOKES_SQUARED_PER_SITE: f64 = 2.5;
/// A ring's radius grows as its number to this power.
const RING_GROWTH: f64 = 1.8;
/// The most that a spoke strays, as a share of the angle between two spokes.
const SPOKE_JITTER: f64 = 0.3;
/// The most that a site strays along its spoke, as a share of the distance to its nearest neighbour.
const SITE_JITTER: f64 = 0.1;
/// The most rings, in multiples of those that a full disc needs. A solid that needs more does not suit the pattern.
const MAX_RINGS_FACTOR: f64 = 12.0;

/// Returns up to `count` sites round the origin, inner rings first. Neighbours on a ring are about `least_gap` apart at
/// least.
pub(super) fn sites(interior: &mut InteriorSampler, count: usize, least_gap: f64, random: &mut Pcg64Mcg) -> Vec<DVec3> {
    let spokes = ((SPOKES_SQUARED_PER_SITE * count as f64).sqrt().round() as usize).min(count);
    let (step, turn) = (TAU / spokes as f64, TAU * random.random::<f64>());
    let mut spoke =
        |index| unit_vector(turn + step * (index as f64 + random.random_range(-SPOKE_JITTER..SPOKE_JITTER)));
    let directions: Vec<DVec2> = (0..spokes).map(&mut spoke).collect();
    let reach = interior.bounds.min.abs().max(interior.bounds.max.abs()).xy().length();

    let fewest_rings = count as f64 / spokes as f64;
    let (mut rings, mut sites) = (fewest_rings, Vec::new());
    while sites.len() < count && rings < MAX_RINGS_FACTOR * fewest_rings {
        sites.clear();
        let radius_of = |ring: f64| least_gap / step + reach * libm::pow(ring / (rings + 1.0), RING_GROWTH);
        for ring in (1..=rings.ceil() as u32).map(f64::from) {
            let radius = radius_of(ring);
            let jitter = SITE_JITTER * (radius - radius_of(ring - 1.0)).min(radius * step);
            let place =
                |direction: &DVec2| (direction * (radius + jitter * random.random_range(-1.0..1.0))).extend(0.0);
            sites.extend(directions.iter().map(place).filter_map(|site| interior.middle_near(site)));
        }
        rings *= 1.12;
    }
    sites.truncate(count);
    sites
}
