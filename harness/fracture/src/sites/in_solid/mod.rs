//! Seeded patterns of sites in a solid.
//!
//! A drawn site that misses the solid is moved into it or drawn again, so each makes a piece. The work is done in
//! coordinates from the impact point: X right, Y up, Z outwards.

mod interior;
mod projected_area;
mod radial;
mod spacing;

use glam::DVec3;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::math::portable::unit_vector;
use crate::recipe::{Pattern, Recipe};
use crate::sites::impact::Impact;
use crate::sites::on_outline::{CROWDED_GAP, EVEN_GAP, crowded_share};
use crate::solid::Solid;
use crate::threads::span;
use interior::InteriorSampler;
use spacing::PoissonDisc;

/// The share of the sites of [`Pattern::Chunks`] that are near the hit.
const FINE_SHARE: f64 = 0.45;
/// The farthest that a fine site of [`Pattern::Chunks`] lies from the hit, as a share of the way to an evenly drawn
/// point.
const FINE_REACH: f64 = 0.35;
/// The least distance between spokes, as a share of the mean spacing.
const RADIAL_GAP: f64 = 0.03;
/// The number of consecutive draws that may miss the solid before an evenly drawn point is taken.
const MAX_MISSES: u32 = 16;

pub(crate) fn draw_sites(
    solid: &Solid,
    recipe: &Recipe,
    impact: Option<Impact>,
    metric: DVec3,
    random: &mut Pcg64Mcg,
) -> Vec<DVec3> {
    span!("sites");
    let count = recipe.pieces;
    let origin = impact.unwrap_or_else(|| Impact::central(solid, recipe.axes));
    let basis = origin.basis();
    let place = |site: DVec3| origin.point + basis * site;
    let pattern = match &recipe.pattern {
        Pattern::Authored(sites) => return sites.iter().map(|site| place(site.with_z(-site.z))).collect(),
        _ if impact.is_none() => &Pattern::Even,
        pattern => pattern,
    };

    let mut interior = InteriorSampler::new(solid, origin.point, basis, count, random);
    let gap_share = if *pattern == Pattern::Even { EVEN_GAP } else { CROWDED_GAP };
    let mean_spacing = mean_spacing(solid, metric, count);
    let mut spacing = PoissonDisc::new(gap_share * mean_spacing, metric);
    if *pattern == Pattern::Radial {
        let sites = radial::sites(&mut interior, count, RADIAL_GAP * mean_spacing, random);
        // On one axis, a ring's sites would crowd into slivers.
        if sites.len() == count && metric.cmpgt(DVec3::ZERO).bitmask().count_ones() > 1 {
            return sites.into_iter().map(place).collect();
        }
        sites.into_iter().for_each(|site| spacing.offer(place(site)));
    }
    let disc = (*pattern == Pattern::Disc).then(|| {
        let centre = solid.bounds().centre();
        let distances =
            solid.parts.iter().flat_map(|part| part.shell.hull_points()).map(|point| point.distance(centre));
        (basis.transpose() * (centre - origin.point) / 2.0, distances.fold(0.0, f64::max) / 2.0)
    });

    while spacing.sites.len() < count {
        let is_fine = (spacing.sites.len() as f64) < FINE_SHARE * count as f64;
        let mut draw = |random: &mut Pcg64Mcg| {
            if let Some((centre, radius)) = disc {
                let offset =
                    unit_vector(std::f64::consts::TAU * random.random::<f64>()) * random.random::<f64>().sqrt();
                return interior.middle_near(centre + (offset * radius).extend(0.0));
            }
            let even = interior.even_point(random);
            let share = match pattern {
                Pattern::Crowded | Pattern::Radial => crowded_share(random),
                Pattern::Splinters(_) => random.random::<f64>().sqrt(),
                Pattern::Chunks if is_fine => FINE_REACH * random.random::<f64>().sqrt(),
                _ => return Some(even),
            };
            interior.pull_in(even * share, random)
        };
        let site = (0..MAX_MISSES).find_map(|_| draw(random));
        spacing.offer(place(site.unwrap_or_else(|| interior.even_point(random))));
    }
    spacing.sites
}

/// Returns the distance between evenly spread sites: in a volume, over a sheet or along a rod, whichever is greatest.
fn mean_spacing(solid: &Solid, metric: DVec3, count: usize) -> f64 {
    let size = solid.bounds().size() * metric;
    let mut sides = size.to_array();
    sides.sort_by(f64::total_cmp);
    let [volume, area, length] =
        [solid.volume() * metric.element_product(), sides[1] * sides[2], sides[2]].map(|all| all / count as f64);
    libm::cbrt(volume).max(area.sqrt()).max(length)
}

/// Returns a unit vector drawn evenly from those on the axes where `mask` is 1.
pub(crate) fn direction(random: &mut Pcg64Mcg, mask: DVec3) -> DVec3 {
    loop {
        let point = (DVec3::from(random.random::<[f64; 3]>()) * 2.0 - 1.0) * mask;
        if (1e-6..=1.0).contains(&point.length_squared()) {
            return point.normalize();
        }
    }
}
