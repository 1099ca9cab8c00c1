//! What finds a hit: swept projectiles, collisions, and the events that ask for a break.

mod blasts;
mod bullets;
pub(crate) mod collisions;
mod cuts;
pub(crate) mod enlisting;
pub(crate) mod pass_through;
pub(crate) mod requests;
mod sweep;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;

use crate::body::Chores;
use crate::budget::freezing;

pub(crate) fn fly_projectiles(world: &mut World, sweep: &mut SystemState<sweep::Sweep>) {
    enlisting::enlist_projectiles(world);
    if world.resource::<Chores>().has_frozen {
        let _ = world.run_system_cached(freezing::wake);
    }
    let (projectiles, has_bullet) = sweep.get(world).map(|sweep| sweep.projectiles_in_order()).unwrap_or_default();
    sweep::resolve_hits(world, sweep, &projectiles);
    if has_bullet {
        let _ = world.run_system_cached(bullets::stop_at_obstacles);
    }
}
