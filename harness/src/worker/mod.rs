//! The process that makes one run. It does nothing until the runner asks.

mod counting;
mod idle_steps;
mod usage;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use shatterbench_callgrind::processor_features;
use shatterbench_replay::bevy::tasks::{ComputeTaskPool, block_on};
use shatterbench_replay::{
    AdapterSurvey, Film, Replay, Setup, claim_no_threads, claim_threads, is_compiling_shaders, take_pictures,
    take_trace,
};
use shatterbench_scene::{Profile, Threads};

use crate::catalog::Catalog;
use crate::protocol::{Assignment, PROTOCOL, REPLY_MARK, Renderers, Reply, Request};
use crate::workload::{convert, scene_of};

/// The interval between heartbeats: half of the shortest `--timeout`. It is long because each beat wakes the runner for
/// a moment.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// The longest time for compiling shaders. A driver that takes longer is taken to have hung.
const MAX_COMPILE: Duration = Duration::from_secs(15 * 60);

pub(crate) fn serve(catalog: &Catalog) -> Result<()> {
    crate::mend_cache::turn_on();
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // The input has closed, so the runner has ended. Exiting here also ends a frame that hangs.
        std::process::exit(0);
    });

    let (mut replay, mut film) = (None, None);
    for line in requests {
        let reply = answer(&line, catalog, &mut replay, &mut film)
            .unwrap_or_else(|error| Reply::Failed { reason: error.to_string() });
        send(&reply)?;
    }
    Ok(())
}

/// A loaded replay, and the place in the scene's file of each script step.
type Loaded = (Replay, BTreeMap<String, String>);

fn answer(line: &str, catalog: &Catalog, replay: &mut Option<Loaded>, film: &mut Option<Film>) -> Result<Reply> {
    const NOT_LOADED: &str = "no scene is loaded";
    Ok(match serde_json::from_str(line)? {
        Request::Hello => Reply::Hello { protocol: PROTOCOL },
        Request::Probe => {
            let AdapterSurvey { available, adapters, why_no_gpu } = AdapterSurvey::take();
            Reply::Renderers(Renderers { available, adapters, why_no_gpu })
        }
        Request::Resolve { selection } => Reply::Resolved { workload: selection.resolve(catalog)? },
        Request::Load { assignment } => {
            let (core, _beating) = (assignment.core, beat_while_shaders_compile());
            let places = assignment.places.clone();
            let (loaded, _) = replay.insert((Replay::load(&set_up(*assignment, catalog)?)?, places));
            core.into_iter().for_each(pin_to);
            Reply::Loaded { adapter: loaded.adapter() }
        }
        Request::Step { frames } => {
            let (replay, _) = replay.as_mut().context(NOT_LOADED)?;
            let mut beat = heartbeat_with_frames();
            for _ in 0..frames {
                if replay.is_over() {
                    break;
                }
                replay.wait_for_tick();
                replay.step()?;
                beat(Some(replay.frames().len()));
            }
            Reply::Stepped { frames_done: replay.frames().len(), is_over: replay.is_over() }
        }
        Request::LoadCounted { assignment } => {
            let places = assignment.places.clone();
            // Only the first claim of threads takes effect, so this overrides the profile's number of threads.
            claim_no_threads();
            let setup = set_up(Assignment { core: Some(0), ..*assignment }, catalog)?;
            let (loaded, _) = replay.insert((Replay::load(&setup)?, places));
            let processor_features = processor_features().into_iter().map(String::from).collect();
            shatterbench_callgrind::Request::StartCounting.send();
            Reply::Counting { adapter: loaded.adapter(), processor_features }
        }
        Request::CountFrames => loop {
            let frame = counting::count_frame(&mut replay.as_mut().context(NOT_LOADED)?.0)?;
            if frame.is_last {
                break Reply::Counted(frame);
            }
            send(&Reply::Counted(frame))?;
        },
        Request::Finish => {
            let (replay, places) = replay.as_mut().context(NOT_LOADED)?;
            let (usage, idle_steps) = (usage::of_this_process(), idle_steps::sentences(replay, places));
            let explained = |error| anyhow!(idle_steps.iter().fold(format!("{error}"), |all, one| all + "\n  " + one));
            let (mut run, background_jobs) = replay.finish_as_measured().map_err(explained)?;
            run.facts.peak_memory_mb = usage.peak_memory_mb;
            let late_pipelines = replay.late_pipelines();
            // Other processes cannot disturb a simulated clock.
            let cpu_ms = usage.cpu_ms.filter(|_| replay.is_on_real_clock());
            Reply::Finished { run, late_pipelines, cpu_ms, background_jobs, idle_steps }
        }
        Request::TakePictures { assignment } => {
            let _beating = beat_while_shaders_compile();
            Reply::Pictures { pictures: take_pictures(&set_up(*assignment, catalog)?, heartbeat())? }
        }
        Request::TakeTrace { assignment, worst_frames } => {
            let _beating = beat_while_shaders_compile();
            Reply::Trace { trace: take_trace(&set_up(*assignment, catalog)?, &worst_frames, heartbeat())? }
        }
        Request::LoadFilm { assignment } => {
            let _beating = beat_while_shaders_compile();
            Reply::Loaded { adapter: film.insert(Film::load(&set_up(*assignment, catalog)?)?).adapter() }
        }
        Request::Draw { frame } => {
            let _beating = beat_while_shaders_compile();
            Reply::Drawn { png: film.as_mut().context(NOT_LOADED)?.draw(frame, heartbeat())? }
        }
    })
}

