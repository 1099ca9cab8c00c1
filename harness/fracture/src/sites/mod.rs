//! Seeded patterns of sites, the points whose Voronoi cells become pieces.
//!
//! A break draws its own sites from its [`Recipe`](crate::Recipe). The functions here draw them on an outline, for
//! [`Pane::fracture`](crate::Pane::fracture). Each returns exactly the count asked for. The sites lie inside the
//! outline and apart from each other, so each makes a piece. Patterns scale with the outline: they hold no absolute
//! length.

pub(crate) mod impact;
pub(crate) mod in_solid;
mod on_outline;

pub use on_outline::{crowded, even};
