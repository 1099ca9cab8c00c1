//! Plane slicing: breaks a solid by cutting its largest piece in two, again and again.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec3;
use rand_pcg::Pcg64Mcg;

use super::components::{Body, IslandMerging};
use super::part_clipping::ClipBuffers;
use super::{Broken, LooseBodies};
use crate::brep::part::Part;
use crate::error::FractureError;
use crate::math::mass::Moments;
use crate::math::plane::Plane;
use crate::recipe::Recipe;
use crate::sites::in_solid::direction;
use crate::solid::Solid;
use crate::threads::{self, span};

/// The most planes that are tried for one cut, to find one that neither misses nor makes too many islands.
const TRIES: u32 = 8;
/// The greatest volume of a finished piece, in multiples of the mean volume.
const LARGEST_SHARE: f64 = 4.0;
/// A piece with at most this many points is cut on one thread, which finishes before a second could help.
const FEW_POINTS: usize = 64;

impl Solid {
    /// Cuts the solid by a plane, and returns the solids behind it and those in front, with each island on its own. A
    /// plane that misses the solid, or only touches it, leaves one side empty.
    #[doc(alias("clip", "split"))]
    pub fn cut(&self, plane: &Plane) -> [Vec<Solid>; 2] {
        span!("clipping");
        let mut buffers = ClipBuffers::default();
        let [mut both, in_front] = [*plane, plane.flipped()].map(|side| {
            let mut half = buffers.behind(&self.parts, side, self.gap());
            buffers.triangulate(&mut half);
            self.pieces_of(self.bodies_of(half))
        });
        let behind = both.len();
        both.extend(in_front);
        let mut both = self.with_overlaps_shared(both);
        let in_front = both.split_off(behind);
        [both, in_front]
    }

    /// Cuts the largest piece through its centroid with a random plane, until there are as many pieces as the recipe
    /// asks for.
    pub fn slice(&self, recipe: &Recipe) -> Result<Broken, FractureError> {
        let metric = recipe.metric(&self.original.bounds);
        self.break_by(recipe, |solid, _, random| solid.slice_into(recipe.pieces, metric, random))
    }

    fn slice_into(&self, count: usize, metric: DVec3, random: &mut Pcg64Mcg) -> Result<LooseBodies, FractureError> {
        span!("clipping");
        let (mut back, mut front) = (ClipBuffers::default(), ClipBuffers::default());
        let merging = IslandMerging::for_pieces(count, self.gross().volume, self.gap());
        let mut pending: BinaryHeap<PendingPiece> =
            PendingPiece::all_of(merging.apply(self.bodies_of(self.parts.clone()))).collect();
        // Many small bodies can reach the count by themselves, and must not leave a large body uncut.
        let most_volume = LARGEST_SHARE * self.gross().volume / count as f64;
        while (pending.len() < count || pending.peek().is_some_and(|largest| largest.moments.volume > most_volume))
            && let Some(largest) = pending.pop()
        {
            let room = count.saturating_sub(pending.len()).max(2);
            let is_large =
                largest.body.parts.iter().flat_map(|part| part.shell.hull_points()).nth(FEW_POINTS).is_some();
            let mut best: Option<Vec<Body>> = None;
            for _ in 0..TRIES {
                let normal = (direction(random, metric.ceil()) * metric).normalize();
                let plane = Plane::through(largest.moments.centroid, normal);
                let half = |buffers: &mut ClipBuffers, side| {
                    self.bodies_of(buffers.behind(&largest.body.parts, side, self.gap()))
                };
                let halves = threads::join(is_large, || half(&mut back, plane), || half(&mut front, plane.flipped()));
                let bodies = halves.into_iter().flatten().collect();
                let bodies = IslandMerging { most_pieces: room + count, ..merging }.apply(bodies);
                if bodies.len() >= 2 && best.as_ref().is_none_or(|best| bodies.len() < best.len()) {
                    best = Some(bodies);
                }
                if best.as_ref().is_some_and(|best| best.len() <= room) {
                    break;
                }
            }
            pending.extend(PendingPiece::all_of(best.ok_or(FractureError::TooFine(count))?));
        }
        let finish = |buffers: &mut ClipBuffers, PendingPiece { mut body, .. }| {
            buffers.triangulate(&mut body.parts);
            Body { is_island: false, ..body }
        };
        Ok((threads::map(pending, finish), count))
    }
}

/// A piece that may be cut again. Ordered by volume.
struct PendingPiece {
    body: Body,
    moments: Moments,
}

impl PendingPiece {
    fn all_of(bodies: Vec<Body>) -> impl Iterator<Item = Self> {
        bodies.into_iter().map(|body| Self { moments: Part::gross(&body.parts), body })
    }
}

impl Ord for PendingPiece {
    fn cmp(&self, other: &Self) -> Ordering {
        self.moments.volume.total_cmp(&other.moments.volume)
    }
}

impl PartialOrd for PendingPiece {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for PendingPiece {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for PendingPiece {}
