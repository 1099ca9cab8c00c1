//! The state and the files that belong to a single command, with a module for each.

pub mod capacity;
pub mod costs;
pub(crate) mod recordings;
pub(crate) mod seeds;
pub mod study;
pub(crate) mod trend;
pub mod tune;
