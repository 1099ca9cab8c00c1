//! Breaks a body now, or when the limits allow.
//!
//! When a waiting break is applied depends only on simulated time and on counts of breaks. If its pieces are not ready
//! then, the frame waits for them.

use bevy::prelude::*;

use super::parallel;
use super::parent::Parent;
use crate::budget::guesses::Guesses;
use crate::budget::runaway;
use crate::budget::waiting::{WaitingBreak, WaitingBreaks};
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::error::report;
use crate::job::Job;
use crate::record::Cracks;
use crate::step::{Clocks, has_lasted};
use crate::{BreakRecord, DestructionError, Limits, structure};

pub(super) fn strike(world: &mut World, body: Entity, cause: Cause) {
    break_or_defer(world, body, cause, Cracks::Pattern);
}

/// Returns the body and the record of the break that [`break_or_defer`] would make at a point. Returns `None` if the
/// limits may defer breaks.
pub(super) fn break_at(world: &World, body: Entity, point: Vec3, cracks: Cracks) -> Option<(Parent, BreakRecord)> {
    if world.resource::<Limits>().defers_breaks() {
        return None;
    }
    let parent = Parent::of(world, body)?;
    let record = parent.record_at(point, cracks);
    Some((parent, record))
}

pub(super) fn break_or_defer(world: &mut World, body: Entity, cause: Cause, cracks: Cracks) {
    let Some(parent) = Parent::of(world, body).filter(|_| world.get::<BreakPending>(body).is_none()) else { return };
    if !runaway::admit(world, &parent.breakable, parent.breakable.piece_count()) {
        return;
    }
    let _span = parent.enter_span();
    let (mut record, limits) = (parent.record_of(cause, cracks), *world.resource::<Limits>());
    let guess = world.resource_mut::<Guesses>().take_serving(parent.body(), &record);
    // The record has to reproduce the guessed pieces, so it holds the point that they were made for.
    record.offset = guess.as_ref().map_or(record.offset, |guess| guess.offset);
    let (was_guessed, job) = (guess.is_some(), guess.map(|guess| guess.job));
    if limits.breaks_per_frame.is_none() && (was_guessed || !limits.defers_breaks()) {
        let outcome = parent.break_now(world, (record, job), cause, limits.defers_breaks().then_some(0));
        return report(world, outcome);
    }
    // A method that only swaps in pre-fractured pieces gains nothing from another thread.
    let is_for_background = limits.background_frames.is_some() && parent.breakable.kind.abilities.fractures_at_hit;
    let job = job.or_else(|| is_for_background.then(|| Job::start(parent.fracture(world, &record))));
    let object = parent.breakable.object();
    let hit_at = Clocks::of_body(world, body).now();
    let was_standing = world.entity_mut(body).insert(BreakPending).take::<Standing>().is_some();
    world.resource_mut::<WaitingBreaks>().0.push_back(WaitingBreak {
        body,
        object,
        record,
        cause,
        hit_at,
        job,
        was_guessed,
        was_standing,
    });
}

pub(super) fn apply_due_breaks(world: &mut World) {
    if world.resource::<WaitingBreaks>().0.is_empty() {
        return;
    }
    let (limits, clocks) = (*world.resource::<Limits>(), world.resource::<Clocks>());
    let is_due = |waiting: &WaitingBreak| {
        waiting.was_guessed || has_lasted(clocks.since_s(waiting.hit_at), limits.background_frames.unwrap_or(0))
    };
    let indices = world.resource::<WaitingBreaks>().0.iter().enumerate().filter(|(_, waiting)| is_due(waiting));
    let most = limits.breaks_per_frame.map_or(usize::MAX, |most| most as usize);
    let indices: Vec<usize> = indices.map(|(index, _)| index).take(most).collect();
    let queue = &mut world.resource_mut::<WaitingBreaks>().into_inner().0;
    let mut due: Vec<WaitingBreak> =
        indices.iter().zip(0..).filter_map(|(index, gone)| queue.remove(index - gone)).collect();
    parallel::fracture_waiting(world, &mut due);
    for waiting in due {
        let cause = waiting.cause;
        let outcome = apply(world, waiting);
        report(world, outcome);
        structure::settle(world, Some(cause));
    }
}

/// Applies an object's waiting breaks at once, for a request that needs their pieces.
pub(super) fn apply_waiting_breaks(world: &mut World, object: Entity) {
    let queue = &mut world.resource_mut::<WaitingBreaks>().into_inner().0;
    let own: std::collections::VecDeque<WaitingBreak>;
    (own, *queue) = std::mem::take(queue).into_iter().partition(|waiting| waiting.object == object);
    for waiting in own {
        let outcome = apply(world, waiting);
        report(world, outcome);
    }
}

fn apply(world: &mut World, waiting: WaitingBreak) -> Result<(), DestructionError> {
    let WaitingBreak { body, record, cause, hit_at, job, was_standing, .. } = waiting;
    // The game may have despawned the body meanwhile, or made it unbreakable.
    let outcome = Parent::of(world, body).map_or(Ok(()), |parent| {
        let _span = parent.enter_span();
        let clocks = world.resource::<Clocks>();
        let delay_frames = Some(clocks.frames_since(hit_at));
        // The body may have moved since it was struck.
        let cause = Cause { point: parent.pose.transform_point(record.offset), ..cause };
        parent.break_now(world, (record, job), cause, delay_frames)
    });
    // A body that is still there has stayed whole, and can be struck again.
    if let Ok(mut body) = world.get_entity_mut(body) {
        body.remove::<BreakPending>();
        if was_standing {
            body.insert(Standing);
        }
    }
    outcome
}
