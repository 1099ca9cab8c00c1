//! Where in a frame things break, and the count of those frames.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_rapier3d::prelude::TimestepMode;

/// A paused game's step is taken as this, so that a time can be divided by it.
const SHORTEST_STEP_S: f32 = 1e-4;

/// The schedule of hits and fracture. It follows Bevy's `Update`, and a recorder times both as `script`.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Script;

/// A schedule for Rapier to run in, which a recorder times as `physics`. It follows [`Script`].
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Physics;

/// Puts [`Script`] and [`Physics`] in the frame, unless they are there.
pub fn add_schedules(app: &mut App) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    if !order.labels.contains(&Script.intern()) {
        order.insert_before(PostUpdate, Script);
        order.insert_before(PostUpdate, Physics);
    }
}

/// The plugin's work in [`Script`], in this order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DestructionSystems {
    /// New [`Fragile`](crate::Fragile) entities get their bodies.
    Prepare,
    /// What crashed in the last step breaks.
    Collisions,
    /// Each [`Projectile`](crate::Projectile) is swept through the coming step.
    Projectiles,
    /// The events that ask for a break are carried out, and then the breaks whose turn has come.
    Requests,
    /// Debris is cleared, as the [`Limits`](crate::Limits) say.
    Debris,
}

/// The coming step of the physics. Nothing here reads a clock, so a fixed step makes a game deterministic.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Step {
    pub frame: u32,
    pub duration_s: f32,
}

impl Step {
    pub(crate) fn advance(world: &mut World) {
        let delta_s = world.get_resource::<Time>().map_or(0.0, Time::delta_secs);
        let duration_s = match world.get_resource().copied().unwrap_or_default() {
            TimestepMode::Fixed { dt, .. } => dt,
            TimestepMode::Variable { max_dt, time_scale, .. } => (delta_s * time_scale).min(max_dt),
            TimestepMode::Interpolated { dt, time_scale, .. } => dt * (delta_s / dt).ceil() * time_scale,
        };
        let mut step = world.resource_mut::<Self>();
        *step = Self { frame: step.frame + 1, duration_s: duration_s.max(SHORTEST_STEP_S) };
    }

    pub(crate) fn is_paused(self) -> bool {
        self.duration_s <= SHORTEST_STEP_S
    }

    /// The frame by which this much time will have passed.
    pub(crate) fn frame_after(self, time_s: f32) -> u32 {
        self.frame.saturating_add((time_s / self.duration_s).ceil() as u32)
    }
}
