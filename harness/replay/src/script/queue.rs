//! Breaks that the scene's limits put off: to a later frame, or to another thread.
//!
//! When a break is applied depends only on counts of frames and breaks. If its pieces are not ready
//! then, the frame waits for them.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Playback;
use super::background::{Background, Ticket};
use super::breaking::{Parent, Standing};
use super::push::Force;
use crate::error::Fault;
use crate::recorder::Deferral;
use crate::{Impact, ReplayError};

/// Marks a body whose break is waiting. Nothing else breaks or removes it.
#[derive(Component)]
pub(crate) struct Doomed;

struct Waiting {
    body: Entity,
    impact: Impact,
    force: Force,
    hit_frame: u32,
    ticket: Option<Ticket>,
}

/// In the order of the hits.
#[derive(Resource, Default)]
pub(super) struct Queue(VecDeque<Waiting>);

pub(super) fn put_off(world: &mut World, parent: &Parent, impact: Impact, force: Force) {
    let ticket = world.get_resource::<Background>().map(|background| background.start(&parent.breakable, impact));
    let hit_frame = world.resource::<Playback>().frame;
    world.resource_mut::<Queue>().0.push_back(Waiting { body: parent.entity, impact, force, hit_frame, ticket });
    world.entity_mut(parent.entity).insert(Doomed).remove::<Standing>();
}

pub(super) fn apply_due_breaks(world: &mut World) {
    let Playback { scene, frame } = world.resource();
    let (frame, limits) = (*frame, scene.limits);
    let is_due = |waiting: &mut Waiting| waiting.hit_frame + limits.background_frames.unwrap_or(0) <= frame;
    for _ in 0..limits.breaks_per_frame.unwrap_or(u32::MAX) {
        let Some(waiting) = world.resource_mut::<Queue>().0.pop_front_if(is_due) else { break };
        if let Err(error) = apply(world, waiting, frame) {
            return Fault::raise(world, error);
        }
    }
}

/// Applies an object's waiting breaks now, since a cut needs its pieces.
pub(super) fn hurry(world: &mut World, object: usize) -> Result<(), ReplayError> {
    let Some(mut queue) = world.get_resource_mut::<Queue>() else { return Ok(()) };
    let all = std::mem::take(&mut queue.0);
    let (own, others): (VecDeque<Waiting>, _) =
        all.into_iter().partition(|waiting| Parent::of(world, waiting.body).breakable.object == object);
    world.resource_mut::<Queue>().0 = others;
    let frame = world.resource::<Playback>().frame;
    own.into_iter().try_for_each(|waiting| apply(world, waiting, frame))
}

/// How many breaks have yet to be applied.
pub(crate) fn waiting_breaks(world: &World) -> usize {
    world.get_resource::<Queue>().map_or(0, |queue| queue.0.len())
}

fn apply(
    world: &mut World,
    Waiting { body, impact, mut force, hit_frame, ticket }: Waiting,
    frame: u32,
) -> Result<(), ReplayError> {
    let parent = Parent::of(world, body);
    let (pieces, background) = match ticket {
        Some(ticket) => {
            ticket.collect(world).map(|(pieces, time)| (pieces, Some(time))).map_err(|cause| parent.failure(cause))?
        }
        None => (parent.fracture(world, &impact)?, None),
    };
    if let Force::Ball(blow) = &mut force {
        blow.is_late = frame > hit_frame;
    }
    // The body may have moved since it was struck.
    let point = parent.pose.transform_point((impact.position - parent.breakable.shape.centroid()).as_vec3());
    parent.replace(world, point, pieces, force, Some(Deferral { frames: frame - hit_frame, background }));
    Ok(())
}
