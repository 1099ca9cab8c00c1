//! A break as a value that can be saved or sent.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::force::Force;
use crate::{Breakable, Impact};

/// Everything that decides the pieces of one break. A record holds no entity and no world coordinates, so
/// [`Rebreak`](crate::Rebreak) makes the same pieces from it in another app, on any platform.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[reflect(opaque, Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct BreakRecord {
    /// The `lineage` of the body that broke.
    pub(crate) body: u64,
    /// The vector from the body's centroid to the hit. All vectors of a record are in the body's frame.
    pub(crate) offset: Vec3,
    pub(crate) seed: u64,
    pub(crate) cracks: Cracks,
    pub(crate) force: Force,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum Cracks {
    /// The method chooses the cracks from the hit and the seed.
    Pattern,
    /// The method chooses the cracks from the hit and the seed, and breaks the whole body whatever its `radius`.
    Throughout,
    /// The body is cut by the plane through the hit that has this normal.
    Plane(Vec3),
    /// The body breaks into the Voronoi cells of the sites at these offsets from its centroid.
    Sites(Vec<Vec3>),
}

impl BreakRecord {
    pub(crate) fn impact_on(&self, body: &Breakable) -> Impact {
        let is_total = self.cracks == Cracks::Throughout;
        Impact { is_total, ..Impact::new(self.offset.as_dvec3() + body.shape.centroid(), self.seed) }
    }

    /// Returns whether both records make the same pieces, ignoring how the pieces then move.
    pub(crate) fn has_pieces_of(&self, other: &Self) -> bool {
        (self.body, self.offset, self.seed, &self.cracks) == (other.body, other.offset, other.seed, &other.cracks)
    }

    pub(crate) fn piece_count(&self, body: &Breakable) -> usize {
        match &self.cracks {
            Cracks::Pattern | Cracks::Throughout => body.piece_count(),
            Cracks::Plane(_) => 2,
            Cracks::Sites(sites) => sites.len(),
        }
    }
}
