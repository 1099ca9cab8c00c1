//! The built-in methods with extra arithmetic in one phase, and `voronoi` again under the name `twin`.

use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use shatterbench::bevy::app::MainScheduleOrder;
// Bevy's derive macros look for this name.
use shatterbench::bevy::ecs as bevy_ecs;
use shatterbench::bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use shatterbench::bevy::prelude::*;
use shatterbench::bevy::render::{Extract, Render, RenderApp, RenderSystems};
use shatterbench::{Abilities, Breakable, Impact, Method, Physics, Piece, Prepared, Script};

static BREAKS: AtomicU32 = AtomicU32::new(0);

struct Slowed {
    name: String,
    honest: Arc<dyn Method>,
    slow_down: fn(&mut App),
}

pub(crate) fn methods(slowdown: &str) -> anyhow::Result<Vec<Arc<dyn Method>>> {
    let slow_down: fn(&mut App) = match slowdown {
        "none" => |_| (),
        "physics" => |app| wrap(app, Physics, |_| 0.1),
        "impact-script" => {
            |app| wrap(app, Script, |breaks_before| f64::from(breaks_before == 0 && BREAKS.load(Ordering::Relaxed) > 0))
        }
        "render" => slow_render,
        "counted" => add_counted_loops,
        _ => {
            anyhow::bail!("{} is none, physics, render, impact-script or counted, not {slowdown:?}", crate::AS_HARNESS)
        }
    };
    let built_in = shatterbench::built_in_methods();
    let twin = built_in.iter().filter(|honest| honest.name() == "voronoi").map(|honest| ("twin", honest));
    let named = built_in.iter().map(|honest| (honest.name(), honest)).chain(twin);
    Ok(named
        .map(|(name, honest)| Arc::new(Slowed { name: name.into(), honest: honest.clone(), slow_down }) as _)
        .collect())
}

/// Adds a loop to every frame of the script, physics, render and other phases. Each loop's turns are given in the
/// variable `LAB_TURNS`, with commas between them.
fn add_counted_loops(app: &mut App) {
    let turns = std::env::var("LAB_TURNS").unwrap_or_default();
    let schedules = [Script.intern(), Physics.intern(), PostUpdate.intern(), First.intern()];
    for (schedule, turns) in schedules.into_iter().zip(turns.split(',').filter_map(|turns| turns.parse().ok())) {
        app.add_systems(schedule, move || planted_loop(turns));
    }
}

#[inline(never)]
fn planted_loop(turns: u64) {
    (0..turns).for_each(|turn| _ = black_box(turn));
}

fn work_for(duration: Duration) {
    let (start, mut state) = (Instant::now(), 1_u64);
    while start.elapsed() < duration {
        state =
            (0..32).fold(state, |state, _| black_box(state.wrapping_mul(6_364_136_223_846_793_005) ^ (state >> 29)));
    }
}

/// Adds busy work after each run of a schedule. `share` takes the number of earlier breaks, and returns the work's
/// length as a share of the schedule's own time.
fn wrap(app: &mut App, label: impl ScheduleLabel + Copy, share: fn(u32) -> f64) {
    // The plugin adds its systems at start-up.
    app.add_systems(PostStartup, move |world: &mut World| wrap_now(world, label, share));
}

fn wrap_now(world: &mut World, label: impl ScheduleLabel + Copy, share: fn(u32) -> f64) {
    let Some(mut schedule) = world.resource_mut::<Schedules>().remove(label) else { return };
    // A schedule that cannot be built says why when it first runs.
    let _ = schedule.set_executor(SingleThreadedExecutor::new()).initialize(world);
    world.resource_mut::<Schedules>().add_systems(label, move |world: &mut World| {
        let (start, breaks_before) = (Instant::now(), BREAKS.load(Ordering::Relaxed));
        schedule.run(world);
        work_for(start.elapsed().mul_f64(share(breaks_before)));
    });
    world.schedule_scope(label, |_, wrapper| _ = wrapper.set_executor(SingleThreadedExecutor::new()));
}

#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
struct BeforeRender;

#[derive(Resource, Clone, Copy)]
struct RenderStart(Instant);

/// The render phase spans the main world and the render world, so its start time is carried from one to the other.
fn slow_render(app: &mut App) {
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(PostUpdate, BeforeRender);
    app.insert_resource(RenderStart(Instant::now()))
        .add_systems(BeforeRender, |mut start: ResMut<RenderStart>| start.0 = Instant::now());
    let carry = |mut own: ResMut<RenderStart>, main: Extract<Res<RenderStart>>| *own = **main;
    let slow = |start: Res<RenderStart>| work_for(start.0.elapsed().mul_f64(0.1));
    let render_app = app.sub_app_mut(RenderApp).insert_resource(RenderStart(Instant::now()));
    render_app.add_systems(ExtractSchedule, carry).add_systems(Render, slow.after(RenderSystems::PostCleanup));
}

impl Method for Slowed {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        self.honest.description()
    }

    fn abilities(&self) -> Abilities {
        self.honest.abilities()
    }

    fn set_up(&self, app: &mut App) {
        self.honest.set_up(app);
        (self.slow_down)(app);
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        self.honest.prepare(object)
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        BREAKS.fetch_add(1, Ordering::Relaxed);
        self.honest.fracture(object, impact)
    }
}
