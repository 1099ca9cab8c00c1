//! Reads a result folder, and checks its files against each other.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::folder::{EVENTS, FRAMES, MANIFEST, parse_json, read_text, short_names};
use crate::rows::{EVENT_COLUMNS, FRAME_COLUMNS, REQUIRED_EVENT_COLUMNS, read_event, read_frame, read_place};
use crate::run_index::{Listed, RunIndex};
use crate::sheet::{Row, for_each_row};
use crate::{
    BusyLimit, Case, FORMAT, FinishedRun, Frame, Manifest, Pictures, ResultsError, Run, RunId, Seeds, StoredClip, Trace,
};

/// A result folder, read whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Results {
    /// run.json.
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
        let pictures = crate::pictures::read(folder, &mut manifest.warnings);
        let clips = crate::clips::read(folder, &mut manifest.warnings);
        let traces = crate::trace::read(folder, &mut manifest.warnings);
        Ok(Self { manifest, cases, pictures, clips, traces })
    }

    /// Reads folders that are to stand side by side. Those that share a label, as two jobs on one machine do, are
    /// labelled with their folders' names instead.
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

    /// Results that are not on disk. These runs replace the manifest's list.
    pub fn from_runs(mut manifest: Manifest, runs: &[(RunId, Run)]) -> Result<Self, ResultsError> {
        manifest.runs = runs.iter().map(|(id, run)| FinishedRun::of(id, run)).collect();
        let cases =
            group_into_cases(Path::new(MANIFEST), &manifest, runs.iter().map(|(_, run)| run.clone()).collect())?;
        Ok(Self { manifest, cases, pictures: Vec::new(), clips: Vec::new(), traces: Vec::new() })
    }
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, ResultsError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    if Seeds::are_in(folder) {
        let seed = Seeds::read_plan(folder)?.planned.first().copied().unwrap_or_default();
        let help = format!("give one seed at a time, as in {}", folder.join(Seeds::folder_name(seed)).display());
        return Err(ResultsError::invalid(folder, "holds a result folder for each of several seeds", help));
    }
    let path = folder.join(MANIFEST);
    if !path.exists() {
        let cause =
            if folder.exists() { format!("is not a folder with a {MANIFEST}") } else { "does not exist".into() };
        return Err(ResultsError::invalid(
            folder,
            cause,
            "give a result folder that `shatterbench run` or `shatterbench import` wrote",
        ));
    }
    let text = read_text(&path)?;
    let Versioned { format } = parse_json(&path, &text)?;
    if format != FORMAT {
        let cause = format!("format {format} is not one that this version reads");
        return Err(ResultsError::invalid(&path, cause, "update shatterbench"));
    }
    let manifest: Manifest = parse_json(&path, &text)?;
    match manifest.profiles.iter().find(|profile| !(1e-3..=1e6).contains(&profile.target_fps)) {
        Some(profile) => {
            Err(ResultsError::damaged(&path, None, format!("`{}` has no usable `target_fps`", profile.name)))
        }
        None => Ok(manifest),
    }
}

/// The runs in the order of the manifest's list.
fn read_runs(folder: &Path, manifest: &Manifest) -> Result<Vec<Run>, ResultsError> {
    let mut numbered: Vec<(Vec<u32>, Vec<Frame>)> = vec![Default::default(); manifest.runs.len()];
    let path = folder.join(FRAMES);
    for_each_finished_row(&path, &FRAME_COLUMNS, FRAME_COLUMNS.len(), manifest, |row, run, frame| {
        let (numbers, frames) = &mut numbered[run];
        numbers.push(frame);
        frames.push(read_frame(row, manifest.imported)?);
        Ok(())
    })?;

    let mut runs = Vec::new();
    for (finished, (mut numbers, mut frames)) in manifest.runs.iter().zip(numbered) {
        // A spreadsheet may have sorted the rows.
        if !numbers.is_sorted() {
            let mut order: Vec<usize> = (0..frames.len()).collect();
            order.sort_unstable_by_key(|index| numbers[*index]);
            frames = order.into_iter().map(|index| frames[index]).collect();
            numbers.sort_unstable();
        }
        let is_whole = numbers.iter().enumerate().all(|(index, number)| index == *number as usize);
        if frames.is_empty() || frames.len() != finished.frames || !is_whole {
            let (id, expected, found) = (&finished.id, finished.frames, frames.len());
            let cause = format!(
                "{id} needs one row for each of its {expected} frames; of its {found} rows some are lost or repeated"
            );
            return Err(ResultsError::damaged(&path, None, cause));
        }
        frames.shrink_to_fit();
        runs.push(Run { frames, events: Vec::new(), facts: finished.facts.clone() });
    }

    let path = folder.join(EVENTS);
    for_each_finished_row(&path, &EVENT_COLUMNS, REQUIRED_EVENT_COLUMNS, manifest, |row, run, frame| {
        if manifest.imported {
            return Err(row.error("an imported capture has no events"));
        }
        if frame as usize >= runs[run].frames.len() {
            return Err(row.error(format!("the run has no frame {frame}")));
        }
        runs[run].events.push(read_event(row, frame)?);
        Ok(())
    })?;
    for (finished, run) in manifest.runs.iter().zip(&mut runs) {
        if run.events.len() != finished.events {
            let cause = format!("{} had {} events, and {} are here", finished.id, finished.events, run.events.len());
            return Err(ResultsError::damaged(&path, None, cause));
        }
        run.events.sort_by_key(|event| event.frame);
    }
    Ok(runs)
}

/// Visits rows with their run's index in the manifest and their frame number.
fn for_each_finished_row(
    path: &Path,
    columns: &[&str],
    required: usize,
    manifest: &Manifest,
    mut visit: impl FnMut(&Row, usize, u32) -> Result<(), ResultsError>,
) -> Result<(), ResultsError> {
    let index = RunIndex::of(manifest);
    let text = read_text(path)?;
    // A job that was killed while it wrote leaves rows of a missing run, the last perhaps in part.
    let may_be_torn = !manifest.missing.is_empty() && !text.ends_with('\n');
    let mut torn_row = None;
    for_each_row(path, &text, columns, required, |row| {
        if let Some(error) = torn_row.take() {
            return Err(error);
        }
        let place = read_place(row).and_then(|(id, frame)| match index.find(&id) {
            Some(Listed::Finished(run)) => Ok(Some((run, frame))),
            Some(Listed::Missing) => Ok(None),
            None => Err(row.error(format!("{MANIFEST} does not list {id}"))),
        });
        match place {
            Ok(Some((run, frame))) => visit(row, run, frame)?,
            Ok(None) => {}
            Err(error) if may_be_torn => torn_row = Some(error),
            Err(error) => return Err(error),
        }
        Ok(())
    })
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
            // One recording of a game is its own timeline.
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
