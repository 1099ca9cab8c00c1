//! A change to a scene in words: what it is, what it saves, and what it costs a player.

use shatterbench_results::tune::{Destruction, Lever, LeverChange, Tuning, TuningTrial};

use crate::words::{counted, number, short_list};

/// The most objects or steps that one sentence names.
const MAX_NAMED: usize = 3;
/// The relative change in a count that is put down to chance. Any change of settings makes debris fall differently, and
/// so moves every count a little.
const CHANCE_SHARE: f64 = 0.05;
/// The share of the frame below which a saving may be noise.
const NOISE_SHARE: f64 = 0.05;

/// Names a change, as in "fracture.max_depth = 0 for Glass and Wall".
pub(super) fn title(tuning: &Tuning, change: &LeverChange) -> String {
    match &tuning.objects_of(change)[..] {
        [] => tuning.assignment(change),
        names => format!("{} for {}", tuning.assignment(change), short_list(names, MAX_NAMED)),
    }
}

/// Describes the saving and the cost of one change, by comparing the best trial with a trial that lacks only that
/// change.
pub(super) fn effect(tuning: &Tuning, best: &TuningTrial, change: &LeverChange) -> [String; 2] {
    let Some(without) = tuning.best_without(change) else {
        return ["Its own saving was not measured.".into(), String::new()];
    };
    if let Some(reason) = &without.failure {
        return [format!("Without it, a run fails: {}.", first_line(reason)), String::new()];
    }
    let (with_ms, without_ms) = (best.worst_ms(), without.worst_ms());
    let saving = if without_ms > with_ms * (1.0 + NOISE_SHARE) {
        format!(
            "Saves {} ms: without it, the worst frame takes {} ms.",
            number(without_ms - with_ms),
            number(without_ms)
        )
    } else {
        format!(
            "Saves no clear time with seed {}: without it, the worst frame takes {} ms.",
            best.seed,
            number(without_ms)
        )
    };
    let cost = match &costs(change, &best.destruction, &without.destruction)[..] {
        [] => "No cost to a player was found.".into(),
        costs => format!("Cost to a player: {}.", costs.join("; ")),
    };
    [saving, cost]
}

/// Describes what all the changes together cost a player.
pub(super) fn total(tuning: &Tuning, best: &TuningTrial, original: &TuningTrial) -> String {
    let (now, before) = (&best.destruction, &original.destruction);
    let pieces = counted(now.pieces, "piece");
    let compared =
        if now.pieces == before.pieces { "as before".into() } else { format!("in place of {}", before.pieces) };
    let mut facts = vec![format!("{pieces} {compared}")];
    facts.extend((now.removed > before.removed).then(|| format!("{} of them removed early", now.removed)));
    facts.extend((now.delay_ms > 0.0).then(|| format!("breaks up to {:.0} ms late", now.delay_ms)));
    let idle = now.idle_steps(before);
    facts.extend((!idle.is_empty()).then(|| format!("nothing broken by {}", short_list(&idle, MAX_NAMED))));
    format!("In all, {} of the destruction is given up: {}.", percent(tuning.loss(best)), facts.join("; "))
}

fn costs(change: &LeverChange, now: &Destruction, before: &Destruction) -> Vec<String> {
    let more = |count: fn(&Destruction) -> u64, what: &str| {
        let more = count(now).saturating_sub(count(before));
        let is_clear = more as f64 > CHANCE_SHARE * count(before) as f64;
        is_clear.then(|| format!("{more} of {} {what}", counted(now.pieces, "piece")))
    };
    let (fewer, later_ms) = (before.pieces.saturating_sub(now.pieces), now.delay_ms - before.delay_ms);
    let idle = now.idle_steps(before);
    let is_direct = matches!(change.lever, Lever::Pieces | Lever::MaxDepth | Lever::Prefracture);
    let by_chance = if is_direct { 0.0 } else { CHANCE_SHARE * before.pieces as f64 };
    let delay = match change.lever {
        Lever::BackgroundFrames => {
            let frames = counted(change.lever.values()[change.level] as u64, "frame");
            Some(format!("every break comes at least {frames} after its hit"))
        }
        // Another change can lengthen the queue of breaks by chance, but only this lever makes breaks wait in it.
        Lever::BreaksPerFrame => {
            (later_ms > 0.0).then(|| format!("a break comes up to {:.0} ms after its hit", now.delay_ms))
        }
        _ => None,
    };
    let costs = [
        (fewer as f64 > by_chance).then(|| format!("{} in place of {}", counted(now.pieces, "piece"), before.pieces)),
        more(|it| it.removed, "are removed early"),
        more(|it| it.prefractured, "are cut at load, and do not follow the hit"),
        delay,
        (!idle.is_empty()).then(|| format!("nothing is broken by {}", short_list(&idle, MAX_NAMED))),
        more(|it| it.simplified, "pass through other small pieces"),
        more(|it| it.frozen, "are frozen until something strikes them"),
        more(|it| it.coarser, "get a coarser collider"),
    ];
    costs.into_iter().flatten().collect()
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Returns a failure's cause without the advice below it.
pub(super) fn first_line(reason: &str) -> &str {
    reason.lines().next().unwrap_or_default().trim_end_matches('.')
}
