//! The decision on a library of props, and its reasons, in words.

use shatterbench_results::ProfileRecord;
use shatterbench_results::costs::{Advice, Decision, Price, PricedAsset};
use shatterbench_results::stats::{Estimate, median};

use crate::model::distinct;
use crate::verdicts::target;
use crate::words::{estimate, number};

pub(super) fn props(count: usize) -> String {
    format!("{count} prop{}", if count == 1 { "" } else { "s" })
}

pub(super) fn heading(advice: Advice) -> &'static str {
    match advice {
        Advice::TooHeavy => "Too heavy either way",
        Advice::PreFracture => "Pre-fracture",
        Advice::NotAtRuntime => "Not at runtime",
        Advice::Borderline => "Too close to call",
        Advice::Disturbed => "Measure again",
        Advice::Runtime => "Runtime fracture",
    }
}

/// Returns the heading of props that share one advice. `group` must not be empty.
pub(super) fn group_title(group: &[Decision]) -> String {
    format!("{}: {}", heading(group[0].advice), props(group.len()))
}

/// Says what to do about the props that got this advice.
pub(super) fn remedy(advice: Advice) -> &'static str {
    match advice {
        Advice::TooHeavy => "Even the prefab misses. Try fewer pieces, or a lighter mesh.",
        Advice::PreFracture => "Runtime fracture misses, and the prefab holds. `run --mesh FILE --trace` says why.",
        Advice::NotAtRuntime => "Runtime fracture misses. No prefab was measured: --method prefab adds one.",
        Advice::Borderline => "The runs vary too much to decide. With --runs 9 or more, one slow run is ignored.",
        Advice::Disturbed => "The machine was busy. When it is idle, repeat the command with the same --out.",
        Advice::Runtime => "Each prop holds the target when it breaks alone. The costliest come first.",
    }
}

pub(super) fn verdict(profile: &ProfileRecord, decisions: &[Decision]) -> String {
    if decisions.is_empty() {
        return "No method that fractures at the hit was measured, so there is nothing to decide.".into();
    }
    let count = |advice| decisions.iter().filter(|decision| decision.advice == advice).count();
    let clauses = [
        (Advice::Runtime, "can afford runtime fracture"),
        (Advice::PreFracture, "should be pre-fractured"),
        (Advice::NotAtRuntime, "cannot afford runtime fracture"),
        (Advice::TooHeavy, "would miss with either method"),
        (Advice::Borderline, "cannot be decided without more runs"),
        (Advice::Disturbed, "must be measured again, as the machine was busy"),
    ];
    let clauses = clauses.into_iter().filter(|(advice, _)| count(*advice) > 0);
    let clauses = Vec::from_iter(clauses.map(|(advice, words)| format!("{} {words}", count(advice))));
    format!("Of {} at {}, {}.", props(decisions.len()), target(profile), clauses.join("; "))
}

/// Gives each method's median and highest ratios to the baseline, over the prices of one profile and piece count.
pub(super) fn ratios(points: &[(&PricedAsset, &Price)]) -> Vec<String> {
    fn pair_of(price: &Price) -> Option<(&String, &String)> {
        Some((&price.seed_summary.id.method, price.baseline.as_ref()?))
    }
    let line = |pair @ (method, baseline): (&String, &String)| {
        let own: Vec<_> = points.iter().filter(|(_, price)| pair_of(price) == Some(pair)).collect();
        let spread = |ratio_of: fn(&Price) -> Option<Estimate>| {
            let ratios = || own.iter().filter_map(|(asset, price)| Some((&asset.name, ratio_of(price)?)));
            let (name, highest) = ratios().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
            let middle = median(ratios().map(|(_, ratio)| ratio.value).collect())?;
            Some(format!("median {}, highest {} on {name}", number(middle), estimate(Some(highest))))
        };
        let pieces = own[0].1.pieces_asked.map(|pieces| format!(" in {pieces} pieces")).unwrap_or_default();
        let (worst, count) = (spread(|price| price.worst_ratio)?, props(own.len()));
        let script =
            spread(|price| price.script_ratio).map(|spread| format!(" Script time in the first break: {spread}."));
        Some(format!(
            "Worst frame of {method} as a multiple of {baseline}'s, for {count}{pieces}: {worst}.{}",
            script.unwrap_or_default()
        ))
    };
    distinct(points.iter().filter_map(|(_, price)| pair_of(price))).into_iter().filter_map(line).collect()
}
