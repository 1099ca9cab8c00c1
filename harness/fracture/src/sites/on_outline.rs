//! Seeded patterns of sites inside a convex outline.

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::error::{FractureError, check_point, check_site_count};
use crate::polygon::outline::Outline;

/// The least distance between crowded sites, as a share of the mean spacing. Without it the pieces at the hit would be
/// tiny.
pub(crate) const CROWDED_GAP: f64 = 0.15;
/// The least distance between even sites, as a share of the mean spacing. It keeps the pieces of a similar size.
pub(crate) const EVEN_GAP: f64 = 0.5;
/// The number of consecutive rejections after which the gap halves, so that drawing ends on any outline.
const MAX_REJECTIONS: u32 = 200;

/// Returns sites spread evenly over the outline.
pub fn even(outline: &Outline, count: usize, seed: u64) -> Result<Vec<DVec2>, FractureError> {
    draw_apart(outline, count, EVEN_GAP, seed, |random| point_in(outline, random))
}

/// Returns sites that crowd round `hit`: small pieces there, large ones at the edges.
///
/// Each site lies between the hit and an evenly drawn point, at a share u^1.5 of the way, for u uniform from 0 to 1.
pub fn crowded(outline: &Outline, hit: DVec2, count: usize, seed: u64) -> Result<Vec<DVec2>, FractureError> {
    check_point(hit)?;
    let hit = outline.nearest_point(hit);
    draw_apart(outline, count, CROWDED_GAP, seed, |random| {
        let share = crowded_share(random);
        hit.lerp(point_in(outline, random), share)
    })
}

pub(crate) fn crowded_share(random: &mut Pcg64Mcg) -> f64 {
    let share: f64 = random.random();
    share * share.sqrt()
}

fn draw_apart(
    outline: &Outline,
    count: usize,
    gap_share: f64,
    seed: u64,
    mut draw: impl FnMut(&mut Pcg64Mcg) -> DVec2,
) -> Result<Vec<DVec2>, FractureError> {
    check_site_count(count)?;
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut gap = gap_share * (outline.area() / count as f64).sqrt();
    // Sorted along the longer axis, so that only a narrow strip has to be searched.
    let axis = usize::from(!outline.is_wide());
    let mut sites: Vec<DVec2> = Vec::with_capacity(count);
    let mut rejections = 0;
    while sites.len() < count {
        let candidate = draw(&mut random);
        let first_from = |position: f64| sites.partition_point(|site| site[axis] < position);
        let strip = &sites[first_from(candidate[axis] - gap)..first_from(candidate[axis] + gap)];
        if strip.iter().all(|site| site.distance_squared(candidate) >= gap * gap) {
            sites.insert(first_from(candidate[axis]), candidate);
            rejections = 0;
        } else {
            rejections += 1;
            if rejections % MAX_REJECTIONS == 0 {
                gap /= 2.0;
            }
        }
    }
    Ok(sites)
}

fn point_in(outline: &Outline, random: &mut Pcg64Mcg) -> DVec2 {
    let mut area_left = outline.area() * random.random::<f64>();
    let mut sides = (DVec2::ZERO, DVec2::ZERO);
    for (a, b) in outline.fan() {
        sides = (a, b);
        area_left -= a.perp_dot(b) / 2.0;
        if area_left < 0.0 {
            break;
        }
    }
    let (u, v) = shares_in_triangle(random);
    outline.corners()[0] + sides.0 * u + sides.1 * v
}

/// Returns the shares of two sides that reach an evenly drawn point of their triangle.
pub(crate) fn shares_in_triangle(random: &mut Pcg64Mcg) -> (f64, f64) {
    let (u, v): (f64, f64) = (random.random(), random.random());
    // Folding the far half of the parallelogram back keeps the draw even.
    if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) }
}
