//! The regression gate, which builds or copies the binaries of a baseline and a candidate and then times them or counts
//! their instructions.

mod binary;
mod cargo;
mod checkout;
mod counted;
mod git;
mod lockstep;
mod running;
mod sides;
mod target_copy;
mod timed;

pub(crate) use counted::{Baseline, CountedGate};
pub(crate) use sides::{LoneCandidate, Sides};
pub(crate) use timed::{StoppingRule, TimedGate};
