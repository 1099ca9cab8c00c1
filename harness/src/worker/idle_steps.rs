//! Puts the steps that had no effect into sentences, each with its place in the scene's file.

use std::collections::BTreeMap;

use shatterbench_replay::{IdleStep, Replay, idle_steps};

/// More would bury the verdict, and they nearly always share a cause.
const MAX_EXPLAINED: usize = 20;

pub(super) fn sentences(replay: &Replay, places: &BTreeMap<String, String>) -> Vec<String> {
    let idle = idle_steps(replay);
    let (explained, rest) = idle.split_at(idle.len().min(MAX_EXPLAINED));
    let explain = |IdleStep { step, idle_copies, copies, cause }: &IdleStep| {
        let place = places.get(&step.to_string()).map(|place| format!(" ({place})")).unwrap_or_default();
        let share = if *copies > 1 { format!(" for {idle_copies} of its {copies} copies") } else { String::new() };
        format!("`{step}`{place} had no effect{share}: {cause}.")
    };
    let keys: Vec<String> = rest.iter().map(|idle| idle.step.to_string()).collect();
    let rest = (!keys.is_empty()).then(|| format!("{} more had no effect: {}.", keys.len(), keys.join(", ")));
    explained.iter().map(explain).chain(rest).collect()
}
