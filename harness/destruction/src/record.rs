//! A break as a value that can be saved or sent.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::force::Force;
use crate::{Breakable, Impact};

/// All that decides the pieces of one break. It holds no entity, and nothing of the world's coordinates, so
/// [`Rebreak`](crate::Rebreak) makes the same pieces of it in another app, on any platform.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[reflect(opaque, Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct BreakRecord {
    /// The `lineage` of the body that broke.
    pub(crate) body: u64,
    /// From the body's centroid to the hit, in the body's frame, as the other vectors here are.
    pub(crate) offset: Vec3,
    pub(crate) seed: u64,
    pub(crate) cracks: Cracks,
    pub(crate) force: Force,
}

/// Where a body cracks.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum Cracks {
    /// The method chooses, by the hit and the seed.
    Pattern,
    /// The method chooses likewise, and breaks all of it whatever its `radius`.
    Throughout,
    /// It is cut through the hit, by the plane with this normal.
    Plane(Vec3),
    /// It breaks into the Voronoi cells of the sites at these offsets from its centroid.
    Sites(Vec<Vec3>),
}

impl BreakRecord {
    pub(crate) fn impact_on(&self, body: &Breakable) -> Impact {
        let is_total = self.cracks == Cracks::Throughout;
        Impact { is_total, ..Impact::new(self.offset.as_dvec3() + body.shape.centroid(), self.seed) }
    }

    /// Whether both make the same pieces, however those then move.
    pub(crate) fn has_pieces_of(&self, other: &Self) -> bool {
        (self.body, self.offset, self.seed, &self.cracks) == (other.body, other.offset, other.seed, &other.cracks)
    }

    /// Returns the number of pieces that it asks for.
    pub(crate) fn piece_count(&self, body: &Breakable) -> usize {
        match &self.cracks {
            Cracks::Pattern | Cracks::Throughout => body.piece_count(),
            Cracks::Plane(_) => 2,
            Cracks::Sites(sites) => sites.len(),
        }
    }
}
