//! The schedules that a replay times as its script and physics phases.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use shatterbench_destruction::Physics;

/// The schedule that plays a scene's script, finds the hits and fractures the bodies. It runs after Bevy's `Update`. A
/// frame's `script` phase includes the time of this schedule and the time of `Update`.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Script;

pub(crate) fn add_to(app: &mut App) {
    Physics::add_to(app);
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(Physics, Script);
}
