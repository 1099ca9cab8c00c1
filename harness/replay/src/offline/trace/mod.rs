//! The run of `run --trace`: where the time of the impact frame goes, and of the frames after it.

mod rapier;
mod spans;

use std::cell::RefCell;
use std::time::Instant;

use bevy::log::tracing::subscriber::with_default;
use shatterbench_results::{EventKind, Phase, Span, Trace, TracedFrame};

use crate::{Replay, ReplayError, Setup};
use spans::{Stretch, Stretches};

const FRAMES_AFTER_IMPACT: usize = 10;

struct Taken {
    stretches: Vec<Stretch>,
    hulls: u32,
    contacts: u32,
}

/// Replays a scene for its trace. `still_alive` is called after each frame.
pub fn take_trace(setup: &Setup, mut still_alive: impl FnMut()) -> Result<Trace, ReplayError> {
    let (mut replay, stretches) = (Replay::load(setup)?, Stretches::default());
    rapier::add_to(&mut replay.app, stretches.clone());
    let mut taken = Vec::new();
    with_default(stretches.subscriber(), || {
        while !replay.is_over() {
            let phases = run_frame(&mut replay)?;
            let (hulls, contacts) = rapier::counts(replay.app.world_mut());
            taken.push(Taken { stretches: [phases, stretches.take()].concat(), hulls, contacts });
            still_alive();
        }
        Ok::<(), ReplayError>(())
    })?;

    let mut trace = Trace { scene: setup.scene.name.clone(), method: setup.method.name().into(), frames: Vec::new() };
    let Some(impact) = replay.events().into_iter().find(|event| event.kind == EventKind::Break) else {
        return Ok(trace);
    };
    let (impact, times) = (impact.frame as usize, replay.frames());
    let slowest = (impact..times.len()).max_by(|&a, &b| times[a].frame_ms.total_cmp(&times[b].frame_ms));
    let is_kept = |frame: usize| (impact..=impact + FRAMES_AFTER_IMPACT).contains(&frame) || Some(frame) == slowest;
    let mut origin = None;
    for (frame, Taken { stretches, hulls, contacts }) in taken.into_iter().enumerate().filter(|(at, _)| is_kept(*at)) {
        let origin = *origin.get_or_insert(stretches[0].start);
        let span = |Stretch { name, start, end }| {
            let [start_us, duration_us] = [start - origin, end - start].map(|time| time.as_nanos() as f64 / 1000.0);
            Span { name: name.into(), thread: 0, start_us, duration_us }
        };
        let spans = stretches.into_iter().map(span).collect();
        trace.frames.push(TracedFrame { frame: frame as u32, spans, hulls, contacts });
    }
    Ok(trace)
}

/// Returns its phases. Steps of one phase that follow each other are one stretch.
fn run_frame(replay: &mut Replay) -> Result<Vec<Stretch>, ReplayError> {
    let phases: RefCell<Vec<Stretch>> = RefCell::new(Vec::with_capacity(16));
    let add = |phase: Phase, start, end| match &mut phases.borrow_mut() {
        phases if phases.last().is_some_and(|last| last.name == phase.name()) => {
            phases.last_mut().into_iter().for_each(|last| last.end = end);
        }
        phases => phases.push(Stretch { name: phase.name(), start, end }),
    };
    replay.step_with(|step, engine| {
        let start = Instant::now();
        let (device_wait, end) = (step.run(engine), Instant::now());
        add(step.phase(), start, end - device_wait);
        if !device_wait.is_zero() {
            add(Phase::Gpu, end - device_wait, end);
        }
        device_wait
    })?;
    Ok(phases.into_inner())
}
