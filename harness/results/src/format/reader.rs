//! Reads a result folder, and checks its files against each other.

use std::path::Path;

use crate::format::folder::{COUNTS, EVENTS, FRAMES, MANIFEST, read_text, read_versioned_json};
use crate::format::rows::{
    EVENT_COLUMNS, FRAME_COLUMNS, REQUIRED_EVENT_COLUMNS, read_event, read_frame, read_run_and_frame,
};
use crate::format::run_index::{Listed, RunIndex};
use crate::format::seed_plan::SeedPlan;
use crate::format::sheet::{Row, for_each_row};
use crate::{Frame, Manifest, ResultsError, Run};

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, ResultsError> {
    if SeedPlan::is_in(folder) {
        let seed = SeedPlan::read(folder)?.seeds.first().copied().unwrap_or_default();
        let help = format!("give one seed at a time, as in {}", folder.join(SeedPlan::folder_name(seed)).display());
        return Err(ResultsError::invalid(folder, "holds a result folder for each of several seeds", help));
    }
    let path = folder.join(MANIFEST);
    if !path.exists() && folder.join(COUNTS).exists() {
        let help = "counts go with other counts, in `compare`, `trend` and `gate --count`; `run` measures times";
        return Err(ResultsError::invalid(folder, "holds counts of instructions, and no times", help));
    }
    if !path.exists() {
        let cause =
            if folder.exists() { format!("is not a folder with a {MANIFEST}") } else { "does not exist".into() };
        return Err(ResultsError::invalid(
            folder,
            cause,
            "give a result folder that `shatterbench run` or `shatterbench import` wrote",
        ));
    }
    let manifest: Manifest = read_versioned_json(&path)?;
    match manifest.profiles.iter().find(|profile| !(1e-3..=1e6).contains(&profile.target_fps)) {
        Some(profile) => {
            Err(ResultsError::damaged(&path, None, format!("`{}` has no usable `target_fps`", profile.name)))
        }
        None => Ok(manifest),
    }
}

/// Reads the runs, in the order of the manifest's list.
pub(crate) fn read_runs(folder: &Path, manifest: &Manifest) -> Result<Vec<Run>, ResultsError> {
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

/// Visits each row of a finished run, with the run's index in the manifest and the frame number.
fn for_each_finished_row(
    path: &Path,
    columns: &[&str],
    required: usize,
    manifest: &Manifest,
    mut visit: impl FnMut(&Row, usize, u32) -> Result<(), ResultsError>,
) -> Result<(), ResultsError> {
    let index = RunIndex::of(manifest);
    let text = read_text(path)?;
    // A job that was killed while writing leaves rows of a missing run, and the last row may be incomplete.
    let may_be_torn = !manifest.missing.is_empty() && !text.ends_with('\n');
    let mut torn_row = None;
    for_each_row(path, &text, columns, required, |row| {
        if let Some(error) = torn_row.take() {
            return Err(error);
        }
        let place = read_run_and_frame(row).and_then(|(id, frame)| match index.find(&id) {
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
