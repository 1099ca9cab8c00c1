//! Scenes, profiles and materials: read from TOML, typed and validated.
//!
//! An internal crate of shatterbench. The file formats are stable; these items are not.
//!
//! Each row imports only from the rows above it.
//!
//! | Module | Job |
//! |---|---|
//! | `ranges`, `time`, `pattern` | Shared ranges, seconds as frames, and patterns of names |
//! | `error`, `suggest`, `explain` | The parts of a message |
//! | `data/` | [`Scene`] and [`Profile`] as plain data |
//! | `validate/` | The rules for their values |
//! | `level/` | Makes an object of each node that `nodes` takes from a file |
//! | `load/` | [`load_scene`] and [`load_profile`]: parse, validate, apply `--set`, validate again |
//! | `editing` | Adds the viewer's [`Action`]s to a scene, and writes it out |
//! | `rewrite/` | [`SceneText`]: changes keys in a scene's own text, and keeps its comments |

mod data;
mod editing;
mod error;
mod explain;
mod level;
mod load;
mod pattern;
mod ranges;
mod rewrite;
mod suggest;
mod time;
mod validate;

pub use data::ball::Ball;
pub use data::blast::Blast;
pub use data::budget::Budget;
pub use data::cause::Cause;
pub use data::cut::Cut;
pub use data::drag::Drag;
pub use data::fracture::{ColliderFit, Cutting, DEFAULT_PIECES, Fracture, Grain, PatternName, Sites};
pub use data::limits::SceneLimits;
pub use data::material::{DEFAULT_MATERIAL, Finish, Material, Materials};
pub use data::object::{Form, MeshKeys, Object};
pub use data::profile::{Calibration, Profile, Slowdown, Threads};
pub use data::resolve::thinnest_axis;
pub use data::scene::{Camera, Expect, Light, Scene};
pub use data::shot::{Aim, PieceAim, PieceChoice, Shot};
pub use data::steps::{ScriptStep, StepKind};
pub use data::support::Support;
pub use data::trigger::{Trigger, Volume};
pub use editing::Action;
pub use error::{InputError, abridged, list_names};
pub use load::document::{kind_of, load_profile, load_scene};
pub use load::kind::Kind;
pub use load::overrides::Override;
pub use load::source::Source;
pub use ranges::{MAX_DURATION_S, MAX_SHOT_SPEED, PIECES, SIZES, TRIGGER_SITES};
pub use rewrite::{KeyChange, SceneText};
pub use suggest::suggestion;
pub use time::FRAMES_PER_SECOND;
pub use validate::values::usable_name_from;
