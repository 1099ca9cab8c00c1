//! The errors of a replay, and the resource through which its systems report one.

use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierConfiguration;
use shatterbench_assets::AssetError;
use shatterbench_destruction::DestructionError;
use shatterbench_results::Renderer;

const FEWER_PIECES: &str =
    "lower `fracture.max_depth` or `fracture.pieces`, or raise `fracture.min_size` or the material's `break_energy_j`";

/// Why a replay gave no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ReplayError {
    /// The machine has no adapter of this kind.
    #[error("there is no adapter for the `{0}` renderer")]
    NoAdapter(Renderer),
    /// The device failed, or refused a command.
    #[error("the renderer failed: {0}")]
    Render(String),
    /// A mesh or a texture could not be read.
    #[error(transparent)]
    File(#[from] AssetError),
    /// A mesh or a texture is not the one that the job began with.
    #[error("{0} has changed since the job began; run it again")]
    FileChanged(String),
    /// An object cannot be given a body.
    #[error("`{object}`: {cause}")]
    Object {
        /// The object's name.
        object: String,
        /// A description of what is wrong with the object.
        cause: String,
    },
    /// The scene asks for what the method cannot do.
    #[error("{cause}\n  help: {help}")]
    Unfit {
        /// A message that names the method and the object, and gives the reason.
        cause: String,
        /// Advice on how to fix the error.
        help: String,
    },
    /// Something could not be made breakable, or broken.
    #[error(transparent)]
    Destruction(DestructionError),
    /// Secondary fracture has passed the limit on pieces of pieces.
    #[error(
        "the pieces of `{object}` multiply: a run can hold {limit} pieces of pieces at once\n  help: {FEWER_PIECES}"
    )]
    Runaway {
        /// The name of the object whose piece would have passed the limit.
        object: String,
        /// The most pieces of pieces that a run can hold at once.
        limit: u32,
    },
    /// Secondary fracture has made a cloud of tiny pieces with too many contact pairs to simulate.
    #[error(
        "the pieces of `{object}` multiply: a run can have {limit} pairs of near pieces of pieces\n  help: {FEWER_PIECES}"
    )]
    Crowded {
        /// The name of an object with pieces in the cloud.
        object: String,
        /// The most pairs that a run can have.
        limit: usize,
    },
    /// The run fell short of the scene's `[expect]`.
    #[error(
        "the script did not happen: `expect.{key}` is {expected}, but the run had {found}; check that the shots reach a breakable object in time, with enough energy"
    )]
    Expectation {
        /// The key in `[expect]`.
        key: &'static str,
        /// The least number of events that the key asks for.
        expected: u32,
        /// The number of such events in the run.
        found: usize,
    },
    /// The scene expects every breakable object to break, and the named object did not.
    #[error(
        "the script did not happen: `expect.all_break` is set, but `{0}` never broke; check that something strikes it in time"
    )]
    StillWhole(String),
    /// The scene ended with this many deferred breaks still waiting, so their cost is in no frame.
    #[error(
        "the scene ended with {0} of its breaks still put off by `[limits]`; raise `duration_s` or `breaks_per_frame`, or lower `background_frames`"
    )]
    StillWaiting(usize),
    /// A body's pose or velocity is not a number.
    #[error("the simulation broke down: a body's state is not finite")]
    NotFinite,
}

impl From<DestructionError> for ReplayError {
    fn from(error: DestructionError) -> Self {
        match error {
            DestructionError::Runaway { object, limit } => Self::Runaway { object, limit },
            other => Self::Destruction(other),
        }
    }
}

/// The first error that any system has raised. The replay stops after that frame.
#[derive(Resource, Default)]
pub(crate) struct Fault(Option<ReplayError>);

impl Fault {
    pub(crate) fn raise(world: &mut World, error: ReplayError) {
        world.resource_mut::<Self>().0.get_or_insert(error);
        // Physics is switched off, since the rest of the frame is of no use and its step could take minutes.
        for mut rapier in world.query::<&mut RapierConfiguration>().iter_mut(world) {
            rapier.physics_pipeline_active = false;
        }
    }

    pub(crate) fn check(world: &World) -> Result<(), ReplayError> {
        world.resource::<Self>().0.clone().map_or(Ok(()), Err)
    }
}
