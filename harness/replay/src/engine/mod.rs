//! Bevy and Rapier, set up to run headless and to repeat exactly.

mod adapters;
mod device;
mod hand_over;
mod physics;
mod threads;
mod warm_up;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::app::{MainScheduleOrder, TerminalCtrlCHandlerPlugin};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::RenderResources;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

pub use adapters::{AdapterSurvey, available_renderers, check_presents};
pub use device::open_device;
pub(crate) use device::{describe_adapter, wait_for_device};
pub(crate) use physics::GRAVITY;
pub use threads::claim_threads;
pub(crate) use warm_up::{StandIn, draw_until_warm, pipeline_count, warm_up};

use crate::error::Fault;
use crate::{ReplayError, STEP_S, SceneFiles, Setup};

/// The schedule of shots, hits and fracture. It is timed as `script`, and so is Bevy's `Update`.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Script;

/// The schedule that Rapier runs in, timed as `physics`. It follows [`Script`].
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Physics;

/// Puts [`Script`] and [`Physics`] in the frame, unless they are there.
pub(crate) fn add_schedules(app: &mut App) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    if !order.labels.contains(&Script.intern()) {
        order.insert_before(PostUpdate, Script);
        order.insert_before(PostUpdate, Physics);
    }
}

/// An app with every plugin ready and no scene in it.
pub(crate) fn build_app(setup: &Setup, files: &SceneFiles, device: RenderResources) -> Result<App, ReplayError> {
    let render = RenderPlugin { render_creation: device.into(), synchronous_pipeline_compilation: true, ..default() };
    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins
        .set(render)
        .set(windows)
        .set(bevy::pbr::PbrPlugin { gltf_enable_standard_materials: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        // A scene's meshes are read by the assets crate.
        .disable::<bevy::gltf::GltfPlugin>()
        .disable::<bevy::world_serialization::WorldSerializationPlugin>()
        // The viewer's. Even idle, they would add a third to a quiet frame.
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::sprite_render::SpriteRenderPlugin>()
        .disable::<bevy::text::TextPlugin>()
        .disable::<bevy::ui::UiPlugin>()
        .disable::<bevy::ui_render::UiRenderPlugin>();

    // The logger is global, and tests and benchmarks make many apps in one process.
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    let plugins = if HAS_LOGGER.swap(true, Ordering::Relaxed) { plugins.disable::<LogPlugin>() } else { plugins };

    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP_S)))
        .init_resource::<Fault>()
        .insert_resource(RenderErrorHandler(|error, world, _| {
            Fault::raise(world, ReplayError::Render(error.description.clone()));
            RenderErrorPolicy::StopRendering
        }));
    add_schedules(&mut app);

    physics::add_to(&mut app, &setup.scene, files.thinnest_m(&setup.scene));
    crate::script::add_to(&mut app, setup);
    crate::stage::batch::add_to(&mut app);
    crate::recorder::add_to(&mut app, setup);
    setup.method.set_up(&mut app);
    app.finish();
    app.cleanup();
    crate::recorder::GpuTimer::add_to(&mut app, setup.renderer);
    threads::choose_executors(&mut app, setup.profile.threads.on_host());
    Ok(app)
}
