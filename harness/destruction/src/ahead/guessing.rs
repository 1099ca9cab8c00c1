//! Starts a guess, which is a fracture made ahead of its hit, for each forecast hit. Drops the guesses whose hits are
//! no longer expected.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::breaking::parent::Parent;
use crate::budget::guesses::{ForecastSource, Guess, GuessStage, Guesses};
use crate::components::body::BreakPending;
use crate::job::Job;
use crate::record::Cracks;
use crate::step::Moment;
use crate::{Breakable, GuessMade, GuessWasted};

/// The most guesses that are held at once. Further hits are not guessed, which bounds the memory of unused pieces.
const MAX_GUESSES: usize = 512;
/// The most pieces in all the guesses that are held at once. Further hits are not guessed.
const MAX_GUESSED_PIECES: usize = 20_000;

pub(super) struct ExpectedHit {
    pub body: Entity,
    /// The present world-space position of the spot on the body that will be struck.
    pub point: Vec3,
    pub due: Moment,
}

/// This step's forecasts. Each replaces all the earlier forecasts of its source.
#[derive(Resource, Default)]
pub(super) struct Forecasts(pub Vec<(ForecastSource, Vec<ExpectedHit>)>);

pub(super) fn is_guessable(body: &Breakable) -> bool {
    body.kind.abilities.fractures_ahead && body.can_break()
}

pub(super) fn follow_forecasts(world: &mut World) {
    if world.resource::<Forecasts>().0.is_empty() && world.resource::<Guesses>().0.is_empty() {
        return;
    }
    let forecasts = std::mem::take(&mut world.resource_mut::<Forecasts>().0);
    let (wasted, made) = world.resource_scope(|world, guesses: Mut<Guesses>| {
        let Guesses(guesses) = guesses.into_inner();
        let is_whole = |body| world.get::<Breakable>(body).is_some() && world.get::<BreakPending>(body).is_none();
        let renewed: HashSet<ForecastSource> = forecasts.iter().map(|(source, _)| *source).collect();
        let mut is_kept: Vec<bool> =
            guesses.iter().map(|it| is_whole(it.body) && !renewed.contains(&it.source)).collect();
        let mut unguessed = Vec::new();
        for (source, hit) in forecasts.iter().flat_map(|(source, hits)| hits.iter().map(move |hit| (*source, hit))) {
            let parent = Parent::of(world, hit.body).filter(|it| is_guessable(&it.breakable) && is_whole(hit.body));
            let Some(parent) = parent else { continue };
            let record = parent.record_at(hit.point, Cracks::Pattern);
            match guesses.iter().position(|guess| guess.source == source && guess.serves(parent.body(), &record)) {
                Some(index) => (is_kept[index], guesses[index].due) = (true, hit.due),
                None => unguessed.push((source, parent, record, hit.due)),
            }
        }

        // Old guesses are dropped before new ones are made, so that the background thread skips those that it has not
        // begun.
        let mut is_kept = is_kept.into_iter();
        let wasted = guesses.extract_if(.., |_| is_kept.next() == Some(false));
        let wasted: Vec<GuessWasted> = wasted.map(|it| GuessWasted { body: it.body, impact: it.impact }).collect();
        let (mut pieces, mut made) = (guesses.iter().map(|guess| guess.piece_count).sum::<usize>(), Vec::new());
        for (source, parent, record, due) in unguessed {
            let (body, piece_count) = (parent.entity, parent.breakable.piece_count());
            let is_full = guesses.len() == MAX_GUESSES || pieces + piece_count > MAX_GUESSED_PIECES;
            if is_full || guesses.iter().any(|guess| guess.serves(parent.body(), &record)) {
                continue;
            }
            let (impact, tolerance_m) = (record.impact_on(&parent.breakable), Guess::tolerance_for(&parent.breakable));
            let (job, offset) = (Job::new(parent.fracture(world, &record)), record.offset);
            guesses.push(Guess {
                body,
                kind: parent.breakable.kind(),
                source,
                offset,
                tolerance_m,
                impact,
                piece_count,
                due,
                job,
                stage: GuessStage::New,
            });
            pieces += piece_count;
            made.push(GuessMade { body, impact });
        }
        (wasted, made)
    });
    wasted.into_iter().for_each(|event| world.trigger(event));
    made.into_iter().for_each(|event| world.trigger(event));
}

/// Sends new guesses to the background thread. This runs at the end of a frame, since on few cores an earlier start
/// would hold up that frame's physics.
pub(super) fn send_new_guesses(mut guesses: ResMut<Guesses>) {
    for guess in guesses.0.iter_mut().filter(|guess| guess.stage == GuessStage::New) {
        guess.job.send();
        guess.stage = GuessStage::Sent;
    }
}
