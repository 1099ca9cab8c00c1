use bevy::prelude::*;

/// The reason why an object could not be prepared or broken. The object stays whole.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DestructionError {
    /// The object cannot be given a body, or cannot be cut.
    #[error("`{object}`: {cause}")]
    Object {
        /// The object's `Name`.
        object: String,
        /// What is wrong with the object, and how to put it right.
        cause: String,
    },
    /// The object's [`Method`](crate::Method) returned an error.
    #[error("the method failed on `{object}`: {cause}")]
    Method {
        /// The object's `Name`.
        object: String,
        /// The method's error.
        cause: String,
    },
    /// Breaking a piece of the object would exceed [`Limits::secondary_pieces`](crate::Limits::secondary_pieces). This
    /// is reported at most once a frame.
    #[error(
        "`{object}`: there would be over {limit} pieces of pieces; lower `max_depth` or `pieces`, or raise `min_size`"
    )]
    Runaway {
        /// The object's `Name`.
        object: String,
        /// The value of `secondary_pieces`.
        limit: u32,
    },
}

/// The function that handles each [`DestructionError`]. The default logs the error, and the game goes on.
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
