//! The tolerance and the number of hulls that each `ColliderFit` allows.

use crate::solid::prepared::ColliderFit;

/// How far hulls may stand off a solid, as a share of its diagonal, and how many there may be.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub gap_share: f64,
    pub most_hulls: usize,
}

impl Allowance {
    /// At every fit: things stand inside a whole bowl, and pieces lie in the crater of what is left of one.
    pub(crate) const WHOLE: Self = Self { gap_share: 0.015, most_hulls: 64 };

    pub(crate) fn of_piece(fit: ColliderFit) -> Self {
        match fit {
            ColliderFit::Hull => Self { gap_share: 1.0, most_hulls: 1 },
            ColliderFit::Balanced => Self { gap_share: 0.08, most_hulls: 8 },
            ColliderFit::Close => Self { gap_share: 0.03, most_hulls: 24 },
        }
    }
}
