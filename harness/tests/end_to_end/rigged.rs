//! Methods that behave as `prefab` does, and also cost, crash or hang on purpose.

use std::sync::Arc;
use std::time::Duration;

use shatterbench::bevy::prelude::*;
use shatterbench::bevy::render::{ExtractSchedule, Render, RenderApp};
use shatterbench::fracture::sites;
use shatterbench::{Abilities, Breakable, Impact, Method, Physics, Piece, Prepared, Script};
use shatterbench_replay::Clock;

use crate::simulated::CLOCK;

/// The time that a rigged method adds to a phase, in milliseconds. It is far above any real phase of the window scene.
pub(crate) const COST_MS: f64 = 25.0;
/// The file, in its working folder, to which a hung worker writes its process id.
pub(crate) const HUNG_PID_FILE: &str = "hung.pid";
/// The most pieces with which the methods whose names end in `-if-many` behave normally.
pub(crate) const FEW_PIECES: u32 = 4;
/// The environment variable that says how many multiplications the method `chained` adds to each break.
pub(crate) const CHAIN_LINKS: &str = "SHATTERBENCH_TEST_CHAIN_LINKS";

struct Rigged {
    name: &'static str,
    honest: Arc<dyn Method>,
    rig: fn(&mut App),
    /// The function that is called at each break, with the piece count.
    at_break: fn(u32),
}

pub(crate) fn methods() -> Vec<Arc<dyn Method>> {
    let honest = shatterbench::built_in_methods().remove(0);
    let rigged =
        |name, rig, at_break| Arc::new(Rigged { name, honest: honest.clone(), rig, at_break }) as Arc<dyn Method>;
    let each_frame = |name, rig| rigged(name, rig, |_| ());
    let at_break = |name, fault| rigged(name, |_| (), fault);
    vec![
        each_frame("script", |app| _ = app.add_systems(Script, cost)),
        each_frame("deferred", |app| {
            _ = app.add_systems(Script, |mut commands: Commands| commands.queue(|_: &mut World| spend()))
        }),
        each_frame("physics", |app| _ = app.add_systems(Physics, cost)),
        each_frame("visibility", |app| _ = app.add_systems(PostUpdate, cost)),
        each_frame("extract", |app| _ = render_app(app).add_systems(ExtractSchedule, cost)),
        each_frame("queue", |app| _ = render_app(app).add_systems(Render, cost)),
        each_frame("other", |app| _ = app.add_systems(First, cost)),
        each_frame("sleepy", |app| _ = app.add_systems(Script, || std::thread::sleep(cost_duration()))),
        each_frame("slow-compile", |app| _ = app.sub_app_mut(RenderApp).add_systems(Render, stall.run_if(run_once))),
        each_frame("slow-start", |app| _ = app.add_systems(Startup, stall)),
        at_break("slow-break", |_| spend()),
        at_break("chained", |_| multiply_in_a_chain()),
        at_break("per-piece", |pieces| (0..pieces).for_each(|_| spend())),
        rigged(
            "really-slow-break",
            |app| _ = app.insert_resource(Clock::default()),
            |_| std::thread::sleep(cost_duration()),
        ),
        at_break("crash", |_| panic!("on purpose")),
        at_break("crash-if-many", |pieces| assert!(pieces <= FEW_PIECES, "on purpose")),
        at_break("insatiable", |_| _ = std::hint::black_box(vec![1_u8; 1 << 60])),
        at_break("hang", |_| hang()),
        at_break("hoard-if-many", hoard_if_many),
        Arc::new(PanesOnly("panes-only")),
        Arc::new(PanesOnly("slice")),
    ]
}

/// A method that breaks only flat panes, and no other solids.
struct PanesOnly(&'static str);

impl Method for PanesOnly {
    fn name(&self) -> &str {
        self.0
    }

    fn description(&self) -> &str {
        "Knows only panes"
    }

    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let sites = sites::crowded(object.pane().outline(), impact.point, object.piece_count(), impact.seed)?;
        Ok(Piece::of_panes(object, object.pane().fracture(&sites)?))
    }
}

fn cost_duration() -> Duration {
    Duration::from_secs_f64(COST_MS / 1000.0)
}

fn cost(clock: Res<Clock>) {
    clock.advance(cost_duration());
}

#[inline(never)]
fn multiply_in_a_chain() {
    let links: u64 = std::env::var(CHAIN_LINKS).map_or(0, |links| links.parse().unwrap());
    let mut product = 1_u64;
    for _ in 0..links {
        product = std::hint::black_box(product.wrapping_mul(0x9e37_79b9));
    }
}

fn spend() {
    CLOCK.advance(cost_duration());
}

/// Returns the render app, which has a world of its own, with the main app's clock.
fn render_app(app: &mut App) -> &mut SubApp {
    let clock = app.world().resource::<Clock>().clone();
    app.sub_app_mut(RenderApp).insert_resource(clock)
}

/// Sleeps for twice the `--timeout` that the tests give this method.
fn stall() {
    std::thread::sleep(Duration::from_secs(10));
}

/// Allocates 400 MB and then hangs, if there are more than [`FEW_PIECES`] pieces.
fn hoard_if_many(pieces: u32) {
    if pieces > FEW_PIECES {
        let _hoard = std::hint::black_box(vec![1_u8; 400_000_000]);
        hang();
    }
}

fn hang() {
    std::fs::write(HUNG_PID_FILE, std::process::id().to_string()).unwrap();
    // The hang is limited, so that a failing test leaves no process behind for long.
    std::thread::sleep(Duration::from_secs(120));
}

impl Method for Rigged {
    fn name(&self) -> &str {
        self.name
    }

    fn description(&self) -> &str {
        "Rigged for a test"
    }

    fn abilities(&self) -> Abilities {
        self.honest.abilities()
    }

    fn set_up(&self, app: &mut App) {
        self.honest.set_up(app);
        (self.rig)(app);
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        self.honest.prepare(object)
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        (self.at_break)(object.piece_count() as u32);
        self.honest.fracture(object, impact)
    }
}
