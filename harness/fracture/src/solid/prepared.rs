//! What a prepared solid and its pieces keep of the work that was done at load.

use std::sync::Arc;

use super::contacts::Contacts;
use crate::brep::tiling::Tiling;
use crate::math::plane::Plane;

/// How closely the hulls of a piece follow it. More hulls cost more, at the hit and in every physics step.
///
/// A piece's hulls have their corners on its surface at every fit, so it rests on the ground alike. The fit decides how
/// much of its concavities they span.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum ColliderFit {
    /// One hull for each piece.
    Hull,
    /// Up to 8 hulls, where one would stand off the piece by more than 8% of its diagonal.
    #[default]
    Balanced,
    /// Up to 24 hulls, where one would stand off the piece by more than 3% of its diagonal.
    Close,
}

/// The convex decomposition, the contacts and the tilings of a solid, shared with all its pieces.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub fit: ColliderFit,
    /// The planes that split each part into convex regions, indexed by the part's `source_part`.
    pub splits: Vec<Vec<Plane>>,
    pub contacts: Contacts,
    pub tilings: Vec<Arc<Tiling>>,
}
