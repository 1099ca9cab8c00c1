//! The tolerance and the number of hulls that each `ColliderFit` allows.

use crate::solid::prepared::ColliderFit;

/// The limits on a collider: how far its hulls may stand off the solid, as a share of the diagonal, and their number.
#[derive(Clone, Copy)]
pub(crate) struct HullLimits {
    pub gap_share: f64,
    pub most_hulls: usize,
}

impl HullLimits {
    /// The limits for an unbroken solid or the remainder of a partial fracture, whatever the `ColliderFit`. They are
    /// tight because things stand inside a bowl, and pieces lie in a crater.
    pub(crate) const WHOLE: Self = Self { gap_share: 0.015, most_hulls: 64 };

    pub(crate) fn of_piece(fit: ColliderFit) -> Self {
        match fit {
            ColliderFit::Hull => Self { gap_share: 1.0, most_hulls: 1 },
            ColliderFit::Balanced => Self { gap_share: 0.08, most_hulls: 8 },
            ColliderFit::Close => Self { gap_share: 0.03, most_hulls: 24 },
        }
    }
}
