//! A trace of the phases alone.

use shatterbench_results::{EventKind, Phase, Span, Trace, TracedFrame};

use crate::{Replay, ReplayError, Setup};

/// Replays a scene for its trace. `still_alive` is called after each frame.
pub fn take_trace(setup: &Setup, mut still_alive: impl FnMut()) -> Result<Trace, ReplayError> {
    let mut replay = Replay::load(setup)?;
    while !replay.is_over() {
        replay.step()?;
        still_alive();
    }
    let impact = replay.events().iter().find(|event| event.kind == EventKind::Break).map(|event| event.frame);
    let (mut frames, mut clock_us) = (Vec::new(), 0.0);
    for (frame, times) in (0..).zip(replay.frames()).skip_while(|(frame, _)| Some(*frame) != impact).take(11) {
        let spans = Phase::ALL.into_iter().filter_map(|phase| {
            let duration_us = times.phase_ms(phase)? * 1000.0;
            clock_us += duration_us;
            Some(Span { name: phase.name().into(), thread: 0, start_us: clock_us - duration_us, duration_us })
        });
        frames.push(TracedFrame { frame, spans: spans.collect(), hulls: 0, contacts: 0 });
    }
    Ok(Trace { scene: setup.scene.name.clone(), method: setup.method.name().into(), frames })
}
