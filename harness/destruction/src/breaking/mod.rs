//! The one exclusive system of a step: it takes the queued hits and requests, and swaps bodies for their pieces.

mod blasts;
mod blowout;
mod cuts;
mod flights;
mod hits;
mod inheritance;
mod joints;
mod ordering;
mod parent;
mod requests;
mod shields;
mod spawning;

use std::mem::take;

use bevy::prelude::*;

use crate::DestructionSystems;
use crate::impact::queue::Hits;
use crate::schedule::add_before_rapier;
use crate::structure::{self, Collapse};

pub(crate) fn add_to(app: &mut App) {
    let joints = joints::Joints::new(app.world_mut());
    app.init_resource::<parent::LeftStanding>()
        .insert_resource(joints)
        .add_systems(PostStartup, spawning::create_archetype);
    add_before_rapier(app, |_, schedule| _ = schedule.add_systems(break_bodies.in_set(DestructionSystems::Break)));
}

fn break_bodies(world: &mut World, bodies: &mut cuts::Bodies) {
    structure::join(world);
    let Hits { collisions, flights, requests, .. } = world.resource_mut::<Hits>().into_inner();
    let (collisions, flights, requests) = (take(collisions), take(flights), take(requests));
    if !(collisions.is_empty() && flights.is_empty() && requests.is_empty()) {
        collisions.into_iter().for_each(|collision| hits::collide(world, collision));
        flights.iter().for_each(|flight| flights::fly(world, flight));
        requests::carry_out(world, bodies, requests);
    }
    if structure::is_active(world) {
        structure::settle(world, None);
        for Collapse { body, cause, cracks } in structure::advance(world) {
            ordering::crack(world, body, cause, cracks);
        }
    }
    ordering::apply_due_breaks(world);
    if structure::is_active(world) {
        structure::settle(world, None);
        structure::note_motion(world);
    }
    world.resource_mut::<parent::LeftStanding>().0.clear();
}
