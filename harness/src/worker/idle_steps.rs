//! Puts the steps that had no effect into sentences, each with its place in the scene's file.

use std::collections::BTreeMap;

use shatterbench_replay::{IdleStep, Replay, idle_steps};

/// The most causes that get a sentence of their own. More would bury the verdict, and the steps nearly always share a
/// cause.
const MAX_EXPLAINED: usize = 20;
/// The most steps that one sentence lists.
const MAX_LISTED: usize = 50;

pub(super) fn sentences(replay: &Replay, places: &BTreeMap<String, String>) -> Vec<String> {
    let idle = idle_steps(replay);
    let alike: Vec<&[IdleStep]> = idle.chunk_by(|one, next| one.cause == next.cause).collect();
    let (explained, rest) = alike.split_at(alike.len().min(MAX_EXPLAINED));
    let name = |IdleStep { step, idle_copies, copies, .. }: &IdleStep| {
        let place = places.get(&step.to_string()).map(|place| format!(" ({place})")).unwrap_or_default();
        let share = if *copies > 1 { format!(" in {idle_copies} of its {copies} copies") } else { String::new() };
        format!("`{step}`{place}{share}")
    };
    let explain =
        |steps: &&[IdleStep]| format!("{} had no effect: {}.", list(steps.iter().map(name).collect()), steps[0].cause);
    let keys: Vec<String> = rest.iter().copied().flatten().map(|idle| idle.step.to_string()).collect();
    let rest = (!keys.is_empty()).then(|| format!("{} more had no effect: {}.", keys.len(), list(keys)));
    explained.iter().map(explain).chain(rest).collect()
}

fn list(mut names: Vec<String>) -> String {
    if names.len() > MAX_LISTED {
        let others = format!("{} others", names.len() + 1 - MAX_LISTED);
        names.splice(MAX_LISTED - 1.., [others]);
    }
    match names.split_last() {
        Some((last, first @ [_, ..])) => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
