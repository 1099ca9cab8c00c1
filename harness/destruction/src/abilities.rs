/// What a [`Method`](crate::Method) can do. Start from the default, which claims nothing beyond breaking a box once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    /// Whether the method computes its pieces after the hit. Reports take a method that does not as the baseline of
    /// ratios.
    pub fractures_at_hit: bool,
    /// Whether the plugin asks the method for pieces on another thread, before a hit that it has forecast. This needs
    /// `fractures_at_hit`.
    pub fractures_ahead: bool,
    /// Whether the method's pieces can break again.
    pub breaks_again: bool,
    /// Whether the method breaks a [`Breakable::solid`](crate::Breakable::solid) of any shape. A method that does not
    /// breaks only boxes, and runs no scene that has cuts.
    pub breaks_solids: bool,
    /// Whether the method breaks only flat boxes and flat round meshes. A scene with any other breakable object, or
    /// with a cut, is then refused.
    pub breaks_only_flat_shapes: bool,
    /// Whether the method's pieces are [particles](crate::Piece::particle), which nothing can hit. Reports say so, and
    /// leave the method out of ratios. It runs only where it is named, and a shot at one of its pieces is not expected
    /// to hit.
    pub makes_no_bodies: bool,
    /// Whether the method's cost lies on the GPU. Such a method gets no verdict from a run that draws nothing.
    pub works_on_gpu: bool,
    /// The most pieces that the method can make in one break, if it has a limit. A scene that asks for more is refused.
    pub max_pieces: Option<u32>,
}
