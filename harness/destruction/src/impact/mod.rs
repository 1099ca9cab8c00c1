//! Finds hits, and puts them in one queue with the events that ask for a break. Nothing here changes a body.

mod bounces;
mod collisions;
mod depth;
pub(crate) mod owners;
pub(crate) mod previous;
mod projectiles;
pub(crate) mod queue;
pub(crate) mod sweep;
pub(crate) mod touch;

use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

use crate::DestructionSystems;
use crate::schedule::{add_among_rapier, add_before_rapier};

pub(crate) fn add_to(app: &mut App) {
    queue::add_to(app);
    projectiles::add_to(app);
    app.init_resource::<previous::PreviousMotion>().add_observer(previous::note_fragile);
    add_before_rapier(app, |_, schedule| {
        let find = (collisions::find_collisions.run_if(previous::is_wanted), sweep::sweep_projectiles);
        schedule.add_systems(find.chain().in_set(DestructionSystems::FindHits));
    });
    add_among_rapier(app, |_, schedule| {
        let note = previous::note_motion.run_if(previous::is_wanted);
        schedule.add_systems(note.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation));
    });
}
