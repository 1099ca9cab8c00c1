//! Breaks a solid with planes.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec3;
use rand_pcg::Pcg64Mcg;

use crate::breaking::{Loose, Workshop};
use crate::error::FractureError;
use crate::mass::Moments;
use crate::part::Part;
use crate::patterns::direction;
use crate::plane::Plane;
use crate::recipe::{Broken, Recipe};
use crate::shell::{Knife, Shell};
use crate::solid::Solid;

/// How many planes are tried for a cut that neither misses nor overshoots the count with its islands.
const TRIES: u32 = 8;

impl Solid {
    /// What is behind the plane and what is in front of it, with each island as a solid of its own.
    /// A plane that misses it, or only touches it, leaves one side empty.
    pub fn cut(&self, plane: &Plane) -> [Vec<Solid>; 2] {
        let mut workshop = Workshop::default();
        [*plane, plane.flipped()].map(|side| {
            let mut halves = Vec::new();
            for part in &self.parts {
                workshop.knife.set_tolerance(part.tolerance);
                let half = workshop.knife.behind(&part.shell, &side);
                halves.extend(workshop.parts_of(half, part.tolerance).map(|half| self.with_parts(vec![half])));
            }
            halves
        })
    }

    /// Cuts its largest piece through the centroid with a random plane, until there are as many as
    /// the recipe asks for.
    pub fn slice(&self, recipe: &Recipe) -> Result<Broken, FractureError> {
        let metric = recipe.metric(&self.skin.bounds);
        self.break_by(recipe, |solid, _, random| slice_parts(&solid.parts, recipe.pieces, metric, random))
    }
}

fn slice_parts(parts: &[Part], count: usize, metric: DVec3, random: &mut Pcg64Mcg) -> Result<Loose, FractureError> {
    let Workshop { mut knife, mut triangulator } = Workshop::default();
    let lump = |part: &Part| Lump { shell: part.shell.clone(), moments: part.moments, tolerance: part.tolerance };
    let mut lumps: BinaryHeap<Lump> = parts.iter().map(lump).collect();
    while lumps.len() < count
        && let Some(largest) = lumps.pop()
    {
        let room = count - lumps.len();
        let mut best: Option<Vec<Lump>> = None;
        for _ in 0..TRIES {
            let normal = (direction(random, metric.ceil()) * metric).normalize();
            let halves = largest.cut(&mut knife, Plane::through(largest.moments.centroid, normal));
            if halves.len() >= 2 && best.as_ref().is_none_or(|best| halves.len() < best.len()) {
                best = Some(halves);
            }
            if best.as_ref().is_some_and(|best| best.len() <= room) {
                break;
            }
        }
        lumps.extend(best.ok_or(FractureError::TooFine(count))?);
    }
    let finish = |lump: Lump| Part::of(lump.shell, lump.tolerance, &mut triangulator);
    Ok((lumps.into_iter().map(finish).collect(), count))
}

/// A piece that may be cut again, and so has no triangles yet. Ordered by volume.
struct Lump {
    shell: Shell,
    moments: Moments,
    tolerance: f64,
}

impl Lump {
    fn cut(&self, knife: &mut Knife, plane: Plane) -> Vec<Lump> {
        let tolerance = self.tolerance;
        knife.set_tolerance(tolerance);
        let islands = [plane, plane.flipped()].map(|side| knife.behind(&self.shell, &side).islands(tolerance));
        islands.into_iter().flatten().map(|(shell, moments)| Lump { shell, moments, tolerance }).collect()
    }
}

impl Ord for Lump {
    fn cmp(&self, other: &Self) -> Ordering {
        self.moments.volume.total_cmp(&other.moments.volume)
    }
}

impl PartialOrd for Lump {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Lump {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Lump {}
