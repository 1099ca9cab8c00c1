//! Why a series may move for a reason other than the code.

use shatterbench_results::{Manifest, TrendStep};

use super::step_title;
use crate::model::distinct;
use crate::words::list;

/// What differs between this folder and the one before.
pub(super) fn at(steps: &[TrendStep], index: usize) -> Vec<String> {
    let Some(before) = index.checked_sub(1) else { return Vec::new() };
    let (old, new) = (&steps[before].manifest, &steps[index].manifest);
    if old.imported != new.imported {
        return vec!["source (replay or capture)".into()];
    }
    let device = |manifest: &Manifest| {
        manifest
            .adapter
            .as_ref()
            .map(|it| (it.name.clone(), it.driver.clone(), it.gpu_preprocessing.clone(), it.timestamps))
    };
    let changes = [
        // Without a host, as in most captures, the label is all that tells machines apart.
        ("machine", old.host != new.host || (new.imported && old.label != new.label)),
        ("renderer", old.renderer != new.renderer),
        ("adapter", device(old) != device(new)),
        ("build", old.build != new.build),
        ("version of shatterbench", !new.imported && old.version != new.version),
        ("seed", old.seed != new.seed),
    ];
    let mut changed: Vec<String> =
        changes.iter().filter(|(_, differs)| *differs).map(|(what, _)| (*what).into()).collect();
    // A folder need not hold every scene and profile, so each is set against its last appearance.
    let earlier = || steps[..index].iter().rev().map(|step| &step.manifest);
    for scene in &new.scenes {
        let last = earlier().flat_map(|manifest| &manifest.scenes).find(|other| other.name == scene.name);
        changed.extend(last.filter(|last| *last != scene).map(|_| format!("the scene {}", scene.name)));
    }
    for profile in &new.profiles {
        let last = earlier().flat_map(|manifest| &manifest.profiles).find(|other| other.name == profile.name);
        changed.extend(last.filter(|last| *last != profile).map(|_| format!("the profile {}", profile.name)));
        let last = earlier().find(|manifest| manifest.profiles.iter().any(|other| other.name == profile.name));
        if last.is_some_and(|last| last.unlike_emulations(new).any(|name| name == profile.name)) {
            changed.push(format!("how {} was emulated", profile.name));
        }
    }
    changed
}

/// Each change, and then each warning once, with the folders that have it.
pub(super) fn caveats(steps: &[TrendStep]) -> Vec<String> {
    let changes = (0..steps.len()).map(|index| (index, at(steps, index))).filter(|(_, changed)| !changed.is_empty());
    let changes = changes.map(|(index, changed)| {
        format!("Not like for like: {} differs from what came before in {}.", step_title(steps, index), list(&changed))
    });
    let lines: Vec<Vec<String>> = steps.iter().map(|step| step.manifest.caveats()).collect();
    let warnings = distinct(lines.iter().flatten()).into_iter().map(|line| {
        let holders = (0..steps.len()).filter(|index| lines[*index].contains(line));
        let numbers: Vec<String> = holders.map(|index| format!("[{}]", index + 1)).collect();
        if numbers.len() == steps.len() { line.clone() } else { format!("{}: {line}", list(&numbers)) }
    });
    changes.chain(warnings).collect()
}
