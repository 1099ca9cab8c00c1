//! Counts a program's instructions with valgrind's callgrind.
//!
//! An internal crate of shatterbench. [`command`] starts a program under callgrind, and that program sends a
//! [`Request`] around each stretch of work that is to be counted. Callgrind writes a file for each stretch, which is
//! read as a [`Dump`]. A [`Profile`] sums many dumps into one file for KCachegrind.

mod allocator;
mod attribution;
mod dump;
mod functions;
mod launch;
mod profile;
mod request;

pub use allocator::ALLOCATOR_CALL;
pub use dump::{Dump, DumpError};
pub use functions::{Function, FunctionId, Functions};
pub use launch::{command, dump_path, valgrind_version};
pub use profile::Profile;
pub use request::{Request, processor_features};
