//! The first screen: who holds the target, and what the worst frame costs.

use shatterbench_results::{Limit, Outcome, ProfileRecord, Summary, Verdict};

use crate::model::{Panel, SceneView};
use crate::table::Table;
use crate::words::{estimate, list, number, optional};

/// How to read the figures in [`comparison`].
pub(crate) fn key(scene: &SceneView) -> &'static str {
    if scene.repeats {
        "Each figure is the median of the runs. Brackets hold a 95% interval, or with fewer than 6 runs their range. \
        The impact frame is the first break. \"Adds\" is the time over the median frame before it, corrected for noise."
    } else {
        "Each figure is computed for each run, and their median is given. Brackets hold a 95% interval, or with fewer \
        than 6 runs their range. The verdict sets the worst frame against the budget."
    }
}

/// A mark as well as a word, so that nothing rests on colour.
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
    let columns =
        ["Verdict", "Runs", "Worst frame ms", "Worst adds ms", "Impact frame ms", "Impact adds ms", "Budget ms"];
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

/// A panel's verdict in plain words, and the caution that goes with it.
pub(crate) struct Sentence {
    pub subject: String,
    pub verdict: String,
    pub caution: String,
}

pub(crate) fn target(profile: &ProfileRecord) -> String {
    let headroom = profile.headroom_ms.map(|ms| format!(" with {ms} ms of headroom")).unwrap_or_default();
    format!("{} FPS{headroom}", profile.target_fps)
}

/// What one method does to a [`target`].
pub(crate) fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Holds => "holds",
        Outcome::Borderline => "is borderline for",
        Outcome::Misses => "misses",
        Outcome::Disturbed | Outcome::Unmeasured => "has no verdict for",
    }
}

pub(crate) fn sentence(panel: &Panel) -> Sentence {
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
        (!methods.is_empty())
            .then(|| format!("{} {} {target}", list(&methods), if methods.len() == 1 { verb(outcome) } else { many }))
    });
    let verdict = format!("{} ({}).", clauses.collect::<Vec<_>>().join("; "), panel.scope());

    let mut cautions: Vec<String> = panel.summaries.iter().filter_map(headroom_note).collect();
    let disturbed = methods_where(panel, |verdict| verdict.outcome() == Outcome::Disturbed);
    cautions.extend((!disturbed.is_empty()).then(|| DISTURBED_NOTE.into()));
    let unmeasured = panel.summaries.iter().filter(|summary| summary.case.is_unmeasured());
    cautions.extend(unmeasured.map(|summary| unmeasured_note(&summary.case.id.method)));
    for (limit, side) in [(Limit::Cpu, "CPU"), (Limit::Gpu, "wait for the device")] {
        let methods = methods_where(panel, |verdict| verdict.limit == Some(limit));
        if !methods.is_empty() {
            cautions.push(format!("For {}, the {side} is the limit in the worst frame.", list(&methods)));
        }
    }
    cautions.extend(emulation_note(panel.profile));
    Sentence { subject: panel.title(), verdict, caution: cautions.join(" ") }
}

/// Goes wherever a busy machine has kept a method from its verdict.
pub(crate) const DISTURBED_NOTE: &str =
    "The machine was busy, which may be why frames were slow. Measure again when it is idle.";

/// Goes wherever a method has no verdict because nothing was drawn.
pub(crate) fn unmeasured_note(method: &str) -> String {
    format!("The cost of {method} lies on the GPU and was not measured.")
}

/// For a plot's subtitle: nothing, or the methods whose figures leave their cost out.
pub(crate) fn unmeasured_remark(methods: &[&str]) -> String {
    if methods.is_empty() { String::new() } else { format!("; GPU cost of {} not measured", list(methods)) }
}

fn emulation(profile: &ProfileRecord) -> Option<String> {
    profile.is_emulated().then(|| match &profile.calibration {
        Some(fit) => format!(
            "estimate, off by {:.0}% in a typical frame and {:+.0}% in a worst one",
            fit.typical_error_percent, fit.worst_frame_error_percent
        ),
        None => "estimate: on the real device, run with --profile native".into(),
    })
}

/// Goes wherever an emulated figure is stated.
pub(crate) fn emulation_note(profile: &ProfileRecord) -> Option<String> {
    emulation(profile).map(|text| format!("An {text}."))
}

/// The same for a plot's subtitle, or nothing.
pub(crate) fn emulation_remark(profile: &ProfileRecord) -> String {
    emulation(profile).map(|text| format!("; {text}")).unwrap_or_default()
}

fn methods_where<'a>(panel: &'a Panel, wanted: impl Fn(Verdict) -> bool) -> Vec<&'a str> {
    let chosen = panel.summaries.iter().filter(|summary| wanted(Verdict::of(summary)));
    chosen.map(|summary| summary.case.id.method.as_str()).collect()
}

fn headroom_note(summary: &Summary) -> Option<String> {
    let (verdict, method) = (Verdict::of(summary), &summary.case.id.method);
    (verdict.headroom? > verdict.budget).then(|| match summary.worst.added_ms {
        Some(added) => format!("For {method} the headroom decides: it adds {} ms.", number(added.value)),
        None => format!("For {method} the added time is unknown: it takes a break with a frame before it."),
    })
}
