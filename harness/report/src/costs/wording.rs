//! The decision on a library of props, and its reasons, in words.

use shatterbench_results::costs::{Advice, Decision, Price, PricedAsset};
use shatterbench_results::stats::{Estimate, median};
use shatterbench_results::{Outcome, Phase, ProfileRecord};

use crate::model::distinct;
use crate::verdicts::target;
use crate::words::{estimate, list, number};

pub(super) fn props(count: usize) -> String {
    format!("{count} prop{}", if count == 1 { "" } else { "s" })
}

pub(super) fn heading(advice: Advice) -> &'static str {
    match advice {
        Advice::TooHeavy => "Too heavy either way",
        Advice::PreFracture => "Pre-fracture",
        Advice::Borderline => "Too close to call",
        Advice::Runtime => "Runtime fracture",
    }
}

/// What to do about a group of props.
pub(super) fn remedy(advice: Advice) -> &'static str {
    match advice {
        Advice::TooHeavy => "Even the swap misses. Try fewer pieces, or a lighter mesh.",
        Advice::PreFracture => {
            "Runtime fracture misses. With --trace, run --mesh names the setting that lowers its cost."
        }
        Advice::Borderline => {
            "The interval of runtime fracture spans the limit. From --runs 9 up, it drops a stray frame."
        }
        Advice::Runtime => "Each holds the target when it breaks alone. The costliest come first.",
    }
}

pub(super) fn verdict(profile: &ProfileRecord, decisions: &[Decision]) -> String {
    if decisions.is_empty() {
        return "No method that fractures at the hit was measured, so there is nothing to decide.".into();
    }
    let count = |advice| decisions.iter().filter(|decision| decision.advice == advice).count();
    let others = [
        (Advice::PreFracture, "should be pre-fractured"),
        (Advice::TooHeavy, "would miss it either way"),
        (Advice::Borderline, "cannot be called yet"),
    ];
    let others = others.into_iter().filter(|(advice, _)| count(*advice) > 0);
    let others: String = others.map(|(advice, words)| format!("; {} {words}", count(advice))).collect();
    let (able, all) = (count(Advice::Runtime), props(decisions.len()));
    format!("{able} of {all} can afford runtime fracture at {}{others}.", target(profile))
}

pub(super) fn reason(Decision { advice, runtime, swap, .. }: &Decision) -> String {
    let method = &runtime.standing.id.method;
    let pieces = runtime.pieces_asked.map(|pieces| format!(" in {pieces} pieces")).unwrap_or_default();
    if *advice == Advice::Runtime {
        let added =
            runtime.standing.worst.added_ms.map_or("holds".into(), |ms| format!("adds {} ms", number(ms.value)));
        return format!("{method}{pieces} {added}{}.", at_once(runtime));
    }
    let growth = runtime.growth.map(|(phase, ms)| format!("; {} adds the most, {} ms", phase_words(phase), number(ms)));
    let swap = swap.map(|swap| format!(" {} {}{}.", swap.standing.id.method, against_limit(swap), at_once(swap)));
    format!("{method}{pieces} {}{}.{}", against_limit(runtime), growth.unwrap_or_default(), swap.unwrap_or_default())
}

fn at_once(price: &Price) -> String {
    match price.in_one_frame {
        None | Some(0) => String::new(),
        Some(1) => ", and leaves no room for a second in that frame".into(),
        Some(count) => format!(", and about {count} can break in one frame"),
    }
}

/// The figure that decides, which is the added time if the headroom is the nearer limit.
fn against_limit(price: &Price) -> String {
    let (worst, verdict) = (price.standing.worst, price.standing.verdict);
    let shown =
        |ms: Estimate| if verdict.outcome() == Outcome::Borderline { estimate(Some(ms)) } else { number(ms.value) };
    let headroom_decides = |(added, headroom_ms): &(Estimate, f64)| {
        (verdict.headroom, added.value / headroom_ms) > (Some(verdict.budget), worst.frame_ms.value / price.budget_ms)
    };
    match worst.added_ms.zip(price.headroom_ms).filter(headroom_decides) {
        Some((added, headroom_ms)) => format!("adds {} ms to a headroom of {headroom_ms}", shown(added)),
        None => format!("takes {} ms of {}", shown(worst.frame_ms), number(price.budget_ms)),
    }
}

fn phase_words(phase: Phase) -> &'static str {
    match phase {
        Phase::Script => "making the pieces (script)",
        Phase::Physics => "colliding them (physics)",
        Phase::Render => "drawing them (render)",
        Phase::Gpu => "drawing them (gpu)",
        Phase::Other => "the engine's other work",
    }
}

/// For each method of one profile and piece count, its median and worst ratios to the baseline.
pub(super) fn ratios(points: &[(&PricedAsset, &Price)]) -> Vec<String> {
    fn pair_of(price: &Price) -> Option<(&String, &String)> {
        Some((&price.standing.id.method, price.baseline.as_ref()?))
    }
    let line = |pair @ (method, baseline): (&String, &String)| {
        let own: Vec<_> = points.iter().filter(|(_, price)| pair_of(price) == Some(pair)).collect();
        let spread = |ratio_of: fn(&Price) -> Option<Estimate>| {
            let ratios = || own.iter().filter_map(|(asset, price)| Some((&asset.name, ratio_of(price)?)));
            let (name, worst) = ratios().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
            let middle = median(ratios().map(|(_, ratio)| ratio.value).collect())?;
            Some(format!("median {}, worst {} on {name}", number(middle), estimate(Some(worst))))
        };
        let pieces = own[0].1.pieces_asked.map(|pieces| format!(" in {pieces} pieces")).unwrap_or_default();
        let script = spread(|price| price.script_ratio).map(|spread| format!(" Its script: {spread}."));
        let (frame, count) = (spread(|price| price.impact_ratio)?, props(own.len()));
        Some(format!("Impact frame, {method} ÷ {baseline}, {count}{pieces}: {frame}.{}", script.unwrap_or_default()))
    };
    distinct(points.iter().filter_map(|(_, price)| pair_of(price))).into_iter().filter_map(line).collect()
}

/// The first of some names, and a count of the rest.
pub(super) fn some_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const MAX_NAMES: usize = 6;
    let mut names: Vec<String> = names.map(String::from).collect();
    if let more @ 2.. = names.len().saturating_sub(MAX_NAMES) {
        names.truncate(MAX_NAMES);
        names.push(format!("{more} more"));
    }
    list(&names)
}
