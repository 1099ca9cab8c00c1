//! Scenes, profiles and materials as plain data: their keys, their defaults, and what follows from them.
//!
//! Serde checks the types here. The rules for the values are in `validate`.

pub(crate) mod ball;
pub(crate) mod blast;
pub(crate) mod budget;
pub(crate) mod cause;
pub(crate) mod cut;
pub(crate) mod drag;
mod expansion;
pub(crate) mod fracture;
pub(crate) mod limits;
pub(crate) mod lists;
pub(crate) mod lookup;
pub(crate) mod material;
pub(crate) mod object;
pub(crate) mod prefab_pieces;
pub(crate) mod profile;
pub(crate) mod repeat;
pub(crate) mod resolve;
pub(crate) mod scene;
pub(crate) mod shot;
pub(crate) mod steps;
pub(crate) mod support;
pub(crate) mod trigger;
