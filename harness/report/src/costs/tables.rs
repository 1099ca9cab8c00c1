//! The tables of a library: a row for each prop, and a row for each price (the measured cost of one prop with one
//! method and piece count).

use shatterbench_results::costs::{Costs, Decision, Price, PricedAsset};
use shatterbench_results::{Outcome, Phase, ProfileRecord};

use crate::table::Table;
use crate::verdicts::label;
use crate::words::{ABSENT, estimate, number, optional};

/// Returns a table of the figures that each prop's advice rests on. A line break in a heading shows as a space in
/// Markdown.
pub(super) fn of_decisions(decisions: &[Decision]) -> Table {
    #[rustfmt::skip]
    let mut table = Table::new(&[
        "Prop", "Material", "Size", "Pieces", "Runtime\nmethod", "Runtime\nms", "Prefab\nms", "Ratio", "In one\nframe",
    ]);
    table.rows.extend(decisions.iter().map(|decision @ Decision { asset, runtime, swap, .. }| {
        vec![
            asset.name.clone(),
            or_absent(asset.material.as_ref()),
            size(asset),
            or_absent(runtime.pieces_asked),
            runtime.seed_summary.id.method.clone(),
            worst_frame(runtime),
            or_absent(swap.map(worst_frame)),
            ratio(decision),
            or_absent(decision.advised().in_one_frame),
        ]
    }));
    if decisions.iter().any(|decision| decision.ahead.is_some()) {
        table.header.push("If seen\ncoming ms".into());
        table.rows.iter_mut().zip(decisions).for_each(|(row, it)| row.push(or_absent(it.ahead.map(worst_frame))));
    }
    table
}

/// Returns [`of_decisions`] with two more columns, which show the prop's triangles and its costliest phase, and are too
/// wide for a terminal.
pub(super) fn of_decisions_in_full(decisions: &[Decision]) -> Table {
    let mut table = of_decisions(decisions);
    table.header.extend(["Triangles", "Runtime's\nlargest cost"].map(String::from));
    for (row, Decision { asset, runtime, .. }) in table.rows.iter_mut().zip(decisions) {
        let growth = runtime.growth.map(|(phase, ms)| format!("{}, {} ms", phase_words(phase), number(ms)));
        row.extend([or_absent(asset.triangles), or_absent(growth)]);
    }
    table
}

/// The meaning of the columns of [`of_decisions`] that is the same under every profile.
pub(super) const COLUMNS_KEY: &str = "\"Size\" is the longest side. \"Ratio\" is the runtime method's worst frame \
    divided by the prefab's, corrected for drift in the machine's speed; * means that the correction changed which is \
    slower. \"In one frame\" estimates how many copies can break at once: as prefabs where that is the advice, and \
    otherwise at runtime. If predictive was measured, \"If seen coming\" is its worst frame.";

/// Explains the times and the marks in [`of_decisions`].
pub(super) fn budget_note(profile: &ProfileRecord) -> String {
    let added = |ms| format!(" The figure after + is the time that the break adds, against {ms} ms of headroom.");
    format!(
        "Each time is a worst frame, against a budget of {} ms: ✓ holds, ✗ misses, ? is undecided.{}",
        number(profile.budget_ms()),
        profile.headroom_ms.map(added).unwrap_or_default()
    )
}

/// Explains the whole of [`of_decisions`].
pub(super) fn key(profile: &ProfileRecord) -> String {
    format!("{} {COLUMNS_KEY}", budget_note(profile))
}

pub(super) fn of_prices(costs: &Costs, profile: &ProfileRecord) -> Table {
    #[rustfmt::skip]
    let mut table = Table::new(&[
        "Prop", "Method", "Pieces", "Verdict", "Worst frame ms", "Adds ms", "÷ baseline", "In one frame",
        "Impact frame ms", "Hulls", "Preparing ms", "Prepared kB",
    ]);
    for asset in &costs.assets {
        for price in asset.prices.iter().filter(|price| price.seed_summary.id.profile == profile.name) {
            let measured = Some(price).filter(|price| price.is_measured());
            table.rows.push(vec![
                asset.name.clone(),
                price.seed_summary.id.method.clone(),
                or_absent(price.pieces),
                label(measured.map_or(Outcome::Unmeasured, |price| price.seed_summary.outcome())).into(),
                estimate(measured.map(|price| price.seed_summary.worst.frame_ms)),
                estimate(measured.and_then(|price| price.seed_summary.worst.added_ms)),
                estimate(price.worst_ratio),
                or_absent(price.in_one_frame),
                optional(measured.and_then(|price| price.impact).map(|impact| impact.frame_ms.value)),
                or_absent(price.facts.hulls),
                number(price.facts.prepare_ms),
                number(price.prepared_kb()),
            ]);
        }
    }
    table
}

fn ratio(decision: &Decision) -> String {
    let Some((ratio, swap)) = decision.ratio().zip(decision.swap) else { return ABSENT.into() };
    let [runtime_ms, swap_ms] = [decision.runtime, swap].map(|price| price.seed_summary.worst.frame_ms.value);
    let disagrees = (ratio.value - 1.0) * (runtime_ms - swap_ms) < 0.0;
    number(ratio.value) + if disagrees { "*" } else { "" }
}

fn or_absent(value: Option<impl ToString>) -> String {
    value.map_or(ABSENT.into(), |value| value.to_string())
}

/// Formats a prop's size in the unit that its file was read in, so that a prop read as millimetres stands out.
fn size(asset: &PricedAsset) -> String {
    let (unit, per_metre) = if asset.is_in_millimetres() { ("mm", 1000.0) } else { ("m", 1.0) };
    or_absent(asset.size_m.map(|size_m| format!("{} {unit}", number(size_m * per_metre))))
}

/// Formats a worst frame with its verdict's symbol, and with the added time if there is a headroom.
fn worst_frame(price: &Price) -> String {
    let (worst, mark) =
        (price.seed_summary.worst, label(price.seed_summary.outcome()).split(' ').next().unwrap_or_default());
    let added =
        worst.added_ms.filter(|_| price.headroom_ms.is_some()).map(|ms| format!(" +{}", number(ms.value.max(0.0))));
    format!("{mark} {}{}", number(worst.frame_ms.value), added.unwrap_or_default())
}

fn phase_words(phase: Phase) -> &'static str {
    match phase {
        Phase::Script => "making pieces",
        Phase::Physics => "physics",
        Phase::Render => "drawing (CPU)",
        Phase::Gpu => "drawing (GPU)",
        Phase::Other => "the engine's other work",
    }
}
