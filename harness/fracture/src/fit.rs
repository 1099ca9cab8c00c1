//! The trade between the fit of a collider and its cost.

/// How closely the hulls of a piece follow it. More hulls cost more, at the hit and in every physics step.
///
/// A piece's hulls have their corners on its surface at every fit, so it rests on the ground alike. The fit
/// decides how much of its hollows they span.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum ColliderFit {
    /// One hull a piece.
    Hull,
    /// Up to 8, where one would stand off the piece by more than 8% of its diagonal.
    #[default]
    Balanced,
    /// Up to 24, where one would stand off by more than 3%.
    Close,
}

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
