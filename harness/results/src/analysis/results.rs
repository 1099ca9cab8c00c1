//! A result folder in memory, with its runs grouped into cases. Every analysis starts here.

use std::path::{Path, PathBuf};

use crate::format::folder::{MANIFEST, short_names};
use crate::format::reader::{read_manifest, read_runs};
use crate::format::{clips, pictures, trace};
use crate::{BusyLimit, Case, FinishedRun, Manifest, Pictures, ResultsError, Run, RunId, StoredClip, Trace};

/// A result folder, read whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Results {
    /// The contents of run.json.
    pub manifest: Manifest,
    /// Every case with a finished run, by scene, then profile, then method.
    pub cases: Vec<Case>,
    /// Crack patterns and stills.
    pub pictures: Vec<Pictures>,
    /// The clips of `run --clips`.
    pub clips: Vec<StoredClip>,
    /// The traces of `run --trace`.
    pub traces: Vec<Trace>,
}

impl Results {
    /// Reads a folder.
    pub fn read(folder: &Path) -> Result<Self, ResultsError> {
        let mut manifest = read_manifest(folder)?;
        let runs = read_runs(folder, &manifest)?;
        let cases = group_into_cases(&folder.join(MANIFEST), &manifest, runs)?;
        let pictures = pictures::read(folder, &mut manifest.damage);
        let clips = clips::read(folder, &mut manifest.damage);
        let traces = trace::read(folder, &mut manifest.damage);
        Ok(Self { manifest, cases, pictures, clips, traces })
    }

    /// Reads folders that are to be shown side by side. If several share a label, as two jobs on one machine do, each
    /// is labelled with its folder's name instead.
    pub fn read_side_by_side(folders: &[PathBuf]) -> Result<Vec<Self>, ResultsError> {
        let mut all = folders.iter().map(|folder| Self::read(folder)).collect::<Result<Vec<_>, _>>()?;
        let labels: Vec<String> = all.iter().map(|results| results.manifest.label.clone()).collect();
        for (Self { manifest, .. }, name) in all.iter_mut().zip(short_names(folders)) {
            if labels.iter().filter(|label| **label == manifest.label).count() > 1 {
                manifest.label = name;
            }
        }
        Ok(all)
    }

    /// Builds results in memory. The given runs replace the manifest's list of runs.
    pub fn from_runs(mut manifest: Manifest, runs: &[(RunId, Run)]) -> Result<Self, ResultsError> {
        manifest.runs = runs.iter().map(|(id, run)| FinishedRun::of(id, run)).collect();
        let cases =
            group_into_cases(Path::new(MANIFEST), &manifest, runs.iter().map(|(_, run)| run.clone()).collect())?;
        Ok(Self { manifest, cases, pictures: Vec::new(), clips: Vec::new(), traces: Vec::new() })
    }
}

fn group_into_cases(path: &Path, manifest: &Manifest, runs: Vec<Run>) -> Result<Vec<Case>, ResultsError> {
    let mut cases = std::collections::BTreeMap::new();
    for (finished, run) in manifest.runs.iter().zip(runs) {
        let id = &finished.id.case;
        let scene = manifest.scenes.iter().position(|scene| scene.name == id.scene);
        let profile = manifest.profiles.iter().position(|profile| profile.name == id.profile);
        let method = manifest.methods.iter().position(|method| method.name == id.method);
        let (Some(scene), Some(profile), Some(method)) = (scene, profile, method) else {
            return Err(ResultsError::damaged(
                path,
                None,
                format!("the scene, method or profile of {id} is not listed"),
            ));
        };
        let case = cases.entry((scene, profile, method)).or_insert_with(|| Case {
            id: id.clone(),
            method: manifest.methods[method].clone(),
            profile: manifest.profiles[profile].clone(),
            // A game's single recording counts as deterministic, because it is its own median timeline.
            repeats: manifest.source().is_deterministic() || (manifest.in_game && manifest.runs.len() == 1),
            busy_limit: BusyLimit::of(&manifest.host),
            runs: Vec::new(),
        });
        if case.repeats && case.runs.first().is_some_and(|first| first.frames.len() != run.frames.len()) {
            return Err(ResultsError::damaged(path, None, format!("the runs of {id} differ in length")));
        }
        case.runs.push(run);
    }
    Ok(cases.into_values().collect())
}
