//! The state and the files that only one command has.

pub mod capacity;
pub mod costs;
pub(crate) mod recordings;
pub(crate) mod seeds;
pub mod study;
pub(crate) mod trend;
pub mod tune;
