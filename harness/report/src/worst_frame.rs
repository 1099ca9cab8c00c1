//! What happens in a method's worst frame, and what would lower it.

use shatterbench_results::{BreakFrame, Event, Outcome, Phase, Summary, Verdict};

use crate::advice::{SlowFrame, remedies};
use crate::model::Panel;
use crate::words::{counted, number, short_list};

pub(crate) const TITLE: &str = "The worst frame";
/// The objects, causes or settings that one sentence names.
const MAX_NAMED: usize = 3;

/// The frame's time and number, what broke in it and why, and its largest phase. Absent if its cost was not measured.
pub(crate) fn description(summary: &Summary) -> Option<String> {
    let (case, worst) = (summary.case, summary.worst);
    let (phase, phase_ms) = worst.largest_phase().filter(|_| case.repeats && !case.is_unmeasured())?;
    Some(format!(
        "{}: {} ms in frame {}, {}. The largest phase is {}, at {} ms.",
        case.id.method,
        number(worst.frame_ms.value),
        worst.frame,
        happening(summary),
        phase.name(),
        number(phase_ms)
    ))
}

/// Whether the worst frame has no break, and is slowest in a script that is charged for fracture in the background.
fn is_charged(summary: &Summary) -> bool {
    let (case, worst) = (summary.case, summary.worst);
    case.is_charged_for_background()
        && worst.largest_phase().is_some_and(|(phase, _)| phase == Phase::Script)
        && BreakFrame::latest(summary.events(), worst.frame).is_none_or(|latest| latest.frame != worst.frame)
}

fn happening(summary: &Summary) -> String {
    let frame = summary.worst.frame;
    if is_charged(summary) {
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

/// "blast.0 broke Wall and Slab into 50 pieces".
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

/// The steps of the script and the collisions behind a frame's breaks. Empty if they were not recorded.
pub(crate) fn causes(frame: &BreakFrame) -> String {
    let worded = frame.causes().into_iter().map(|cause| match cause {
        Event::COLLISION => "a collision",
        Event::LOAD => "a structure's weight",
        step => step,
    });
    short_list(&worded.collect::<Vec<_>>(), MAX_NAMED)
}

/// The settings to try first, if the method was measured and does not hold its target.
pub(crate) fn next_step(panel: &Panel, summary: &Summary) -> Option<String> {
    let is_too_slow = matches!(Verdict::of(summary).outcome(), Outcome::Borderline | Outcome::Misses);
    let (phase, _) = summary.worst.largest_phase().filter(|_| is_too_slow && panel.is_replay())?;
    if is_charged(summary) {
        return Some("To lower it: more frames for that work, by a longer fuse_s or limits.background_frames; fewer fracture.pieces.".into());
    }
    let mut settings = remedies(&SlowFrame { panel, case: summary.case, frame: summary.worst.frame }, phase, None);
    settings.truncate(MAX_NAMED);
    (!settings.is_empty()).then(|| format!("To lower it: {}.", settings.join("; ")))
}
