//! The breaks that the limits have put off: to a later step, or to another thread.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::cause::Cause;
use crate::job::Job;
use crate::step::Moment;
use crate::{BreakRecord, Piece};

/// The making of one break's pieces. There are none if the body is left as it is.
pub(crate) type Fracture = Job<Result<Option<Vec<Piece>>, String>>;

pub(crate) struct Waiting {
    pub body: Entity,
    pub object: Entity,
    pub record: BreakRecord,
    pub cause: Cause,
    pub hit_at: Moment,
    /// The fracture, if it runs in the background.
    pub job: Option<Fracture>,
    /// Whether that began before the hit, so that `background_frames` do not apply.
    pub was_guessed: bool,
    pub was_standing: bool,
}

/// The breaks that the [`Limits`](crate::Limits) have put off, in the order of their hits.
#[derive(Resource, Default)]
pub struct WaitingBreaks(pub(crate) VecDeque<Waiting>);

impl WaitingBreaks {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}
