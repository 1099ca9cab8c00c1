//! Runs the fractures of one step in parallel, a whole break to a thread.
//!
//! Bodies are still replaced one at a time and in order. A method is a pure function, so making its pieces early
//! changes nothing but the time taken.

use std::cmp::Reverse;

use bevy::log::tracing::dispatcher;
use bevy::prelude::*;
use shatterbench_fracture::Threads;

use super::parent::{ParallelFractures, Parent};
use crate::budget::guesses::Guesses;
use crate::budget::waiting::{FractureJob, WaitingBreak};
use crate::components::body::BreakPending;
use crate::job::{Job, frame_threads, in_frame};
use crate::{BreakRecord, Breakable, Limits, Shape};

/// The cost of making one piece of a solid. The unit is the cost of handing one of the solid's triangles to its piece.
const TRIANGLES_PER_SOLID_PIECE: usize = 400;
/// The cost of making one piece of a flat pane, in the unit of [`TRIANGLES_PER_SOLID_PIECE`].
const TRIANGLES_PER_FLAT_PIECE: usize = 40;
/// The share of the time for which threads are busy when they all work on one break.
const THREADED_BREAK_EFFICIENCY: f64 = 0.66;

/// Makes the pieces of imminent breaks in parallel, and stores them for [`Parent::break_now`].
pub(super) fn fracture_in_parallel(world: &mut World, mut breaks: Vec<(Parent, BreakRecord)>) {
    if breaks.len() < 2 || frame_threads() < 2 {
        return;
    }
    // Breaks beyond the limit on secondary pieces may be refused, so their pieces are not made early.
    let mut room = world.resource::<Limits>().secondary_pieces as usize;
    world.resource_scope(|world, in_parallel: Mut<ParallelFractures>| {
        let (ParallelFractures(in_parallel), guesses) = (in_parallel.into_inner(), world.resource::<Guesses>());
        breaks.retain(|(parent, record)| {
            let body = parent.entity;
            if !parent.breakable.kind.abilities.fractures_at_hit
                || world.get::<BreakPending>(body).is_some()
                || in_parallel.contains_key(&body)
                || room == 0
            {
                return false;
            }
            room = room.saturating_sub(record.piece_count(&parent.breakable));
            if guesses.serving(parent.body(), record).is_none() {
                in_parallel.insert(body, (record.clone(), Job::new(parent.fracture(world, record))));
            }
            true
        });
        let jobs = breaks.iter().filter_map(|(parent, record)| {
            let guessed = guesses.serving(parent.body(), record).map(|guess| &guess.job);
            Some((&parent.breakable, guessed.or(in_parallel.get(&parent.entity).map(|(_, job)| job))?))
        });
        run_in_parallel(jobs.collect());
    });
}

/// Makes in parallel the pieces of the waiting breaks that are due, unless the background thread has made them.
pub(super) fn fracture_waiting(world: &World, due: &mut [WaitingBreak]) {
    if due.len() < 2 || frame_threads() < 2 {
        return;
    }
    let jobs = due.iter_mut().filter_map(|WaitingBreak { body, record, job, .. }| {
        let breakable = world.get::<Breakable>(*body).filter(|it| it.kind.abilities.fractures_at_hit)?;
        let parent = Parent::of(world, *body)?;
        Some((breakable, &*job.get_or_insert_with(|| Job::new(parent.fracture(world, record)))))
    });
    run_in_parallel(jobs.collect());
}

/// Runs the jobs in parallel, longest first. A job so long that the other threads would wait for it is skipped. It runs
/// at its own break instead, where all threads work on it.
fn run_in_parallel(mut jobs: Vec<(&Breakable, &FractureJob)>) {
    jobs.retain(|(_, job)| !job.is_done());
    jobs.sort_by_cached_key(|(body, _)| Reverse(cost_of(body)));
    let mut total: usize = jobs.iter().map(|(body, _)| cost_of(body)).sum();
    let speed_up = THREADED_BREAK_EFFICIENCY * frame_threads() as f64;
    let is_too_long = |(body, _): &&(&Breakable, _)| {
        let cost = cost_of(body);
        let outlasts_the_rest = cost as f64 * speed_up > total as f64;
        total -= cost;
        outlasts_the_rest
    };
    let too_long = jobs.iter().take_while(is_too_long).count();
    // The tracing dispatcher is passed on, so that a profiler installed on this thread alone still sees each object's
    // cost.
    let profiler = dispatcher::get_default(Clone::clone);
    let run = |(body, job): (&Breakable, &FractureJob)| {
        let _span = dispatcher::with_default(&profiler, || info_span!("break", object = body.name())).entered();
        job.run();
    };
    in_frame(|| Threads::map(jobs.split_off(too_long), run));
}

/// Estimates the work of breaking a body, in triangles.
fn cost_of(body: &Breakable) -> usize {
    match &body.shape {
        Shape::Solid(solid) => solid.triangle_count() + TRIANGLES_PER_SOLID_PIECE * body.piece_count(),
        Shape::Pane(_) if body.flat_pane().is_some() => TRIANGLES_PER_FLAT_PIECE * body.piece_count(),
        Shape::Pane(_) => TRIANGLES_PER_SOLID_PIECE * body.piece_count(),
    }
}
