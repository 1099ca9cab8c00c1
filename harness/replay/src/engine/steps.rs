//! The engine's work in a frame, cut into steps that each belong to one phase.

use std::time::{Duration, Instant};

use bevy::app::{AppLabel, MainScheduleOrder, SubApps};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};
use shatterbench_destruction::Physics;
use shatterbench_results::{Phase, Renderer};

use super::device::{time_wait_for_device, wait_for_device};
use super::gpu_timer::GpuTimer;
use super::threads::run_queued_tasks;
use crate::Script;

#[derive(Resource, Default)]
struct DeviceWait(Duration);

pub(crate) fn prepare(app: &mut App, renderer: Renderer) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app.init_resource::<DeviceWait>();
    // A software rasteriser blocks the frame's second submit until it has drawn the first. Waiting for the rasteriser
    // just before that submit keeps its time out of the render phase.
    if renderer == Renderer::Software {
        let wait = |device: Res<RenderDevice>, mut waited: ResMut<DeviceWait>| {
            let start = Instant::now();
            wait_for_device(&device);
            waited.0 = start.elapsed();
        };
        render_app.add_systems(RenderGraph, wait.in_set(RenderGraphSystems::Finish));
    }
}

/// The main world and the render app, on which a frame runs. A headless game has no render app.
pub(crate) struct Engine<'a> {
    pub world: &'a mut World,
    pub render_app: Option<&'a mut SubApp>,
}

impl<'a> Engine<'a> {
    pub(crate) fn of(app: &'a mut App) -> Self {
        let SubApps { main, sub_apps } = app.sub_apps_mut();
        Self { world: main.world_mut(), render_app: sub_apps.get_mut(&RenderApp.intern()) }
    }

    pub(crate) fn gpu_timer(&mut self) -> Option<&mut GpuTimer> {
        self.render_app.as_mut()?.world_mut().get_resource_mut().map(Mut::into_inner)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EngineStep {
    Schedule(InternedScheduleLabel),
    RenderApp,
    DeviceWait,
    ClearTrackers,
}

impl EngineStep {
    /// Returns the steps that `App::update` takes after start-up, in its order.
    pub(crate) fn all(world: &World) -> Vec<Self> {
        let schedules = world.resource::<MainScheduleOrder>().labels.iter().copied().map(Self::Schedule);
        schedules.chain([Self::RenderApp, Self::DeviceWait, Self::ClearTrackers]).collect()
    }

    /// Returns the phase that is charged for the step's work on the CPU.
    pub(crate) fn phase(self) -> Phase {
        match self {
            Self::Schedule(label) if label == Script.intern() || label == Update.intern() => Phase::Script,
            Self::Schedule(label) if label == Physics.intern() => Phase::Physics,
            Self::Schedule(label) if label == PostUpdate.intern() => Phase::Render,
            Self::RenderApp | Self::DeviceWait => Phase::Render,
            Self::Schedule(_) | Self::ClearTrackers => Phase::Other,
        }
    }

    /// Runs the step, and returns the time that it waited for the GPU. That time is no part of the step's own phase.
    pub(crate) fn run(self, Engine { world, render_app }: &mut Engine) -> Duration {
        match (self, render_app) {
            // Bevy's order can list a schedule that no plugin has created.
            (Self::Schedule(label), _) => drop(world.try_run_schedule(label)),
            (Self::RenderApp, Some(render_app)) => {
                render_app.extract(world);
                render_app.update();
                return std::mem::take(&mut render_app.world_mut().resource_mut::<DeviceWait>().0);
            }
            (Self::RenderApp, None) => {}
            (Self::DeviceWait, _) => return time_wait_for_device(world.resource()),
            (Self::ClearTrackers, _) => world.clear_trackers(),
        }
        Duration::ZERO
    }

    pub(crate) fn run_unless_simulation(self, engine: &mut Engine) -> Duration {
        match self {
            Self::Schedule(label) if label == Script.intern() || label == Physics.intern() => Duration::ZERO,
            _ => {
                // Shaders load in tasks, which nothing else would run if the pools have no threads.
                run_queued_tasks();
                self.run(engine)
            }
        }
    }
}
