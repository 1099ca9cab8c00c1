/// What a method can do. Start from the default, which is nothing beyond one break.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    /// Its pieces are computed after the hit. A method without this is the baseline of ratios.
    pub fractures_at_hit: bool,
    /// The plugin asks it for pieces before a hit that it sees coming, on another thread. This needs `fractures_at_hit`.
    pub fractures_ahead: bool,
    /// Its pieces can break again.
    pub breaks_again: bool,
    /// It breaks [`Breakable::solid`](crate::Breakable::solid), whatever its shape. A method without this breaks
    /// only boxes, and runs no scene that has cuts.
    pub breaks_solids: bool,
    /// It breaks flat boxes and flat round meshes. A scene with any other breakable object, or with a cut, is refused.
    pub breaks_only_flat_shapes: bool,
    /// Its pieces are [particles](crate::Piece::particle), which nothing can hit. Reports say so, and leave it out
    /// of ratios. It runs only where it is named, and a shot at one of its pieces is not expected to hit.
    pub makes_no_bodies: bool,
    /// Its cost lies on the GPU, so it gets no verdict from a run that draws nothing.
    pub works_on_gpu: bool,
    /// The most pieces in one break, if it has a limit of its own. A scene that asks for more is refused.
    pub max_pieces: Option<u32>,
}
