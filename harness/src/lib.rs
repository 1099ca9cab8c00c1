//! Measures what destruction costs per frame, in Bevy and Rapier.
//!
//! The whole command line is one function, [`main`], so that another binary can add a [`Method`] of
//! its own and have it measured beside the built-in ones:
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use shatterbench::bevy::prelude::{Result, World};
//! use shatterbench::fracture::sites;
//! use shatterbench::{Abilities, Breakable, Impact, Method, Piece};
//!
//! struct Even;
//!
//! impl Method for Even {
//!     fn name(&self) -> &str {
//!         "even"
//!     }
//!
//!     fn description(&self) -> &str {
//!         "Cells of even size, made at the hit"
//!     }
//!
//!     fn abilities(&self) -> Abilities {
//!         let mut abilities = Abilities::default();
//!         abilities.fractures_at_hit = true;
//!         abilities
//!     }
//!
//!     fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
//!         let sites = sites::even(object.pane().outline(), object.piece_count(), impact.seed)?;
//!         let panes = object.pane().fracture(&sites)?;
//!         Ok(panes.into_iter().map(|pane| Piece::new(world, pane)).collect())
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let mut methods = shatterbench::built_in_methods();
//!     methods.push(Arc::new(Even));
//!     shatterbench::main(methods)
//! }
//! ```

mod capacity;
mod catalog;
mod cli;
mod console;
mod gate;
mod mesh_scene;
mod protocol;
mod runner;
mod worker;
mod workload;

use std::process::ExitCode;
use std::sync::Arc;

pub use shatterbench_fracture as fracture;
pub use shatterbench_replay::{
    Abilities, Breakable, Broke, Impact, Method, Physics, Piece, Script, bevy, built_in_methods,
};

/// The exit status for bad input, or a job that could not run whole.
const COULD_NOT_RUN: u8 = 2;

/// Runs the command in the process's arguments, with these methods.
///
/// Each run starts the same executable again, so call this from `main` with the same methods every time.
pub fn main(methods: Vec<Arc<dyn Method>>) -> ExitCode {
    match catalog::Catalog::new(methods).and_then(|catalog| cli::execute(&catalog)) {
        Ok(status) => status,
        Err(error) => {
            console::note(format_args!("error: {error}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}
