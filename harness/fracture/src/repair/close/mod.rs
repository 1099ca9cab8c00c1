//! Closes open shells: their rims are joined or capped, or they are sheets and get a thickness.

mod capped_shell;
mod caps;
mod clearance;
mod exposure;
mod joins;
pub(super) mod openings;
mod rims;
pub(crate) mod thicken;
mod volume;
