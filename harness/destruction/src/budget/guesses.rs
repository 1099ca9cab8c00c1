//! Stores guesses: fractures that are made ahead of a forecast hit.

use bevy::prelude::*;

use super::waiting::FractureJob;
use crate::record::Cracks;
use crate::step::Moment;
use crate::{BreakRecord, Breakable, Impact};

/// The farthest that a hit may land from its guess for the guess to be used, in metres. The least of this,
/// [`TOLERANCE_IN_LENGTHS`] and [`TOLERANCE_IN_RADII`] applies, and the docs of `Predictive` state them all.
const TOLERANCE_M: f64 = 0.05;
/// The farthest that a hit may land from its guess, as a share of the body's length.
const TOLERANCE_IN_LENGTHS: f64 = 0.05;
/// The farthest that a hit may land from its guess, as a share of the `radius` of a partial fracture.
const TOLERANCE_IN_RADII: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ForecastSource {
    Projectile(Entity),
    Announcement(u64),
}

pub(crate) struct Guess {
    pub body: Entity,
    /// The body's kind, which changes if it is prepared again.
    pub kind: usize,
    pub source: ForecastSource,
    /// The vector from the body's centroid to the expected hit, in the body's frame.
    pub offset: Vec3,
    pub tolerance_m: f32,
    pub impact: Impact,
    pub piece_count: usize,
    pub due: Moment,
    pub job: FractureJob,
    pub stage: GuessStage,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GuessStage {
    /// The job has yet to go to the background thread.
    New,
    Sent,
    Uploaded,
}

impl Guess {
    pub(crate) fn tolerance_for(body: &Breakable) -> f32 {
        let by_radius = body.settings().radius.map_or(f64::INFINITY, |radius| TOLERANCE_IN_RADII * radius);
        TOLERANCE_M.min(TOLERANCE_IN_LENGTHS * body.shape.length()).min(by_radius) as f32
    }

    pub(crate) fn serves(&self, body: (Entity, &Breakable), record: &BreakRecord) -> bool {
        (self.body, self.kind) == (body.0, body.1.kind())
            && record.cracks == Cracks::Pattern
            && record.offset.distance(self.offset) <= self.tolerance_m
    }
}

/// The guesses whose hits are still expected, oldest first.
#[derive(Resource, Default)]
pub(crate) struct Guesses(pub Vec<Guess>);

impl Guesses {
    pub(crate) fn serving(&self, body: (Entity, &Breakable), record: &BreakRecord) -> Option<&Guess> {
        self.0.iter().find(|guess| guess.serves(body, record))
    }

    pub(crate) fn take_serving(&mut self, body: (Entity, &Breakable), record: &BreakRecord) -> Option<Guess> {
        let index = self.0.iter().position(|guess| guess.serves(body, record))?;
        Some(self.0.remove(index))
    }
}
