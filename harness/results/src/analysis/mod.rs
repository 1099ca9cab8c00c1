//! What is computed from stored runs: statistics, verdicts, comparisons and calibration.

pub(crate) mod break_frames;
pub mod calibration;
pub(crate) mod case;
mod caveats;
pub mod compare;
pub(crate) mod difference;
pub(crate) mod disturbance;
pub(crate) mod drift;
pub(crate) mod emulation;
pub(crate) mod frame_cost;
mod held_out;
pub(crate) mod ratios;
pub(crate) mod results;
pub(crate) mod seed_summary;
pub mod stats;
pub(crate) mod summary;
pub(crate) mod trace;
pub(crate) mod verdict;
pub(crate) mod warning;
