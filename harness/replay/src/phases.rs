//! The schedules that a replay times as its script and physics phases.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use shatterbench_destruction::Physics;

/// The schedule of a scene's script, its hits and its fracture. It follows `Update`, and both are timed as `script`.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Script;

pub(crate) fn add_to(app: &mut App) {
    Physics::add_to(app);
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(Physics, Script);
}
