//! Bevy and Rapier, headless and deterministic.

mod adapters;
mod device;
mod gpu_timer;
mod physics;
pub(crate) mod steps;
mod threads;
mod warm_up;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::RenderResources;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use shatterbench_scene::Scene;

pub use adapters::{AdapterSurvey, available_renderers, check_presents};
pub use device::open_device;
pub(crate) use device::{describe_adapter, wait_for_device};
pub(crate) use gpu_timer::{GpuTimer, gpu_time};
pub(crate) use threads::run_queued_tasks;
pub use threads::{claim_no_threads, claim_threads};
pub use warm_up::is_compiling_shaders;
pub(crate) use warm_up::{draw_until_warm, draw_without_simulating, pipeline_count, warm_up};

use crate::error::Fault;
use crate::playback::STEP_S;
use crate::{ReplayError, SceneFiles, Setup};

/// Returns an app with the engine's plugins, and with physics tolerances that suit the scene. Nothing is spawned yet.
pub(crate) fn new_app(scene: &Scene, files: &SceneFiles, device: RenderResources) -> App {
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
        // Only the viewer needs the next six plugins. Even idle, they would add a third to a quiet frame.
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
    crate::phases::add_to(&mut app);
    physics::add_to(&mut app, scene, files.thinnest_m(scene));
    app
}

/// Finishes the app's plugins and chooses its executors. Call it once every plugin is added.
pub(crate) fn finish(app: &mut App, setup: &Setup) {
    steps::prepare(app, setup.renderer);
    app.finish();
    app.cleanup();
    GpuTimer::add_to(app, setup.renderer);
    threads::choose_executors(app, setup.profile.threads.on_host());
}