fn set_up(
    Assignment { scene, profile, method, renderer, seed, core, folder, .. }: Assignment,
    catalog: &Catalog,
) -> Result<Setup> {
    let mut profile: Profile = convert(&profile)?;
    if core.is_some() {
        profile.threads = Threads::Count(1);
    }
    claim_threads(profile.threads.on_host());
    let (method, other_methods) = (catalog.method(&method)?.clone(), catalog.methods().into());
    Ok(Setup { scene: scene_of(scene, folder)?, profile, method, other_methods, renderer, seed })
}

/// Pins the two threads that work in a frame to one core. If the system cannot pin a thread, as on macOS, only the
/// taking of turns cancels the noise.
fn pin_to(id: usize) {
    let pin = move || core_affinity::set_for_current(core_affinity::CoreId { id });
    block_on(ComputeTaskPool::get().spawn(async move { pin() }));
    pin();
}

fn heartbeat() -> impl FnMut() {
    let mut beat = heartbeat_with_frames();
    move || beat(None)
}

fn heartbeat_with_frames() -> impl FnMut(Option<usize>) {
    let mut last = Instant::now();
    move |frames_done| {
        if last.elapsed() >= HEARTBEAT {
            // If the runner has gone, the thread on standard input ends the process.
            let _ = send(&Reply::Alive { frames_done });
            last = Instant::now();
        }
    }
}

/// Sends heartbeats from another thread while shaders compile. The thread ends when the returned guard is dropped, so
/// that it never runs beside a timed frame.
fn beat_while_shaders_compile() -> mpsc::Sender<()> {
    let (guard, dropped) = mpsc::channel();
    std::thread::spawn(move || {
        let start = Instant::now();
        while dropped.recv_timeout(HEARTBEAT) == Err(mpsc::RecvTimeoutError::Timeout) && start.elapsed() < MAX_COMPILE {
            if is_compiling_shaders() {
                let _ = send(&Reply::Alive { frames_done: None });
            }
        }
    });
    guard
}

fn send(reply: &Reply) -> Result<()> {
    let line = format!("{REPLY_MARK}{}\n", serde_json::to_string(reply)?);
    Ok(std::io::stdout().write_all(line.as_bytes())?)
}
