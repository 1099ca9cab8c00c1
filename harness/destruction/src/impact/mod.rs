//! What finds a hit: swept projectiles, collisions, and the events that ask for a break.

mod blasts;
pub(crate) mod bullets;
pub(crate) mod collisions;
mod cuts;
pub(crate) mod enlisting;
pub(crate) mod pass_through;
pub(crate) mod requests;
pub(crate) mod sweep;
