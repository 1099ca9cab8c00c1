//! The verdicts, which say whether each method holds its target, as sentences and as a table.

use shatterbench_results::{Bottleneck, Outcome, ProfileRecord, Summary, Verdict};

use crate::model::{Panel, SceneView};
use crate::table::Table;
use crate::words::{estimate, list, number, optional};

/// Returns the note that explains the figures in [`comparison`].
pub(crate) fn key(scene: &SceneView) -> &'static str {
    if scene.repeats {
        "Each time is the median of the runs. Brackets hold its 95% interval, or the range if there are fewer than 6 \
        runs. The impact frame is the first break. \"Adds\" is how much longer a frame takes than a typical frame \
        before the first break, corrected for noise. The manual's page \"How we measure\" has the method."
    } else {
        "Each figure is the median of the runs. Brackets hold its 95% interval, or the range if there are fewer than 6 \
        runs. The verdict compares the worst frame with the budget."
    }
}

/// Returns a verdict as a symbol and a word, so that it can be read without colour.
pub(crate) fn label(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Holds => "✓ holds",
        Outcome::Borderline => "? borderline",
        Outcome::Disturbed => "? disturbed",
        Outcome::Misses => "✗ misses",
        Outcome::Unmeasured => "– not measured",
    }
}

pub(crate) fn comparison(scene: &SceneView) -> Table {
    if !scene.repeats {
        return comparison_of_captures(scene);
    }
    let columns = [
        "Verdict",
        "Runs",
        "Worst frame ms",
        "Worst frame adds ms",
        "Impact frame ms",
        "Impact frame adds ms",
        "Budget ms",
    ];
    Table::by_case(scene, columns, |panel, summary| {
        [[
            label(Verdict::of(summary).outcome()).into(),
            summary.case.runs().len().to_string(),
            estimate(Some(summary.worst.frame_ms)),
            estimate(summary.worst.added_ms),
            estimate(summary.impact().map(|impact| impact.frame_ms)),
            estimate(summary.impact().and_then(|impact| impact.added_ms)),
            number(panel.profile.budget_ms()),
        ]]
    })
}

fn comparison_of_captures(scene: &SceneView) -> Table {
    let columns =
        ["Verdict", "Runs", "Frames", "Average FPS", "1% low FPS", "Typical frame ms", "Worst frame ms", "Budget ms"];
    Table::by_case(scene, columns, |panel, summary| {
        [[
            label(Verdict::of(summary).outcome()).into(),
            summary.case.runs().len().to_string(),
            summary.frames().to_string(),
            optional(summary.avg_fps()),
            optional(summary.low_1_fps()),
            estimate(summary.typical_ms()),
            estimate(Some(summary.worst.frame_ms)),
            number(panel.profile.budget_ms()),
        ]]
    })
}

pub(crate) fn target(profile: &ProfileRecord) -> String {
    let headroom = profile.headroom_ms.map(|ms| format!(" with {ms} ms of headroom")).unwrap_or_default();
    format!("{} FPS{headroom}", profile.target_fps)
}

/// Returns the verb that goes between one method's name and a [`target`].
pub(crate) fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Holds => "holds",
        Outcome::Borderline => "is borderline for",
        Outcome::Misses => "misses",
        Outcome::Disturbed | Outcome::Unmeasured => "has no verdict for",
    }
}

/// Says which of a panel's methods hold the target. What was emulated or not measured is left to the caveats.
pub(crate) fn sentence(panel: &Panel) -> String {
    let target = target(panel.profile);
    let plurals = [
        (Outcome::Holds, "hold"),
        (Outcome::Borderline, "are borderline for"),
        (Outcome::Disturbed, "have no verdict for"),
        (Outcome::Misses, "miss"),
        (Outcome::Unmeasured, "have no verdict for"),
    ];
    let clauses = plurals.into_iter().filter_map(|(outcome, many)| {
        let methods = methods_where(panel, |verdict| verdict.outcome() == outcome);
        let verb = if methods.len() == 1 { verb(outcome) } else { many };
        let reason = if outcome == Outcome::Disturbed { DISTURBED_REASON } else { "" };
        (!methods.is_empty()).then(|| format!("{} {verb} {target}{reason}", list(&methods)))
    });
    let mut sentences = vec![format!("{} ({}).", clauses.collect::<Vec<_>>().join("; "), panel.scope())];
    sentences.extend(panel.summaries.iter().filter_map(headroom_note));
    for (limit, side) in [(Bottleneck::Cpu, "the CPU"), (Bottleneck::Gpu, "the wait for the GPU")] {
        let methods = methods_where(panel, |verdict| verdict.limit == Some(limit));
        if !methods.is_empty() {
            sentences.push(format!("For {}, {side} is the limit in the worst frame.", list(&methods)));
        }
    }
    sentences.join(" ")
}

/// The end of the clause of a method that has no verdict because the machine was busy.
pub(crate) const DISTURBED_REASON: &str = ", as the machine was busy";

/// Returns the end of a plot's subtitle that names the methods whose GPU cost was not measured, or an empty string.
pub(crate) fn unmeasured_remark(methods: &[&str]) -> String {
    if methods.is_empty() { String::new() } else { format!("; GPU cost of {} not measured", list(methods)) }
}

/// Returns the end of a plot's subtitle that marks an emulated profile's times as estimates, or an empty string.
pub(crate) fn emulation_remark(profile: &ProfileRecord) -> String {
    match &profile.calibration {
        _ if !profile.is_emulated() => String::new(),
        Some(fit) => format!(
            "; estimate, off by {:.0}% in a typical frame and {:+.0}% in a worst one",
            fit.typical_error_percent, fit.worst_frame_error_percent
        ),
        None => "; estimate: on the real device, run with --profile native".into(),
    }
}

fn methods_where<'a>(panel: &'a Panel, wanted: impl Fn(Verdict) -> bool) -> Vec<&'a str> {
    let chosen = panel.summaries.iter().filter(|summary| wanted(Verdict::of(summary)));
    chosen.map(|summary| summary.case.id.method.as_str()).collect()
}

fn headroom_note(summary: &Summary) -> Option<String> {
    let (verdict, method) = (Verdict::of(summary), &summary.case.id.method);
    (verdict.headroom? > verdict.budget).then(|| match summary.worst.added_ms {
        Some(added) => {
            format!("The verdict on {method} rests on the headroom: destruction adds {} ms.", number(added.value))
        }
        None => format!("The time that {method} adds is unknown: nothing broke after the first frame."),
    })
}
