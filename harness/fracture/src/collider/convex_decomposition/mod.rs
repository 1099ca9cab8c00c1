//! Approximate convex decomposition: convex hulls that together follow a concave solid, for a compound collider.
//!
//! As in Müller, Chentanez and Kim (2013), a solid is split into convex parts once, at load (`search`), and a piece has
//! those that its cell meets, merged where they fill one hull (`piece`). Unlike there, the parts are kept as the planes
//! between them, and a piece's hulls are spanned by its own points. A clipped hull of the whole solid would stand off
//! the surface wherever a cut crosses a concavity, and its piece would hover.

mod concavity;
mod distance;
mod merge;
mod piece;
mod quickhull;
mod search;
