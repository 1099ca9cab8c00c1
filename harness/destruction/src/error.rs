use bevy::prelude::*;

/// Why an object stays whole.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DestructionError {
    /// It cannot be given a body, or cut.
    #[error("`{object}`: {cause}")]
    Object {
        /// Its `Name`.
        object: String,
        /// What is wrong with it, and the way out.
        cause: String,
    },
    /// Its method returned an error.
    #[error("the method failed on `{object}`: {cause}")]
    Method {
        /// Its `Name`.
        object: String,
        /// The method's error.
        cause: String,
    },
    /// A piece of it cannot break within the [`Limits`](crate::Limits). It is reported once a frame.
    #[error(
        "`{object}`: there would be over {limit} pieces of pieces; lower `max_depth` or `pieces`, or raise `min_size`"
    )]
    Runaway {
        /// Its `Name`.
        object: String,
        /// `secondary_pieces`.
        limit: u32,
    },
}

/// What becomes of an error. By default it is logged, and the game goes on.
#[derive(Resource, Clone, Copy)]
pub struct OnError(pub fn(&mut World, DestructionError));

impl Default for OnError {
    fn default() -> Self {
        Self(|_, error| error!("{error}"))
    }
}

pub(crate) fn report(world: &mut World, outcome: Result<(), DestructionError>) {
    if let Err(error) = outcome {
        let OnError(handle) = *world.resource();
        handle(world, error);
    }
}
