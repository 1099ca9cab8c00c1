//! Approximate convex decomposition: convex hulls that together follow a concave solid, for a compound collider.
//!
//! As in Müller, Chentanez and Kim (2013), a solid is decomposed once, at load (`search`, `parts`), and a piece
//! gets the convex parts that its cell meets, merged where they fill one hull (`piece`). Unlike there, a piece's
//! hulls are spanned by its own points, not clipped from the parts' hulls. Those stand off the surface
//! wherever a cut crosses a hollow, and the piece would hover.

mod merge;
mod parts;
mod piece;
mod quickhull;
mod search;

pub(crate) use parts::ConvexParts;
