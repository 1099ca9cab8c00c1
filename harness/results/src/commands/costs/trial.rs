//! A trial: one prop at one piece count and seed. A resumed job measures an incomplete trial again.

use std::path::{Path, PathBuf};

use super::price::{lacks_verdict, methods_to_crowd};
use crate::format::folder::MANIFEST;
use crate::format::reader::read_manifest;
use crate::{DifferenceKind, Manifest, Results, ResultsError};

/// The settings and folders of one trial.
#[derive(Debug, Clone, PartialEq)]
pub struct PropTrial {
    /// The piece count, or `None` for the scene's own count.
    pub pieces: Option<u32>,
    /// The seed of the fracture patterns.
    pub seed: u64,
    /// The result folder of the prop on its own.
    pub alone: PathBuf,
    /// The result folder of a crowd of copies that break in one frame. It does not exist if even one copy is too slow.
    pub crowd: PathBuf,
    prop_folder: PathBuf,
}

impl PropTrial {
    pub(super) fn new(prop_folder: &Path, pieces: Option<u32>, seed: u64) -> Self {
        let count = pieces.map(|pieces| format!("pieces-{pieces}-")).unwrap_or_default();
        let folder = prop_folder.join(format!("{count}seed-{seed}"));
        Self { pieces, seed, alone: folder.join("alone"), crowd: folder.join("crowd"), prop_folder: prop_folder.into() }
    }

    /// Reads one of a trial's two folders. Returns `None` if it must be measured again, because a run is missing,
    /// damaged or disturbed.
    pub fn read_if_sound(part: &Path) -> Option<Results> {
        let is_sound =
            |results: &Results| results.manifest.missing.is_empty() && !results.cases.iter().any(lacks_verdict);
        Results::read(part).ok().filter(is_sound)
    }

    /// Returns whether the trial is complete, so that a resumed job keeps it.
    pub fn is_done(&self) -> bool {
        Self::read_if_sound(&self.alone)
            .is_some_and(|alone| methods_to_crowd(&alone).is_empty() || Self::read_if_sound(&self.crowd).is_some())
    }

    /// Reads the manifest of one of a trial's two folders, if no run is missing.
    pub fn manifest_if_whole(part: &Path) -> Option<Manifest> {
        read_manifest(part).ok().filter(|manifest| manifest.missing.is_empty())
    }

    /// Removes one of a trial's two folders, if it exists.
    pub fn clear(part: &Path) -> Result<(), ResultsError> {
        if part.exists() { std::fs::remove_dir_all(part).map_err(ResultsError::io("remove", part)) } else { Ok(()) }
    }

    pub(super) fn read(part: &Path) -> Result<Option<Results>, ResultsError> {
        part.join(MANIFEST).exists().then(|| Results::read(part)).transpose()
    }

    /// Returns an error if the stored runs were made under other conditions than `planned`.
    pub fn check_unchanged(&self, planned: &Manifest) -> Result<(), ResultsError> {
        let Some(stored) = Self::manifest_if_whole(&self.alone) else {
            return Ok(());
        };
        // The stored adapter is used on both sides, because the adapter is not known before a run.
        let differences = stored.differences(&Manifest { adapter: stored.adapter.clone(), ..planned.clone() });
        let Some(change) = differences.iter().find(|it| it.kind != DifferenceKind::MachineDetail) else {
            return Ok(());
        };
        let [before, after] = [&change.before, &change.after].map(|value| value.as_deref().unwrap_or("not set"));
        let cause = format!("this was priced when {} was {before}, and it is now {after}", change.name);
        let help = match change.kind {
            DifferenceKind::File => "remove this folder to price that prop again, or choose another --out",
            _ => "go on with the same machine, binary and options, or choose another --out",
        };
        Err(ResultsError::invalid(&self.prop_folder, cause, help))
    }
}
