//! Closes open shells: their rims are capped, or they are sheets and get a thickness.

mod caps;
pub(crate) mod openings;
mod rims;
pub(crate) mod thicken;
