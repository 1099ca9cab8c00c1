//! Meshes and materials for objects and their pieces.

mod batch;
mod drawing;
mod drawn;
mod meshes;
mod palette;
mod warm_up;

pub(crate) use batch::{BATCH_PIECES, Batch, add_to};
pub(crate) use drawing::Drawing;
pub(crate) use drawn::Drawn;
pub(crate) use meshes::mesh_of_panes;
pub use palette::{Palette, SurfaceMaterial};
pub(crate) use warm_up::Pipelines;
pub use warm_up::{StandIn, spawn_stand_ins};
