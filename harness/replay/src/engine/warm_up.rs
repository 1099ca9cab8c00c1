//! Compiles every pipeline and uploads every asset before frame 0. No fracture code runs here.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use shatterbench_destruction::{StandIn, spawn_stand_ins};

use super::steps::{Engine, EngineStep};
use crate::ReplayError;
use crate::error::Fault;

/// The renderer counts as warm once this many frames in a row have needed no new pipeline.
const SETTLED_FRAMES: u32 = 3;
/// The most frames to wait for pipelines. Shaders load on another thread within a few frames, so reaching this limit
/// means that one has failed.
const MAX_FRAMES: u32 = 2000;

static IS_COMPILING: AtomicBool = AtomicBool::new(false);

pub(crate) fn draw_without_simulating(app: &mut App) {
    for step in EngineStep::all(app.world()) {
        IS_COMPILING.store(matches!(step, EngineStep::RenderApp | EngineStep::DeviceWait), Ordering::Relaxed);
        step.run_unless_simulation(&mut Engine::of(app));
    }
}

/// Returns whether this process is inside the renderer in an untimed frame. Shaders compile there, which can take the
/// driver any length of time with no sign of progress.
pub fn is_compiling_shaders() -> bool {
    IS_COMPILING.load(Ordering::Relaxed)
}

/// Loads the bodies into Rapier, and draws the scene with stand-ins for what appears later, so that no pipeline is
/// compiled in a timed frame.
pub(crate) fn warm_up(app: &mut App) -> Result<(), ReplayError> {
    super::physics::load_bodies(app.world_mut());

    spawn_stand_ins(app.world_mut());
    draw_until_warm(app)?;
    let stand_ins: Vec<Entity> = app.world_mut().query_filtered::<Entity, With<StandIn>>().iter(app.world()).collect();
    for stand_in in stand_ins {
        app.world_mut().despawn(stand_in);
    }
    draw_until_warm(app)
}

/// Draws until every pipeline is compiled and no new one appears. The number of frames varies, so they must not advance
/// the simulation.
pub(crate) fn draw_until_warm(app: &mut App) -> Result<(), ReplayError> {
    let mut settled = 0;
    for _ in 0..MAX_FRAMES {
        let before = pipeline_count(app);
        draw_without_simulating(app);
        Fault::check(app.world())?;
        let all_compiled = pipelines(app).all(|state| matches!(state, CachedPipelineState::Ok(_)));
        settled = if all_compiled && pipeline_count(app) == before { settled + 1 } else { 0 };
        if settled == SETTLED_FRAMES {
            return Ok(());
        }
    }
    Err(ReplayError::Render("a pipeline did not compile".into()))
}

pub(crate) fn pipeline_count(app: &App) -> usize {
    pipelines(app).count()
}

fn pipelines(app: &App) -> impl Iterator<Item = &CachedPipelineState> {
    app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines().map(|pipeline| &pipeline.state)
}
