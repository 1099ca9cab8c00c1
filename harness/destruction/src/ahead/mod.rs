//! Fracture ahead of the hit: forecasts what will break and where, and has another thread make the pieces.
//!
//! Forecasts depend on the simulation alone. Only the frame in which a mesh is uploaded depends on that thread's speed.

pub(crate) mod announcements;
mod guessing;
mod trajectories;
mod uploads;

use bevy::prelude::*;

use crate::DestructionSystems;
use crate::breaking::break_bodies;
use crate::schedule::add_before_rapier;

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<guessing::Forecasts>().add_systems(Last, guessing::send_new_guesses);
    announcements::add_to(app);
    add_before_rapier(app, |_, schedule| {
        let all = (trajectories::forecast_projectiles, look_ahead).chain();
        schedule.add_systems(all.after(break_bodies).in_set(DestructionSystems::Break));
    });
}

fn look_ahead(world: &mut World) {
    let _span = info_span!("forecast").entered();
    announcements::forecast(world);
    guessing::follow_forecasts(world);
    uploads::upload_some(world);
}
