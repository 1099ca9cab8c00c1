//! Scenes, profiles and materials: read from TOML, typed and validated.
//!
//! An internal crate of shatterbench. The file formats are stable; these items are not.

mod ball;
mod blast;
mod budget;
mod diagnose;
mod document;
mod drag;
mod editing;
mod error;
mod fracture;
mod limits;
mod material;
mod object;
mod overrides;
mod piece_limits;
mod profile;
mod repeat;
mod scene;
mod scene_rules;
mod source;
mod steps;
mod suggest;
mod trigger;
mod values;

pub use ball::Ball;
pub use blast::Blast;
pub use budget::Budget;
pub use document::{Kind, kind_of, load_profile, load_scene};
pub use drag::Drag;
pub use editing::Action;
pub use error::{InputError, abridged};
pub use fracture::{ColliderFit, Cutting, DEFAULT_PIECES, Fracture, Grain, PIECES, PatternName, Sites, thinnest_axis};
pub use limits::Limits;
pub use material::{DEFAULT_MATERIAL, Finish, Material, Materials};
pub use object::{Form, MeshKeys, Object, SIZES, Support};
pub use overrides::Override;
pub use profile::{Calibration, Profile, Slowdown, Threads};
pub use scene::{Aim, Camera, Cut, Expect, Light, PieceAim, PieceChoice, Scene, Shot};
pub use scene_rules::{MAX_DURATION_S, MAX_SHOT_SPEED};
pub use source::Source;
pub use steps::{ScriptStep, StepKind};
pub use suggest::suggestion;
pub use trigger::{Cause, TRIGGER_SITES, Trigger, Volume};
pub use values::usable_name_from;

/// Simulated frames in a second.
pub const FRAMES_PER_SECOND: f64 = 60.0;

/// The version of the scene and profile formats that this crate reads.
const FORMAT: u32 = 1;
