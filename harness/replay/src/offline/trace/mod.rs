//! The extra replay for `run --trace`, which records where the time goes in the worst frames and at the first break.

mod rapier;
mod spans;

use std::cell::RefCell;
use std::thread::{self, ThreadId};
use std::time::Instant;

use bevy::log::tracing::subscriber::with_default;
use shatterbench_results::{Phase, Span, Trace, TracedFrame};

use crate::recorder::EventLog;
use crate::{Replay, ReplayError, Setup};
use spans::{RawSpan, SpanLog};

const FRAMES_AFTER_IMPACT: u32 = 10;

/// Replays a scene for its trace. `worst_frames` are those of the timed runs. `still_alive` is called after each frame.
pub fn take_trace(setup: &Setup, worst_frames: &[u32], mut still_alive: impl FnMut()) -> Result<Trace, ReplayError> {
    let (mut replay, span_log) = (Replay::load(setup)?, SpanLog::default());
    rapier::add_to(&mut replay.app, span_log.clone());
    let (mut frames, mut impact, mut origin) = (Vec::new(), None, None);
    let mut threads = vec![thread::current().id()];
    with_default(span_log.subscriber(), || {
        while !replay.is_over() {
            replay.wait_for_tick();
            let frame = replay.frames().len() as u32;
            let taken = [run_frame(&mut replay)?, span_log.take()].concat();
            let world = replay.app.world_mut();
            impact = impact.or(world.resource::<EventLog>().has_break_in(frame).then_some(frame));
            if worst_frames.contains(&frame) || impact.is_some_and(|impact| frame <= impact + FRAMES_AFTER_IMPACT) {
                let origin = *origin.get_or_insert(taken[0].start);
                let spans = taken.into_iter().map(|raw_span| span_of(raw_span, origin, &mut threads)).collect();
                let ((hulls, contacts), contacts_by_object) =
                    (rapier::counts(world), rapier::contacts_by_object(world));
                frames.push(TracedFrame { frame, spans, hulls, contacts, contacts_by_object });
            }
            still_alive();
        }
        Ok::<(), ReplayError>(())
    })?;
    let (scene, method) = (setup.scene.name.clone(), setup.method.name().into());
    Ok(Trace { scene, method, profile: Some(setup.profile.name.clone()), frames })
}

/// Converts a raw span to a stored one, timed from `origin`. A thread's number is its index in `threads`, to which a
/// new thread is appended.
fn span_of(
    RawSpan { name, object, thread, start, end }: RawSpan,
    origin: Instant,
    threads: &mut Vec<ThreadId>,
) -> Span {
    let number = threads.iter().position(|known| *known == thread).unwrap_or(threads.len());
    threads.extend((number == threads.len()).then_some(thread));
    let [start_us, duration_us] = [start - origin, end - start].map(|time| time.as_nanos() as f64 / 1000.0);
    Span { name: name.into(), object, thread: number as u32, start_us, duration_us }
}

/// Runs one frame, and returns a span for each phase. Consecutive steps of one phase are merged into one span.
fn run_frame(replay: &mut Replay) -> Result<Vec<RawSpan>, ReplayError> {
    let phases: RefCell<Vec<RawSpan>> = RefCell::new(Vec::with_capacity(16));
    let add = |phase: Phase, start, end| match &mut phases.borrow_mut() {
        phases if phases.last().is_some_and(|last| last.name == phase.name()) => {
            phases.last_mut().into_iter().for_each(|last| last.end = end);
        }
        phases => phases.push(RawSpan { name: phase.name(), object: None, thread: thread::current().id(), start, end }),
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
