//! Measures what the plugin costs a game in which nothing breaks. The game draws nothing, so the plugin's share is at
//! its largest.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use shatterbench::bevy::prelude::*;
use shatterbench::bevy::time::TimeUpdateStrategy;
use shatterbench::bevy_rapier3d::prelude::*;
use shatterbench::destruction::make_breakable;
use shatterbench::{Breakable, BreakablePlugin, Fragile};
use shatterbench_results::stats::median;

const PROPS_A_SIDE: u16 = 100;
const FRAME: Duration = Duration::from_micros(16_667);
/// Props fall asleep within this many frames.
const SETTLING_FRAMES: usize = 200;
const TIMED_FRAMES: usize = 600;
const MOST_IDLE_RATIO: f64 = 1.2;

pub(crate) fn run() -> Result<()> {
    let ratios = [RigidBody::Dynamic, RigidBody::Fixed].map(idle_ratio);
    spawn_a_dense_prop()?;
    for ratio in ratios {
        ensure!(ratio? <= MOST_IDLE_RATIO, "idle props add more to a frame than a ratio of {MOST_IDLE_RATIO}");
    }
    Ok(())
}

pub(crate) fn game(has_plugin: bool) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        RapierPhysicsPlugin::<NoUserData>::default(),
    ))
    .init_asset::<Mesh>()
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    if has_plugin {
        app.add_plugins(BreakablePlugin::default());
    }
    app
}

fn frame_ms(app: &mut App) -> f64 {
    let start = Instant::now();
    app.update();
    start.elapsed().as_secs_f64() * 1e3
}

/// Returns the ratio of a game's frame time with the plugin to that without. The two games take turns frame by frame.
/// Each has one body that stays awake, as a player does.
fn idle_ratio(body: RigidBody) -> Result<f64> {
    let mut games = [true, false].map(|has_plugin| {
        let mut app = game(has_plugin);
        let world = app.world_mut();
        let mesh = Mesh3d(world.resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(0.5)));
        world.spawn((Collider::cuboid(200.0, 0.5, 200.0), Transform::from_xyz(0.0, -0.5, 0.0)));
        let rolling = (Velocity::linear(Vec3::X * 3.0), Transform::from_xyz(0.0, 0.3, -5.0));
        world.spawn((RigidBody::Dynamic, Collider::ball(0.3), rolling));
        for (x, z) in (0..PROPS_A_SIDE).flat_map(|x| (0..PROPS_A_SIDE).map(move |z| (x, z))) {
            let mut prop = world.spawn((mesh.clone(), body, Transform::from_xyz(x.into(), 0.25, z.into())));
            if has_plugin {
                prop.insert(Fragile::from_meshes());
            } else {
                prop.insert(Collider::cuboid(0.25, 0.25, 0.25));
            }
        }
        (0..SETTLING_FRAMES).for_each(|_| app.update());
        app
    });
    let whole = games[0].world_mut().query::<(&Fragile, &Breakable)>().iter(games[0].world()).count();
    ensure!(whole == usize::from(PROPS_A_SIDE).pow(2), "only {whole} props are breakable and whole");

    let times: Vec<[f64; 2]> = (0..TIMED_FRAMES).map(|_| games.each_mut().map(frame_ms)).collect();
    let [with, without] = [0, 1].map(|game| median(times.iter().map(|pair| pair[game]).collect()));
    let (with, without) = with.zip(without).context("no frame ran")?;
    println!(
        "{whole} idle props, {body:?}: {with:.2} ms a frame with the plugin, {without:.2} without: {:.2}",
        with / without
    );
    Ok(with / without)
}

/// Compares the longest frame while a dense prop is prepared in the background, at 60 FPS, with the time to prepare it
/// at once.
fn spawn_a_dense_prop() -> Result<()> {
    let mesh = Sphere::new(0.5).mesh().ico(49)?;
    let triangles = mesh.triangles()?.count();
    let [mut at_once, mut app] = [(); 2].map(|()| {
        let mut app = game(true);
        (0..10).for_each(|_| app.update());
        let mesh = Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh.clone()));
        app.world_mut().spawn((mesh, Fragile::from_meshes()));
        app
    });
    let start = Instant::now();
    make_breakable(at_once.world_mut());
    let at_once_ms = start.elapsed().as_secs_f64() * 1e3;

    let mut times = Vec::new();
    while app.world_mut().query::<&Breakable>().iter(app.world()).next().is_none() {
        ensure!(times.len() < TIMED_FRAMES, "the prop was never prepared");
        times.push(frame_ms(&mut app));
        std::thread::sleep(FRAME);
    }
    let (frames, longest_ms) = (times.len(), times.into_iter().fold(frame_ms(&mut app), f64::max));
    println!(
        "A prop of {triangles} triangles: {frames} frames of at most {longest_ms:.1} ms, or {at_once_ms:.0} ms at once"
    );
    Ok(())
}
