//! What happens in a method's worst frame, and what would lower it.

use shatterbench_results::{BreakFrame, Event, Outcome, Phase, Summary, Verdict};

use crate::advice::{SlowFrame, remedies};
use crate::model::{Panel, SceneView};
use crate::words::{Statement, counted, number, short_list};

pub(crate) const TITLE: &str = "The worst frame";
/// The most objects, causes or settings that one sentence names.
const MAX_NAMED: usize = 3;

/// Describes the worst frame of every measured case of a scene, each under the name of its profile.
pub(crate) fn statements(scene: &SceneView) -> Vec<Statement> {
    let cases = scene.panels.iter().flat_map(|panel| panel.summaries.iter().map(move |summary| (panel, summary)));
    cases.filter_map(|(panel, summary)| statement(panel, summary, &panel.title())).collect()
}

/// Gives a worst frame's time and number, what broke in it, its largest phase and the settings that would lower it.
/// Returns `None` if the method's cost was not measured.
pub(crate) fn statement(panel: &Panel, summary: &Summary, heading: &str) -> Option<Statement> {
    let (case, worst) = (summary.case, summary.worst);
    if !case.repeats {
        return statement_of_capture(summary, heading);
    }
    let (phase, phase_ms) = worst.largest_phase().filter(|_| !case.is_unmeasured())?;
    let (method, frame_ms, frame) = (&case.id.method, number(worst.frame_ms.value), worst.frame);
    let largest = format!("The largest phase is {}, at {} ms.", phase.name(), number(phase_ms));
    Some(Statement {
        claim: format!("{heading}: {method} takes {frame_ms} ms in frame {frame}, {}.", circumstances(summary)),
        notes: [largest].into_iter().chain(next_step(panel, summary)).collect(),
    })
}

/// Says when the slowest frame of the plotted run happened, since captured runs have no frame in common.
fn statement_of_capture(summary: &Summary, heading: &str) -> Option<Statement> {
    let (index, frame) = summary.timeline.iter().enumerate().max_by(|a, b| a.1.frame_ms.total_cmp(&b.1.frame_ms))?;
    let breaks = BreakFrame::latest(summary.events(), index).filter(|breaks| breaks.frame == index);
    let cause = breaks.map(|breaks| format!(", where {}", destruction(&breaks))).unwrap_or_default();
    let (frame_ms, time_s, run) = (number(frame.frame_ms), number(frame.time_s), summary.shown_run?);
    let runs = summary.case.runs().len();
    let chosen = (runs > 1).then(|| format!("Of the {runs} runs, that is the one with the median worst frame."));
    let rates = summary.avg_fps().zip(summary.low_1_fps()).map(|(average, low)| {
        format!("The average is {} FPS, and the 1% low is {} FPS.", number(average), number(low))
    });
    Some(Statement {
        claim: format!("{heading}: {frame_ms} ms, {time_s} s into run {run}{cause}."),
        notes: chosen.into_iter().chain(rates).collect(),
    })
}

/// Returns whether the worst frame has no break, and its largest phase is a script that includes background fracture.
fn is_slow_from_background_work(summary: &Summary) -> bool {
    let (case, worst) = (summary.case, summary.worst);
    case.is_charged_for_background()
        && worst.largest_phase().is_some_and(|(phase, _)| phase == Phase::Script)
        && BreakFrame::latest(summary.events(), worst.frame).is_none_or(|latest| latest.frame != worst.frame)
}

/// Says what broke in the worst frame, or how long before it, as the end of a sentence.
fn circumstances(summary: &Summary) -> String {
    let frame = summary.worst.frame;
    if is_slow_from_background_work(summary) {
        return "where the profile's one thread also does the background fracture".into();
    }
    let Some(latest) = BreakFrame::latest(summary.events(), frame) else { return "before anything has broken".into() };
    if latest.frame == frame {
        return format!("where {}", destruction(&latest));
    }
    let awake = summary.timeline[frame].awake_bodies.map(|bodies| format!(", with {bodies} bodies awake"));
    let since = counted((frame - latest.frame) as u64, "frame");
    format!("{since} after {}{}", destruction(&latest), awake.unwrap_or_default())
}

/// Describes a frame's breaks, as in "blast.0 broke Wall and Slab into 50 pieces".
pub(crate) fn destruction(frame: &BreakFrame) -> String {
    let names: Vec<&str> = frame.objects().iter().map(|object| object.name).collect();
    let objects = match frame.pieces_broken_again() {
        again if again == frame.breaks.len() && again == 1 => "a piece of ".into(),
        again if again == frame.breaks.len() => format!("{again} pieces of "),
        _ => String::new(),
    } + &short_list(&names, MAX_NAMED);
    let pieces = counted(frame.pieces(), "piece");
    match &causes(frame)[..] {
        "" => format!("{objects} broke into {pieces}"),
        causes => format!("{causes} broke {objects} into {pieces}"),
    }
}

/// Lists the script's steps and the collisions that caused a frame's breaks. The list is empty if none was recorded.
pub(crate) fn causes(frame: &BreakFrame) -> String {
    let worded = frame.causes().into_iter().map(|cause| match cause {
        Event::COLLISION => "a collision",
        Event::LOAD => "a structure's weight",
        step => step,
    });
    short_list(&worded.collect::<Vec<_>>(), MAX_NAMED)
}

/// Names the settings to try first, if the method is borderline or misses its target.
fn next_step(panel: &Panel, summary: &Summary) -> Option<String> {
    let is_too_slow = matches!(Verdict::of(summary).outcome(), Outcome::Borderline | Outcome::Misses);
    let (phase, _) = summary.worst.largest_phase().filter(|_| is_too_slow && panel.is_replay())?;
    if is_slow_from_background_work(summary) {
        return Some(
            "To lower it: a longer fuse_s or limits.background_frames, which spreads that work over more frames; \
             fewer fracture.pieces."
                .into(),
        );
    }
    let mut settings = remedies(&SlowFrame { panel, case: summary.case, frame: summary.worst.frame }, phase, None);
    settings.truncate(MAX_NAMED);
    (!settings.is_empty()).then(|| format!("To lower it: {}.", settings.join("; ")))
}
