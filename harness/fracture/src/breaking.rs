//! What the two ways of breaking share: the hit, the radius, and the check of the result.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::bounds::Bounds;
use crate::error::FractureError;
use crate::part::Part;
use crate::patterns::{Strike, direction};
use crate::plane::Plane;
use crate::polygon::Triangulator;
use crate::recipe::{Axes, Broken, Recipe};
use crate::shell::{Knife, Shell};
use crate::solid::Solid;
use crate::space::cells;

/// Sound pieces add up to the whole a thousand times more closely than this.
const MAX_VOLUME_CHANGE: f64 = 1e-3;
/// The facets of a crater, and the sides of a hole that runs straight through.
const CRATER_FACETS: u32 = 28;
const HOLE_SIDES: u32 = 12;
/// How far each facet's direction strays, so that the edge is ragged and meets no point exactly.
const RAGGEDNESS: f64 = 0.15;

/// The buffers of one break.
#[derive(Default)]
pub(crate) struct Workshop {
    pub knife: Knife,
    pub triangulator: Triangulator,
}

impl Workshop {
    pub(crate) fn parts_of(&mut self, shell: Shell, tolerance: f64) -> impl Iterator<Item = Part> {
        shell.islands(tolerance).into_iter().map(move |(island, _)| Part::of(island, tolerance, &mut self.triangulator))
    }
}

/// Loose parts, and how many cells or cuts they came of.
pub(crate) type Loose = (Vec<Part>, usize);

impl Solid {
    /// Lets `shatter` break the whole solid, or only the core of it that lies within the recipe's radius.
    pub(crate) fn break_by(
        &self,
        recipe: &Recipe,
        shatter: impl FnOnce(&Solid, Option<Strike>, &mut Pcg64Mcg) -> Result<Loose, FractureError>,
    ) -> Result<Broken, FractureError> {
        recipe.check()?;
        let mut random = Pcg64Mcg::seed_from_u64(recipe.seed);
        let strike = recipe.hit.map(|hit| Strike::on(self, hit, recipe.axes));
        let Some(radius) = recipe.radius else {
            return self.gather(shatter(self, strike, &mut random)?, Vec::new());
        };

        let centre = strike.unwrap_or_else(|| Strike::on(self, self.centroid(), recipe.axes)).point;
        let planes = crater(centre, radius, recipe.axes, &mut random)?;
        let (mut core, mut rest, mut severed) = (Vec::new(), Vec::new(), Vec::new());
        let mut workshop = Workshop::default();
        for part in &self.parts {
            let [inner, outer] = part.shell.carve(&planes, part.tolerance);
            core.extend(workshop.parts_of(inner, part.tolerance));
            let mut islands: Vec<Part> = workshop.parts_of(outer, part.tolerance).collect();
            islands.sort_by(|a, b| a.moments.volume.total_cmp(&b.moments.volume));
            // What the hole has cut off from the bulk has nothing to hold it.
            rest.extend(islands.pop());
            severed.extend(islands);
        }
        if core.is_empty() {
            return Err(FractureError::TooFine(recipe.pieces));
        }
        let (mut loose, count) = shatter(&self.with_parts(core), strike, &mut random)?;
        loose.extend(severed);
        self.gather((loose, count), rest)
    }

    pub(crate) fn gather(&self, (loose, count): Loose, rest: Vec<Part>) -> Result<Broken, FractureError> {
        let ratio = loose.iter().chain(&rest).map(|part| part.moments.volume).sum::<f64>() / self.volume();
        if (ratio - 1.0).abs() > MAX_VOLUME_CHANGE {
            return Err(FractureError::VolumeChanged(ratio));
        }
        Ok(Broken {
            islands: loose.len().saturating_sub(count),
            pieces: loose.into_iter().map(|part| self.with_parts(vec![part])).collect(),
            rest: (!rest.is_empty()).then(|| self.with_parts(rest)),
        })
    }
}

/// The facets of a rough ball, disc or slab whose farthest corner is `radius` from `centre`.
fn crater(centre: DVec3, radius: f64, axes: Axes, random: &mut Pcg64Mcg) -> Result<Vec<Plane>, FractureError> {
    let mask = axes.mask();
    let turn = std::f64::consts::TAU * random.random::<f64>();
    let on_axes: Vec<DVec3> = DVec3::AXES.into_iter().filter(|axis| axis.dot(mask) > 0.0).collect();
    let even: Vec<DVec3> = match on_axes[..] {
        [only] => vec![only, -only],
        [u, v] => {
            let angles =
                (0..HOLE_SIDES).map(|side| turn + std::f64::consts::TAU * f64::from(side) / f64::from(HOLE_SIDES));
            angles.map(|angle| u * angle.cos() + v * angle.sin()).collect()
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

/// The golden angle spreads directions evenly over the sphere.
fn spiral_direction(facet: u32, turn: f64) -> DVec3 {
    let height = 1.0 - (2.0 * f64::from(facet) + 1.0) / f64::from(CRATER_FACETS);
    let angle = turn + f64::from(facet) * std::f64::consts::PI * (3.0 - 5f64.sqrt());
    (glam::DVec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height)
}
