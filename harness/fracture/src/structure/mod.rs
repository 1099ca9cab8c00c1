//! The loads in a structure under its own weight, and the bonds that cannot bear them.
//!
//! A structure is a graph of rigid [`Node`]s. Each [`Bond`] is an elastic connection over the [`Patch`] where two nodes
//! touch: the rigid body-spring model (Kawai 1978). A [`Solver`] finds the equilibrium in slices of counted work. To
//! follow a collapse, crack or remove the bonds that [`Loads::failing`] names, drop the nodes that no longer reach an
//! anchor, and solve again.
//!
//! ```
//! use shatterbench_fracture::DVec3;
//! use shatterbench_fracture::structure::{Bond, Failure, Node, Patch, Solver, Strength, WORK_PER_FRAME};
//!
//! // Ten tonnes stand on 4 cm² of concrete.
//! let strength = Strength { compression: 30e6, tension: 3e6, shear: 4e6 };
//! let roof = Node { mass_kg: 1e4, centroid: DVec3::Y, beam: None };
//! let patch = Patch::square(DVec3::ZERO, DVec3::NEG_Y, 0.02);
//! let chip = Bond { first: 0, second: None, patch, strength, is_cracked: false };
//!
//! let mut solver = Solver::new(vec![roof], vec![chip], DVec3::new(0.0, -9.81, 0.0));
//! let loads = loop {
//!     if let Some(loads) = solver.advance(WORK_PER_FRAME) {
//!         break loads;
//!     }
//! };
//! assert_eq!(loads.failing(), [0]);
//! assert_eq!(loads.bonds[0].failure, Failure::Crushes);
//! ```

mod bending;
mod contact;
mod loads;
mod model;
mod patch;
mod solver;
mod stress;

pub use glam::DQuat;
pub use loads::{BeamLoad, BondLoad, Failure, Loads};
pub use model::{Beam, Bond, Node, Strength};
pub use patch::Patch;
pub use solver::{Solver, WORK_PER_FRAME};
pub use stress::FRICTION;
