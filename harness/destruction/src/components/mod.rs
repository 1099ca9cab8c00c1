//! The components of the entities that take part in destruction.

pub(crate) mod body;
pub(crate) mod breakable;
pub(crate) mod fragile;
pub(crate) mod projectile;
pub(crate) mod support;
