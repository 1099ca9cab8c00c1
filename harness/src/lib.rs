//! Measures what destruction costs per frame, in Bevy and Rapier.
//!
//! The whole command line is one function, [`main`], so that another binary can add a [`Method`] of
//! its own and have it measured beside the built-in ones:
//!
//! ```no_run
#![doc = include_str!("../examples/own_method.rs")]
//! ```
//!
//! A game of your own can use the same parts as Bevy plugins: [`BreakablePlugin`] breaks its [`Fragile`]
//! entities, and [`RecorderPlugin`] times its frames. The example `game` has both.

mod calibrate;
mod capacity;
mod catalog;
mod cli;
mod console;
mod costs;
mod counting;
mod flag_values;
mod gate;
mod loading;
mod memory;
mod mend_cache;
mod mesh_scene;
mod protocol;
mod runner;
mod solid_flags;
mod tune;
mod worker;
mod workload;

use std::process::ExitCode;
use std::sync::Arc;

pub use shatterbench_destruction as destruction;
pub use shatterbench_destruction::{
    Abilities, Breakable, BreakablePlugin, Broke, Fragile, Impact, Method, Physics, Piece, Prepared, bevy,
    bevy_rapier3d,
};
pub use shatterbench_fracture as fracture;
pub use shatterbench_replay::{RecorderPlugin, Script, built_in_methods};

/// The exit status for bad input, or a job that could not run whole.
const COULD_NOT_RUN: u8 = 2;

/// Runs the command in the process's arguments, with these methods.
///
/// Each run starts the same executable again, so call this from `main` with the same methods every time.
pub fn main(methods: Vec<Arc<dyn Method>>) -> ExitCode {
    let outcome = catalog::Catalog::new(methods).and_then(|catalog| cli::execute(&catalog));
    mend_cache::remove();
    match outcome {
        Ok(status) => status,
        Err(error) => {
            console::note(format_args!("error: {error}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}
