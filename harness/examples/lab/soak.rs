//! Ten simulated minutes of steady destruction with debris removal, and what the process holds after each.

use anyhow::{Context, Result, ensure};
use shatterbench_replay::{MeshCounts, Replay, claim_threads};
use shatterbench_results::{EventKind, Renderer};
use shatterbench_scene::{Override, Source, load_scene};
use sysinfo::{ProcessesToUpdate, System};

const MINUTES: u32 = 10;
const FRAMES_A_MINUTE: u32 = 3600;
/// The overrides that break one pane a second, into 50 shards that each live 3 s.
const CHANGES: [&str; 7] = [
    "duration_s=600.6",
    "object.pane.repeat.count=600",
    "object.pane.repeat.per_row=30",
    "shot.0.interval_s=1",
    "shot.0.speed=4",
    "fracture.pieces=50",
    "limits.life_s=3",
];
/// The largest allowed ratio of each figure to its value after the first minute. The record of the frames alone grows
/// to 4 MB.
const MOST_GROWTH: f64 = 1.1;

pub(crate) fn run() -> Result<()> {
    claim_threads(1);
    let changes: Vec<Override> = CHANGES.iter().map(|change| change.parse()).collect::<Result<_, _>>()?;
    let scene = load_scene(&Source::built_in("barrage", include_str!("../../../scenes/barrage.toml")), &changes, &[])?;
    let mut replay = Replay::load(&crate::setup(scene, "voronoi", Renderer::None, "")?)?;

    println!("minute,memory_mb,dynamic_bodies,mesh_assets,uploaded_meshes");
    let mut first = None;
    for minute in 1..=MINUTES {
        (0..FRAMES_A_MINUTE).try_for_each(|_| replay.step())?;
        let (memory_mb, MeshCounts { mesh_assets, uploaded_meshes }) = (memory_mb()?, replay.mesh_counts());
        let bodies = replay.frames().last().and_then(|frame| frame.bodies).unwrap_or_default();
        println!("{minute},{memory_mb:.1},{bodies},{mesh_assets},{uploaded_meshes}");
        let now = [memory_mb, bodies.into(), mesh_assets as f64, uploaded_meshes as f64];
        let is_flat = now.iter().zip(*first.get_or_insert(now)).all(|(now, first)| *now <= first * MOST_GROWTH);
        ensure!(is_flat, "something has grown since the first minute");
    }
    let events = replay.finish()?.events;
    let breaks = events.iter().filter(|event| event.kind == EventKind::Break);
    eprintln!("Flat, through {} pieces", breaks.filter_map(|event| event.pieces).sum::<u32>());
    Ok(())
}

fn memory_mb() -> Result<f64> {
    let (mut system, pid) = (System::new()?, sysinfo::get_current_pid()?);
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    Ok(system.process(pid).context("the system does not know this process")?.memory() as f64 / 1e6)
}
