//! Finds the changes, other than to the code, that may move a series' figures.

use shatterbench_results::{Difference, DifferenceKind, TrendStep};

use super::step_title;
use crate::model::distinct;
use crate::warnings::warning_texts;
use crate::words::list;

/// Lists what differs between the folder at `index` and the folders before it.
pub(super) fn at(steps: &[TrendStep], index: usize) -> Vec<String> {
    let new = &steps[index].manifest;
    let earlier = || steps[..index].iter().rev();
    let since = |old: Option<&TrendStep>, is_wanted: &dyn Fn(&Difference) -> bool| -> Vec<String> {
        let differences = old.into_iter().flat_map(|old| old.differences(&steps[index]));
        differences.filter(is_wanted).map(|difference| difference.topic()).collect()
    };
    let mut changed = since(earlier().next(), &|difference| difference.of.is_empty());
    // A folder need not hold every scene and profile, so each is compared with its last appearance.
    let is_of_a_scene = |it: &Difference| matches!(it.kind, DifferenceKind::File | DifferenceKind::Scene);
    for name in new.scenes.iter().map(|scene| &scene.name) {
        let last = earlier().find(|old| old.manifest.scenes.iter().any(|scene| scene.name == *name));
        changed.extend(since(last, &|difference| difference.of == *name && is_of_a_scene(difference)));
    }
    for name in new.profiles.iter().map(|profile| &profile.name) {
        let last = earlier().find(|old| old.manifest.profiles.iter().any(|profile| profile.name == *name));
        changed.extend(since(last, &|difference| difference.of == *name && !is_of_a_scene(difference)));
    }
    for case in &steps[index].cases {
        let last = earlier().find_map(|old| old.cases.iter().find(|twin| twin.id == case.id));
        let fell_otherwise = last.is_some_and(|twin| twin.state_hash != case.state_hash);
        changed.extend(fell_otherwise.then(|| format!("how the pieces of {} fell", case.id.scene)));
    }
    distinct(changed)
}

/// Returns a caveat for each change, and then each warning once, with the folders that have it.
pub(super) fn caveats(steps: &[TrendStep], changes: &[Vec<String>]) -> Vec<String> {
    let changes = changes.iter().enumerate().filter(|(_, changed)| !changed.is_empty());
    let changes = changes.map(|(index, changed)| {
        format!("Not like for like: {} differs from what came before in {}.", step_title(steps, index), list(changed))
    });
    let lines: Vec<Vec<String>> = steps.iter().map(|step| warning_texts(&step.manifest.caveats())).collect();
    let warnings = distinct(lines.iter().flatten()).into_iter().map(|line| {
        let holders = (0..steps.len()).filter(|index| lines[*index].contains(line));
        let numbers: Vec<String> = holders.map(|index| format!("[{}]", index + 1)).collect();
        if numbers.len() == steps.len() { line.clone() } else { format!("{}: {line}", list(&numbers)) }
    });
    changes.chain(warnings).collect()
}
