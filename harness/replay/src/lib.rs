//! Plays one scene with one method in Bevy and Rapier, and times each frame. Things break in
//! `shatterbench-destruction`, whose components and events it uses as a game would.
//!
//! The items that the `shatterbench` crate exports again are stable. The rest are internal.

mod clock;
mod crowding;
mod engine;
mod error;
mod expectations;
mod field;
mod files;
mod fit;
mod flat;
mod idle_steps;
mod live;
mod machine;
mod mesh_counts;
mod methods;
mod offline;
mod phases;
mod playback;
mod recorder;
mod replay;
mod script;
mod setup;
mod spawn;
#[cfg(test)]
mod tests;
mod triangles;
mod unheld;

pub use bevy;
pub use bevy_rapier3d;
pub use clock::Clock;
pub use engine::{
    AdapterSurvey, available_renderers, check_presents, claim_no_threads, claim_threads, is_compiling_shaders,
    open_device,
};
pub use error::ReplayError;
pub use files::SceneFiles;
pub use fit::{check_fit, check_piece_count};
pub use idle_steps::{IdleStep, idle_steps};
pub use live::{Live, Spot};
pub use machine::{blank_manifest, record_of_method, this_build};
pub use mesh_counts::MeshCounts;
pub use methods::built_in_methods;
pub use offline::{Film, take_pictures, take_trace};
pub use phases::Script;
pub use recorder::RecorderPlugin;
pub use replay::Replay;
pub use setup::Setup;
pub use shatterbench_destruction::Method;
pub use unheld::unheld_warning;
