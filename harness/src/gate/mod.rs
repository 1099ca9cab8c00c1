//! The regression gate, which prepares a baseline and a candidate and then times them or counts their instructions.

mod binary;
mod cargo;
mod checkout;
mod counted;
mod git;
mod lockstep;
mod running;
mod seeding;
mod sides;
mod timed;

pub(crate) use counted::{Baseline, CountedGate};
pub(crate) use sides::{Candidate, Sides};
pub(crate) use timed::{Stop, TimedGate};
