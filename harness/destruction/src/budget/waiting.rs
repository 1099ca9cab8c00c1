//! The breaks that the limits have deferred: to a later step, or to another thread.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::cause::Cause;
use crate::job::Job;
use crate::step::Moment;
use crate::{BreakRecord, Piece};

/// The job that makes one break's pieces. Its result is `None` if the method leaves the body as it is.
pub(crate) type FractureJob = Job<Result<Option<Vec<Piece>>, String>>;

pub(crate) struct WaitingBreak {
    pub body: Entity,
    pub object: Entity,
    pub record: BreakRecord,
    pub cause: Cause,
    pub hit_at: Moment,
    /// The fracture job, if it runs in the background.
    pub job: Option<FractureJob>,
    /// Whether the job began before the hit, so that `background_frames` does not apply.
    pub was_guessed: bool,
    pub was_standing: bool,
}

/// The breaks that the [`Limits`](crate::Limits) have deferred, in the order of their hits.
#[derive(Resource, Default)]
pub struct WaitingBreaks(pub(crate) VecDeque<WaitingBreak>);

impl WaitingBreaks {
    /// Returns the number of waiting breaks.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}
