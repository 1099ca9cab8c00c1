//! Simulated time. Nothing here reads a clock, so a fixed step makes a game deterministic.

use bevy::prelude::*;
use bevy_rapier3d::plugin::context::SimulationToRenderTime;
use bevy_rapier3d::prelude::*;

/// The length of the frames in which the [`Limits`](crate::Limits) count simulated time.
const FRAME_S: f64 = 1.0 / 60.0;
/// The share of a frame by which rounding may leave a sum of steps short of a whole number of frames.
const FRAME_ROUNDING: f64 = 1e-3;

pub(crate) fn has_lasted(time_s: f64, frames: u32) -> bool {
    time_s / FRAME_S >= f64::from(frames) - FRAME_ROUNDING
}

/// What one run of Rapier's schedule simulates in one context.
#[derive(Clone, Copy, Default)]
pub(crate) struct Step {
    /// The simulated time that the step covers. It is zero in a pause, and between the steps of
    /// `TimestepMode::Interpolated`.
    pub duration_s: f32,
    /// The number of times that Rapier runs its pipeline in that time.
    pub substeps: u32,
}

impl Step {
    fn coming(mode: TimestepMode, delta_s: f32, lag: &SimulationToRenderTime) -> Self {
        let (duration_s, substeps) = match mode {
            TimestepMode::Fixed { dt, substeps } => (dt, substeps as u32),
            TimestepMode::Variable { max_dt, time_scale, substeps } => {
                ((delta_s * time_scale).min(max_dt), substeps as u32)
            }
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                let steps = ((lag.diff + delta_s) / dt).ceil().max(0.0);
                (steps * dt * time_scale, (steps as u32).saturating_mul(substeps as u32))
            }
        };
        if duration_s > 0.0 { Self { duration_s, substeps } } else { Self::default() }
    }

    pub(crate) fn is_paused(self) -> bool {
        self.substeps == 0
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ContextClock {
    pub context: Option<Entity>,
    /// The simulated time that has passed before the coming step.
    elapsed_s: f64,
    pub last: Step,
    pub coming: Step,
}

impl ContextClock {
    pub(crate) fn now(self) -> Moment {
        Moment { context: self.context, time_s: self.elapsed_s }
    }

    pub(crate) fn later(self, time_s: f32) -> Moment {
        Moment { context: self.context, time_s: self.elapsed_s + f64::from(time_s) }
    }

    /// Returns the moment that is `time_s` from now, rounded up to whole steps, plus `extra_steps`.
    pub(crate) fn after(self, time_s: f32, extra_steps: f32) -> Moment {
        let step_s = self.coming.duration_s;
        // The half step keeps the moment clear of any rounding in the sum of steps.
        let time_s = if step_s > 0.0 { ((time_s / step_s).ceil() + extra_steps + 0.5) * step_s } else { time_s };
        self.later(time_s)
    }
}

/// A time on one context's clock.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    context: Option<Entity>,
    time_s: f64,
}

/// The clock of each Rapier context. One may be paused while another runs.
#[derive(Resource, Default)]
pub(crate) struct Clocks {
    /// The number of times that Rapier's schedule has run.
    pub runs: u32,
    default_context: Option<Entity>,
    clocks: Vec<ContextClock>,
}

impl Clocks {
    /// Returns the clock of a body's context. A body has no link until Rapier has seen it.
    pub(crate) fn of(&self, link: Option<&RapierContextEntityLink>) -> ContextClock {
        self.of_context(link.map(|link| link.0).or(self.default_context))
    }

    pub(crate) fn of_body(world: &World, body: Entity) -> ContextClock {
        world.resource::<Self>().of(world.get(body))
    }

    pub(crate) fn of_context(&self, context: Option<Entity>) -> ContextClock {
        self.clocks.iter().find(|clock| clock.context == context).copied().unwrap_or_default()
    }

    /// Returns the simulated time since a moment, which is negative before it.
    pub(crate) fn since_s(&self, moment: Moment) -> f64 {
        let clock = self.of_context(moment.context);
        if clock.context.is_some() { clock.elapsed_s - moment.time_s } else { f64::INFINITY }
    }

    /// Returns the present moment on the clock that `moment` belongs to.
    pub(crate) fn now_beside(&self, moment: Moment) -> Moment {
        self.of_context(moment.context).now()
    }

    /// Returns the number of frames until a moment, or 0 once it has come.
    pub(crate) fn frames_until(&self, moment: Moment) -> u32 {
        (-self.since_s(moment) / FRAME_S).round() as u32
    }

    pub(crate) fn frames_since(&self, moment: Moment) -> u32 {
        (self.since_s(moment) / FRAME_S).round() as u32
    }
}

type ClockContextData =
    (Entity, &'static SimulationToRenderTime, &'static RapierConfiguration, Has<DefaultRapierContext>);

pub(crate) fn advance_clocks(
    mut all: ResMut<Clocks>,
    mode: Option<Res<TimestepMode>>,
    time: Res<Time>,
    contexts: Query<ClockContextData>,
) {
    all.runs = all.runs.wrapping_add(1);
    all.clocks.retain(|clock| clock.context.is_some_and(|context| contexts.contains(context)));
    for (context, lag, configuration, is_default) in &contexts {
        let mode = mode.as_deref().filter(|_| configuration.physics_pipeline_active);
        let coming = mode.map(|mode| Step::coming(*mode, time.delta_secs(), lag)).unwrap_or_default();
        match all.clocks.iter_mut().find(|clock| clock.context == Some(context)) {
            Some(clock) => {
                clock.elapsed_s += f64::from(clock.coming.duration_s);
                (clock.last, clock.coming) = (clock.coming, coming);
            }
            None => all.clocks.push(ContextClock { context: Some(context), coming, ..default() }),
        }
        if is_default {
            all.default_context = Some(context);
        }
    }
}
