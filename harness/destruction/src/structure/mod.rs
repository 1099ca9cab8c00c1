//! Structures: objects with [`Support`] and their pieces, bonded to each other and to what they stand on.
//!
//! A member with a path of bonds to an anchor is a fixed body, which costs the physics nothing. Members that lose that
//! path fall together, as one [`Cluster`](crate::Cluster). This module breaks no body itself, but returns a
//! [`Collapse`] for each that has to break.

mod clusters;
mod damage;
mod falling;
mod graph;
mod joining;
mod landing;
mod level_parts;
mod loads;
mod patches;
mod splitting;

use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

use crate::cause::Cause;
use crate::record::Cracks;
use crate::{Breakable, Support};
pub(crate) use damage::{damage, is_blown_out, knock_out};
pub(crate) use falling::settle;
use graph::Graph;
pub(crate) use joining::join;
pub(crate) use landing::note_motion;
pub use level_parts::{Part, unheld};
pub(crate) use splitting::replace;

/// Every structure of the world. The resource exists once the first [`Support`] has been added.
#[derive(Resource, Default)]
pub(crate) struct Structures {
    graph: Graph,
    /// The colliders that are new since the last step.
    new_colliders: Vec<Entity>,
    clusters: Vec<Entity>,
    analysis: Option<loads::Analysis>,
}

/// A body that has to break, because it has landed or is overloaded.
pub(crate) struct Collapse {
    pub body: Entity,
    pub cause: Cause,
    pub cracks: Cracks,
}

pub(crate) fn add_to(app: &mut App) {
    app.add_observer(|_: On<Add, Support>, mut commands: Commands| commands.queue(start));
}

/// Adds the resource and the observers of structures. This waits for the first [`Support`], so that a game with none
/// pays nothing.
fn start(world: &mut World) {
    if world.contains_resource::<Structures>() {
        return;
    }
    world.init_resource::<Structures>();
    world.add_observer(|it: On<Insert, Collider>, all: Query<&Breakable>, mut structures: ResMut<Structures>| {
        if !all.get(it.entity).is_ok_and(|body| body.generation > 0) {
            structures.new_colliders.push(it.entity);
        }
    });
    world.add_observer(|it: On<Remove, (Collider, Breakable)>, mut structures: ResMut<Structures>| {
        if let Some(node) = structures.graph.key_of(it.entity) {
            structures.graph.remove(node);
            // An object that was made unbreakable goes on as an anchor.
            structures.new_colliders.push(it.entity);
        }
    });
}

pub(crate) fn is_member(world: &World, body: Entity) -> bool {
    let graph = world.get_resource::<Structures>().map(|it| &it.graph);
    graph.is_some_and(|graph| graph.key_of(body).is_some_and(|node| graph.nodes[node].member.is_some()))
}

pub(crate) fn is_active(world: &World) -> bool {
    world.get_resource::<Structures>().is_some_and(|it| {
        !(it.graph.disturbed.is_empty() && it.graph.unsolved.is_empty() && it.analysis.is_none())
            || it.clusters.iter().any(|cluster| !landing::is_at_rest(world, *cluster))
    })
}

/// Breaks up what has landed in the last step, and does one step's work on the loads.
pub(crate) fn advance(world: &mut World) -> Vec<Collapse> {
    let _span = info_span!("structure").entered();
    let mut collapses = landing::break_up(world);
    collapses.extend(loads::advance(world));
    collapses
}

/// Bonds the new objects and solves their loads, without spreading the work over frames.
pub(crate) fn stand_as_modelled(world: &mut World) {
    world.flush();
    join(world);
    if world.contains_resource::<Structures>() {
        loads::solve_as_modelled(world);
    }
}
