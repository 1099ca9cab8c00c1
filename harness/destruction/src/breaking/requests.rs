//! Carries out the events that ask for a break.

use bevy::prelude::*;

use super::cuts::{self, Bodies};
use super::parent::Parent;
use super::{blasts, parallel, timing};
use crate::assets::Unprepared;
use crate::budget::runaway;
use crate::cause::Cause;
use crate::components::body::BreakPending;
use crate::error::report;
use crate::force::Force;
use crate::impact::owners::Owners;
use crate::impact::queue::{Hits, Request};
use crate::record::Cracks;
use crate::shape::offset_from;
use crate::{Blast, BreakRecord, Breakable, Cut, DestructionError, Rebreak, Shatter, Strike, structure};

pub(super) fn carry_out(world: &mut World, bodies: &mut Bodies, requests: Vec<Request>) {
    let foreseen = requests.iter().filter(|request| is_usable(request)).filter_map(|request| break_of(world, request));
    parallel::fracture_in_parallel(world, foreseen.collect());
    let mut waiting = Vec::new();
    for request in requests {
        if !is_usable(&request) {
            error!("{request:?} is left out: give it finite numbers, and no length or energy of zero");
            continue;
        }
        if target_of(world, &request).is_some_and(|target| world.resource::<Unprepared>().contains(target)) {
            waiting.push(request);
            continue;
        }
        let by = match &request {
            Request::Strike(strike) | Request::Shatter(Shatter { strike, .. }) => strike.by,
            Request::Blast(Blast { by, .. }) | Request::Cut(Cut { by, .. }) => *by,
            Request::Rebreak(_) => None,
        };
        let outcome = match request {
            Request::Strike(strike) => {
                struck_body(world, strike).into_iter().for_each(|body| timing::strike(world, body, cause_of(strike)));
                Ok(())
            }
            Request::Shatter(request) => shatter(world, &request),
            Request::Blast(blast) => {
                blasts::set_off(world, blast);
                Ok(())
            }
            Request::Cut(cut) => cuts::cut(world, bodies, cut),
            Request::Rebreak(request) => rebreak(world, bodies, request),
        };
        report(world, outcome);
        structure::settle(world, Some(Cause::new(Vec3::ZERO, Force::Crash, by)));
    }
    if !waiting.is_empty() {
        world.resource_mut::<Hits>().requests.splice(..0, waiting);
    }
}

fn target_of(world: &World, request: &Request) -> Option<Entity> {
    match request {
        Request::Strike(strike) | Request::Shatter(Shatter { strike, .. }) => Owners::in_world(world, strike.body),
        Request::Cut(Cut { object, .. }) | Request::Rebreak(Rebreak { object, .. }) => Some(*object),
        Request::Blast(_) => None,
    }
}

pub(crate) fn is_usable(request: &Request) -> bool {
    let is_finite = |strike: &Strike| strike.point.is_finite() && strike.speed.is_finite();
    match request {
        Request::Strike(strike) => is_finite(strike),
        Request::Shatter(Shatter { strike, sites }) => is_finite(strike) && sites.iter().all(|site| site.is_finite()),
        Request::Blast(Blast { position, radius, energy_j, .. }) => {
            position.is_finite() && [radius, energy_j].iter().all(|size| size.is_finite() && **size > 0.0)
        }
        Request::Cut(Cut { point, normal, speed, .. }) => {
            point.is_none_or(Vec3::is_finite) && normal.try_normalize().is_some() && speed.is_finite()
        }
        Request::Rebreak(Rebreak { record, .. }) => record.offset.is_finite() && record.force.is_usable(),
    }
}

pub(crate) fn struck_body(world: &World, strike: Strike) -> Option<Entity> {
    let body = Owners::in_world(world, strike.body)?;
    (world.get::<Breakable>(body)?.can_break() && world.get::<BreakPending>(body).is_none()).then_some(body)
}

fn cause_of(strike: Strike) -> Cause {
    Cause::new(strike.point, Force::Burst { speed: strike.speed }, strike.by)
}

/// Returns the break that a request makes at once, if it names one body.
fn break_of(world: &World, request: &Request) -> Option<(Parent, BreakRecord)> {
    match request {
        Request::Strike(strike) => timing::break_at(world, struck_body(world, *strike)?, strike.point, Cracks::Pattern),
        Request::Shatter(request) => break_at_sites(world, request),
        Request::Cut(_) | Request::Blast(_) | Request::Rebreak(_) => None,
    }
}

fn break_at_sites(world: &World, Shatter { strike, sites }: &Shatter) -> Option<(Parent, BreakRecord)> {
    let parent = Parent::of(world, struck_body(world, *strike)?)?;
    let sites = sites.iter().map(|site| offset_from(&parent.pose, *site)).collect();
    let record = parent.record_of(cause_of(*strike), Cracks::Sites(sites));
    Some((parent, record))
}

fn shatter(world: &mut World, request: &Shatter) -> Result<(), DestructionError> {
    let Some((parent, record)) = break_at_sites(world, request) else { return Ok(()) };
    break_as_recorded(world, parent, record, cause_of(request.strike))
}

fn rebreak(
    world: &mut World,
    bodies: &mut Bodies,
    Rebreak { object, record }: Rebreak,
) -> Result<(), DestructionError> {
    timing::apply_waiting_breaks(world, object);
    let is_it = |body: &Breakable| body.object() == object && body.lineage == record.body;
    let whole = world.get(object).is_some_and(is_it).then_some(object);
    let body = whole.or_else(|| bodies.iter(world).find(|(.., body)| is_it(body)).map(|(body, ..)| body));
    let Some(parent) = body.and_then(|body| Parent::of(world, body)) else {
        let own = bodies.iter(world).find(|(.., body)| body.object() == object);
        return Err(DestructionError::Object {
            object: own.map_or(object.to_string(), |(.., body)| body.name().into()),
            cause: "the body that a record names is not there; give an object's records once each and in order, and \
                    let nothing else break or clear its pieces"
                .into(),
        });
    };
    let place = |offset| parent.pose.transform_point(offset);
    let cause = Cause::new(place(record.offset), record.force.mapped(parent.pose.rotation, place), None);
    break_as_recorded(world, parent, record, cause)
}

fn break_as_recorded(
    world: &mut World,
    parent: Parent,
    record: BreakRecord,
    cause: Cause,
) -> Result<(), DestructionError> {
    if !runaway::admit(world, &parent.breakable, record.piece_count(&parent.breakable)) {
        return Ok(());
    }
    let _span = parent.enter_span();
    parent.break_now(world, (record, None), cause, None)
}
