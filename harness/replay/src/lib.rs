//! Plays one scene with one method in Bevy and Rapier, and times each frame.
//!
//! The items that the `shatterbench` crate exports again are stable. The rest are internal.

mod breakable;
mod broke;
mod colliders;
mod cracks;
mod engine;
mod error;
mod files;
mod film;
mod fit;
mod flat;
mod holdings;
mod live;
mod looks;
mod machine;
mod method;
mod methods;
mod pictures;
mod piece;
mod recorder;
mod replay;
mod script;
mod stage;
#[cfg(test)]
mod tests;
mod touching;
mod trace;

pub use bevy;
pub use bevy_rapier3d;
pub use breakable::{Breakable, Impact};
pub use broke::Broke;
pub use engine::{AdapterSurvey, Physics, Script, available_renderers, check_presents, claim_threads, open_device};
pub use error::ReplayError;
pub use files::SceneFiles;
pub use film::Film;
pub use fit::{check_fit, check_piece_count};
pub use holdings::Holdings;
pub use live::{Live, Spot};
pub use machine::{blank_manifest, this_build};
pub use method::{Abilities, Method};
pub use methods::built_in_methods;
pub use pictures::take_pictures;
pub use piece::Piece;
pub use recorder::{RecorderPlugin, is_compiling_shaders};
pub use replay::{Replay, Setup};
pub use script::{BreakablePlugin, Strike};
pub use stage::fragile::Fragile;
pub use trace::take_trace;

/// One frame of simulated time.
const STEP_S: f32 = (1.0 / shatterbench_scene::FRAMES_PER_SECOND) as f32;
