//! The result of one tuning search, in sentences that claim only what was measured.

use shatterbench_results::tune::{Confirmation, Tuning, TuningStop, TuningTrial};
use shatterbench_results::{BreakFrame, Manifest, Outcome, Phase};

use super::changes::first_line;
use crate::model::{profile_title, scope};
use crate::verdicts::target;
use crate::words::{counted, list, number};
use crate::worst_frame::destruction;

/// Formats the goal, as in "60 FPS on high-spec".
pub(super) fn goal(tuning: &Tuning) -> String {
    format!("{} on {}", target(&tuning.profile), profile_title(&tuning.profile))
}

/// Returns the verdict, followed by the sentences that support it.
pub(super) fn answer(tuning: &Tuning, manifest: &Manifest) -> Vec<String> {
    let (subject, goal) = (format!("{} with {}", tuning.subject.scene, tuning.subject.method), goal(tuning));
    let Some(best) = tuning.best() else {
        return [format!("{subject} was not tuned for {goal}.")].into_iter().chain(ending(tuning)).collect();
    };
    let count = best.settings.changes().len() as u64;
    let state = if count == 0 { "as it is".into() } else { format!("after {}", counted(count, "change")) };
    let verdict = match tuning.outcome() {
        Some(Outcome::Holds) => format!("{subject} holds {goal} {state}"),
        Some(Outcome::Misses) if tuning.stop.is_none() => format!("Nothing fits: {subject} misses {goal} {state}"),
        Some(Outcome::Misses) => format!("{subject} misses {goal} {state}"),
        Some(Outcome::Borderline) => format!("{subject} is borderline for {goal} {state}"),
        _ => format!("{subject} is not confirmed to hold {goal} {state}"),
    };
    let checks: Vec<String> = tuning.final_checks().into_iter().map(check_result).collect();
    let is_busy = tuning.outcome() == Some(Outcome::Disturbed);
    let has_fitted = best.load(&tuning.profile) <= 1.0 && tuning.outcome().is_none();
    let sentences = [
        Some(format!("{verdict} ({}).", scope(manifest))),
        Some(worst_frames(tuning, best)),
        (!checks.is_empty()).then(|| format!("In fresh runs, {}.", list(&checks))),
        is_busy.then(|| "The machine was too busy for a verdict. Close the other programs, and tune again.".into()),
        (tuning.outcome() != Some(Outcome::Holds) && !has_fitted).then(|| remaining_cost(tuning, best)),
        ending(tuning),
    ];
    sentences.into_iter().flatten().collect()
}

fn worst_frames(tuning: &Tuning, best: &TuningTrial) -> String {
    let now = number(best.worst_ms());
    let change = match tuning.original_of(best).filter(|original| original.settings != best.settings) {
        Some(original) => format!("went from {} ms to {now} ms", number(original.worst_ms())),
        None => format!("takes {now} ms"),
    };
    let added = tuning
        .profile
        .headroom_ms
        .map(|_| format!(" Destruction adds {} ms to it.", number(best.worst_ms() - best.quiet_ms())));
    let budget = number(tuning.profile.budget_ms());
    format!(
        "With seed {}, the worst frame {change}; the budget is {budget} ms.{}",
        best.seed,
        added.unwrap_or_default()
    )
}

/// Describes the runs of one confirming seed, as in "seed 2 holds at 13.1 ms".
pub(super) fn check_result(check: &Confirmation) -> String {
    let verb = match check.outcome() {
        Outcome::Holds => "holds",
        Outcome::Borderline => "is borderline",
        Outcome::Misses => "misses",
        Outcome::Disturbed | Outcome::Unmeasured => "has no verdict",
    };
    match &check.result {
        Ok(summary) => format!("seed {} {verb} at {} ms", check.seed, number(summary.worst.frame_ms.value)),
        Err(reason) => format!("seed {} fails ({})", check.seed, first_line(reason)),
    }
}

fn remaining_cost(tuning: &Tuning, best: &TuningTrial) -> String {
    let (index, frame) = best.worst_frame();
    let mut phases: Vec<(Phase, f64)> =
        Phase::ALL.into_iter().filter_map(|it| Some((it, frame.phase_ms(it)?))).collect();
    phases.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_notable = |(_, ms): &&(Phase, f64)| *ms >= frame.frame_ms / 20.0;
    let phases = phases.iter().filter(is_notable).map(|(phase, ms)| format!("{} ms of {}", number(*ms), phase.name()));
    let circumstances = match BreakFrame::latest(&best.fastest.events, index) {
        None => "before anything has broken".into(),
        Some(latest) if latest.frame == index => format!("where {}", destruction(&latest)),
        Some(_) => format!("where nothing breaks and {} bodies move", frame.awake_bodies.unwrap_or(0)),
    };
    let (quiet, phases) = (number(best.quiet_ms()), list(&phases.collect::<Vec<_>>()));
    let without_destruction = if best.quiet_ms() > tuning.profile.budget_ms() {
        format!("Frames take {quiet} ms with no destruction, so lighten the scene or choose another target.")
    } else {
        format!("A frame with no destruction takes {quiet} ms.")
    };
    format!("The slowest frame that remains is frame {index}, {circumstances}: {phases}. {without_destruction}")
}

fn ending(tuning: &Tuning) -> Option<String> {
    Some(match tuning.stop.as_ref()? {
        TuningStop::Time => "The search ran out of time. Raise --max-seconds to give it more.".into(),
        TuningStop::Interrupted => "The search was interrupted.".into(),
        TuningStop::Failed(reason) => format!("The search stopped: {}.", reason.trim_end_matches('.')),
    })
}
