//! What a structure of 5,000 bonds costs a game: at rest, and while its loads are solved after a hit.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use shatterbench::bevy::ecs::{self as bevy_ecs, schedule::SingleThreadedExecutor};
use shatterbench::bevy::prelude::*;
use shatterbench::bevy_rapier3d::prelude::*;
use shatterbench::destruction::fracture::{Pattern, Solid};
use shatterbench::destruction::{DestructionSystems, Strike, Support, make_breakable};
use shatterbench::{Breakable, Fragile};
use shatterbench_results::stats::median;

use crate::guest::game;

/// The columns and rows of the brick wall. A wall in running bond has three bonds for each brick.
const BRICKS: [u16; 2] = [40, 43];
const BRICK: Vec3 = Vec3::new(0.8, 0.2, 0.4);
/// The number of cells in the solid wall. A Voronoi cell of a thick wall has five to six bonds of its own.
const CELLS: u32 = 900;
/// The number of frames that are timed. Every solve is over within them.
const FRAMES: usize = 150;
const RUNS: usize = 7;
const MOST_MS: f64 = 2.0;
/// The time above which a frame counts as busy. A frame with no work on the loads takes far less.
const IDLE_MS: f64 = 0.05;

/// The time of each run of the system that breaks things and solves structures.
#[derive(Resource, Default)]
struct Stopwatch {
    start: Option<Instant>,
    laps_ms: Vec<f64>,
}

type Builder = fn(&mut World) -> Result<Entity>;

pub(crate) fn run() -> Result<()> {
    let walls: [(&str, Builder); 2] = [("A wall of 1,720 bricks", brick_wall), ("A wall in 900 cells", solid_wall)];
    let mut worst_ms = 0.0f64;
    for (name, build) in walls {
        let runs: Vec<Vec<f64>> = (0..RUNS).map(|_| laps_after_a_hit(build)).collect::<Result<_>>()?;
        // Every run does the same work in the same frame, so a frame's median leaves out the machine's noise.
        let laps: Vec<f64> =
            (0..FRAMES).filter_map(|frame| median(runs.iter().map(|run| run[frame]).collect())).collect();
        let (hit_ms, after) = laps.split_first().context("no frame ran")?;
        let (busy, idle): (Vec<f64>, Vec<f64>) = after.iter().partition(|lap| **lap > IDLE_MS);
        let longest_ms = busy.iter().copied().fold(0.0, f64::max);
        let at_rest_us = 1e3 * median(idle).context("the solve never ended")?;
        println!(
            "{name}: the hit takes {hit_ms:.1} ms, then {} frames of at most {longest_ms:.2} ms, then {at_rest_us:.1} µs",
            busy.len()
        );
        worst_ms = worst_ms.max(longest_ms);
    }
    ensure!(worst_ms <= MOST_MS, "a frame spent over {MOST_MS} ms on the loads");
    Ok(())
}

fn laps_after_a_hit(build: Builder) -> Result<Vec<f64>> {
    let mut app = game(true);
    let start = |mut watch: ResMut<Stopwatch>| watch.start = Some(Instant::now());
    let stop = |mut watch: ResMut<Stopwatch>| {
        let lap_ms = watch.start.take().map(|start| start.elapsed().as_secs_f64() * 1e3);
        watch.laps_ms.extend(lap_ms);
    };
    let start = start.after(DestructionSystems::FindHits).before(DestructionSystems::Break);
    let stop = stop.after(DestructionSystems::Break).before(DestructionSystems::Debris);
    app.init_resource::<Stopwatch>().add_systems(PostUpdate, (start, stop));
    app.edit_schedule(PostUpdate, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
    app.world_mut().spawn((Collider::cuboid(200.0, 0.5, 200.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    let target = build(app.world_mut())?;
    make_breakable(app.world_mut());
    (0..10).for_each(|_| app.update());

    let world = app.world_mut();
    world.resource_mut::<Stopwatch>().laps_ms.clear();
    let point = world.get::<Transform>(target).context("the wall is gone")?.translation;
    world.trigger(Strike::new(target, point, 1.0));
    (0..FRAMES).for_each(|_| app.update());
    ensure!(app.world().get::<Breakable>(target).is_none(), "the hit broke nothing");
    Ok(std::mem::take(&mut app.world_mut().resource_mut::<Stopwatch>().laps_ms))
}

fn block(size: Vec3) -> Result<Fragile> {
    Ok(Fragile::solid(Solid::cuboid(size.as_dvec3())?.into()).with_max_depth(0).with_breaks_on_collision(false))
}

/// Builds the brick wall, and returns a brick in its middle.
fn brick_wall(world: &mut World) -> Result<Entity> {
    let (brick, [columns, rows]) = (block(BRICK)?.with_pieces(4), BRICKS);
    let mut bricks = Vec::new();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let place = vec3(f32::from(column) + f32::from(row % 2) / 2.0, f32::from(row) + 0.5, 0.0) * BRICK;
        bricks.push(world.spawn((brick.clone(), Support::default(), Transform::from_translation(place))).id());
    }
    Ok(bricks[bricks.len() / 2])
}

fn solid_wall(world: &mut World) -> Result<Entity> {
    let wall = block(vec3(8.0, 4.0, 1.5))?.with_pieces(CELLS).with_pattern(Pattern::Even);
    Ok(world.spawn((wall, Support::default(), Transform::from_xyz(0.0, 2.0, 0.0))).id())
}
