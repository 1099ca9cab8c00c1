//! The exclusive system that takes each step's queued hits and requests, and swaps bodies for their pieces.

pub(crate) mod blasts;
mod blowout;
mod cuts;
mod flights;
mod hits;
mod inheritance;
mod joints;
mod parallel;
pub(crate) mod parent;
pub(crate) mod requests;
mod shields;
mod spawning;
mod timing;

use std::mem::take;

use bevy::prelude::*;

use crate::impact::queue::{Collision, Flight, Harm, Hits};
use crate::record::Cracks;
use crate::schedule::add_before_rapier;
use crate::structure::{self, Collapse};
use crate::{Breakable, DestructionSystems};

pub(crate) fn add_to(app: &mut App) {
    let joints = joints::JointQueries::new(app.world_mut());
    app.init_resource::<parent::LeftStanding>()
        .init_resource::<parent::ParallelFractures>()
        .insert_resource(joints)
        .add_systems(PostStartup, spawning::create_archetype);
    add_before_rapier(app, |_, schedule| _ = schedule.add_systems(break_bodies.in_set(DestructionSystems::Break)));
}

pub(crate) fn break_bodies(world: &mut World, bodies: &mut cuts::Bodies) {
    structure::join(world);
    let Hits { collisions, flights, requests, .. } = world.resource_mut::<Hits>().into_inner();
    let (collisions, flights, requests) = (take(collisions), take(flights), take(requests));
    if !(collisions.is_empty() && flights.is_empty() && requests.is_empty()) {
        fracture_hits(world, &collisions, &flights);
        collisions.into_iter().for_each(|collision| hits::collide(world, collision));
        flights.iter().for_each(|flight| flights::fly(world, flight));
        requests::carry_out(world, bodies, requests);
    }
    if structure::is_active(world) {
        structure::settle(world, None);
        let collapses = structure::advance(world);
        let break_of = |it: &Collapse| timing::break_at(world, it.body, it.cause.point, it.cracks.clone());
        parallel::fracture_in_parallel(world, collapses.iter().filter_map(break_of).collect());
        for Collapse { body, cause, cracks } in collapses {
            timing::break_or_defer(world, body, cause, cracks);
        }
    }
    timing::apply_due_breaks(world);
    if structure::is_active(world) {
        structure::settle(world, None);
        structure::note_motion(world);
    }
    world.resource_mut::<parent::LeftStanding>().0.clear();
    world.resource_mut::<parent::ParallelFractures>().0.clear();
}

/// Fractures in parallel the hits that are sure to break something. Only a round's first contact counts, since it may
/// never reach its second.
fn fracture_hits(world: &mut World, collisions: &[Collision], flights: &[Flight]) {
    let breaks = |it: &&Collision| {
        world.get::<Breakable>(it.body).is_some_and(|body| body.can_break() && body.gives_way_under(it.energy_j))
    };
    let collided = collisions.iter().filter(breaks).map(|it| (it.body, it.point));
    let first_contacts = flights.iter().filter_map(|flight| flight.contacts.first());
    let shot = first_contacts.filter(|it| it.harm == Some(Harm::Breaks)).map(|it| (it.body, it.point));
    let hits = collided.chain(shot).filter_map(|(body, point)| timing::break_at(world, body, point, Cracks::Pattern));
    parallel::fracture_in_parallel(world, hits.collect());
}
