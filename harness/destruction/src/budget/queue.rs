//! Breaks that the limits put off: to a later frame, or to another thread.
//!
//! When a break is applied depends only on counts of frames and breaks. If its pieces are not ready
//! then, the frame waits for them.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::background::{Background, Ticket};
use super::runaway;
use crate::body::{Doomed, Standing};
use crate::breaking::{Cause, Parent};
use crate::error::report;
use crate::method::Methods;
use crate::push::Force;
use crate::schedule::Step;
use crate::{Collecting, DestructionError, Limits};

struct Waiting {
    body: Entity,
    object: Entity,
    cause: Cause,
    hit_frame: u32,
    ticket: Option<Ticket>,
    was_standing: bool,
}

/// The breaks that the [`Limits`] have put off, in the order of their hits.
#[derive(Resource, Default)]
pub struct WaitingBreaks(VecDeque<Waiting>);

impl WaitingBreaks {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// Breaks a body that is struck at a point of the world: now, or when the limits allow.
pub(crate) fn strike(world: &mut World, body: Entity, point: Vec3, force: Force) {
    let Some(parent) = Parent::of(world, body) else { return };
    if !runaway::admit(world, &parent.breakable, parent.breakable.piece_count()) {
        return;
    }
    let _span = parent.enter_span();
    let (cause, limits) = (parent.struck_at(point, force), *world.resource::<Limits>());
    if !limits.defers_breaks() {
        let outcome = parent.fracture(world, &cause.impact).map(|pieces| parent.replace(world, pieces, cause));
        return report(world, outcome);
    }
    let ticket =
        (limits.background_frames.is_some() && parent.breakable.kind.abilities.runs_in_background).then(|| {
            let method = Methods::of(world, &parent.breakable);
            world.get_resource_or_init::<Background>().start(method, &parent.breakable, cause.impact)
        });
    let (object, hit_frame) = (parent.breakable.object(), world.resource::<Step>().frame);
    let was_standing = world.entity_mut(body).insert(Doomed).take::<Standing>().is_some();
    world.resource_mut::<WaitingBreaks>().0.push_back(Waiting { body, object, cause, hit_frame, ticket, was_standing });
}

pub(crate) fn apply_due_breaks(world: &mut World) {
    let (frame, limits) = (world.resource::<Step>().frame, *world.resource::<Limits>());
    let is_due = |waiting: &mut Waiting| frame - waiting.hit_frame >= limits.background_frames.unwrap_or(0);
    for _ in 0..limits.breaks_per_frame.unwrap_or(u32::MAX) {
        let Some(waiting) = world.resource_mut::<WaitingBreaks>().0.pop_front_if(is_due) else { break };
        let outcome = apply(world, waiting);
        report(world, outcome);
    }
}

/// Applies an object's waiting breaks now, since a cut needs its pieces.
pub(crate) fn hurry(world: &mut World, object: Entity) {
    let queue = &mut world.resource_mut::<WaitingBreaks>().into_inner().0;
    let own: VecDeque<Waiting>;
    (own, *queue) = std::mem::take(queue).into_iter().partition(|waiting| waiting.object == object);
    for waiting in own {
        let outcome = apply(world, waiting);
        report(world, outcome);
    }
}

fn apply(
    world: &mut World,
    Waiting { body, mut cause, hit_frame, ticket, was_standing, .. }: Waiting,
) -> Result<(), DestructionError> {
    // The game may have despawned it meanwhile.
    let Some(parent) = Parent::of(world, body) else { return Ok(()) };
    let _span = parent.enter_span();
    let pieces = match ticket {
        Some(ticket) => {
            world.trigger(Collecting { impact: cause.impact });
            ticket.collect(world).map_err(|error| parent.failure(error))
        }
        None => parent.fracture(world, &cause.impact),
    };
    // It stays whole, and can be struck again.
    let pieces = pieces.inspect_err(|_| {
        if let Ok(mut body) = world.get_entity_mut(body) {
            body.remove::<Doomed>();
            if was_standing {
                body.insert(Standing);
            }
        }
    })?;
    let delay_frames = world.resource::<Step>().frame - hit_frame;
    if let Force::Ball(blow) = &mut cause.force {
        blow.is_late = delay_frames > 0;
    }
    // The body may have moved since it was struck.
    let point = parent.pose.transform_point((cause.impact.position - parent.breakable.shape.centroid()).as_vec3());
    parent.replace(world, pieces, Cause { point, delay_frames: Some(delay_frames), ..cause });
    Ok(())
}
