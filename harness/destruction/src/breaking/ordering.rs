//! Breaks a body now, or when the limits allow.
//!
//! When a waiting break is applied depends only on simulated time and on counts of breaks. If its pieces are not ready
//! then, the frame waits for them.

use bevy::prelude::*;

use super::parent::Parent;
use crate::budget::runaway;
use crate::budget::waiting::{Waiting, WaitingBreaks};
use crate::cause::Cause;
use crate::components::body::{BreakPending, Standing};
use crate::error::report;
use crate::job::Job;
use crate::record::Cracks;
use crate::step::{Clocks, has_lasted};
use crate::{DestructionError, Limits, Methods, method, structure};

/// Breaks a body by its method's pattern.
pub(super) fn strike(world: &mut World, body: Entity, cause: Cause) {
    crack(world, body, cause, Cracks::Pattern);
}

pub(super) fn crack(world: &mut World, body: Entity, cause: Cause, cracks: Cracks) {
    let Some(parent) = Parent::of(world, body).filter(|_| world.get::<BreakPending>(body).is_none()) else { return };
    if !runaway::admit(world, &parent.breakable, parent.breakable.piece_count()) {
        return;
    }
    let _span = parent.enter_span();
    let (record, limits) = (parent.record_of(cause, cracks), *world.resource::<Limits>());
    if !limits.defers_breaks() {
        let outcome = parent.break_now(world, record, cause, None);
        return report(world, outcome);
    }
    let (object, breakable) = (parent.breakable.object(), parent.breakable);
    // A method that only hands out what it has prepared gains nothing from another thread.
    let job = (limits.background_frames.is_some() && breakable.kind.abilities.fractures_at_hit).then(|| {
        let (method, record) = (world.resource::<Methods>().of(&breakable).clone(), record.clone());
        Job::start(move || method::fracture(&*method, &breakable, &record))
    });
    let hit_at = Clocks::of_body(world, body).now();
    let was_standing = world.entity_mut(body).insert(BreakPending).take::<Standing>().is_some();
    world.resource_mut::<WaitingBreaks>().0.push_back(Waiting {
        body,
        object,
        record,
        cause,
        hit_at,
        job,
        was_standing,
    });
}

pub(super) fn apply_due_breaks(world: &mut World) {
    if world.resource::<WaitingBreaks>().0.is_empty() {
        return;
    }
    let limits = *world.resource::<Limits>();
    for _ in 0..limits.breaks_per_frame.unwrap_or(u32::MAX) {
        let clocks = world.resource::<Clocks>();
        let is_due =
            |waiting: &Waiting| has_lasted(clocks.since_s(waiting.hit_at), limits.background_frames.unwrap_or(0));
        let due = world.resource::<WaitingBreaks>().0.iter().position(is_due);
        let Some(waiting) = due.and_then(|due| world.resource_mut::<WaitingBreaks>().0.remove(due)) else { break };
        let cause = waiting.cause;
        let outcome = apply(world, waiting);
        report(world, outcome);
        structure::settle(world, Some(cause));
    }
}

/// Applies an object's waiting breaks now, for a request that needs their pieces.
pub(super) fn hurry(world: &mut World, object: Entity) {
    let queue = &mut world.resource_mut::<WaitingBreaks>().into_inner().0;
    let own: std::collections::VecDeque<Waiting>;
    (own, *queue) = std::mem::take(queue).into_iter().partition(|waiting| waiting.object == object);
    for waiting in own {
        let outcome = apply(world, waiting);
        report(world, outcome);
    }
}

fn apply(world: &mut World, waiting: Waiting) -> Result<(), DestructionError> {
    let Waiting { body, record, cause, hit_at, job, was_standing, .. } = waiting;
    // The game may have despawned it meanwhile, or made it unbreakable.
    let outcome = Parent::of(world, body).map_or(Ok(()), |parent| {
        let _span = parent.enter_span();
        let clocks = world.resource::<Clocks>();
        let delay_frames = Some(clocks.frames_since(hit_at));
        // The body may have moved since it was struck.
        let cause = Cause { point: parent.pose.transform_point(record.offset), ..cause };
        let Some(job) = job else { return parent.break_now(world, record, cause, delay_frames) };
        let pieces = job.finish().flatten().map_err(|error| parent.failure(error))?;
        parent.replace(world, pieces.unwrap_or_default(), record, cause, delay_frames);
        Ok(())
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
