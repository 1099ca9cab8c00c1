//! A game's result folder, to which each recording adds a run.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::analysis::summary::summary_csv;
use crate::format::folder::{MANIFEST, SUMMARY};
use crate::format::reader::read_manifest;
use crate::{CaseId, Manifest, Results, ResultsError, Run, RunId, Warning, Writer, claim_folder, write_summary_csv};

const LOCK: &str = "recording.lock";
/// The most frames in a game's folder. Each recording reads all the earlier ones, and the reader limits a file's size.
const MAX_FRAMES: usize = 5_000_000;
const USE_NEW_FOLDER: &str = "record into a new or empty folder; nothing is ever overwritten";

/// The next run of a game's folder. No other game can record there until this is dropped.
#[derive(Debug)]
pub struct GameRun {
    folder: PathBuf,
    writer: Writer,
    id: RunId,
    /// The summary.csv that the earlier runs give. A file that differs from it has been edited by the user.
    earlier_summary: Vec<u8>,
    _lock: File,
}

impl GameRun {
    /// Starts a run in a new or empty folder, or in one whose runs are of this case and were recorded as `manifest`
    /// says. `word` turns a warning into the sentence that run.json stores.
    pub fn start(
        folder: &Path,
        manifest: Manifest,
        case: CaseId,
        word: fn(&Warning) -> String,
    ) -> Result<Self, ResultsError> {
        let is_begun = folder.join(MANIFEST).exists();
        if !is_begun {
            let with_help = |error| match error {
                ResultsError::Invalid { cause, .. } => ResultsError::invalid(folder, cause, USE_NEW_FOLDER),
                other => other,
            };
            claim_folder(folder).map_err(with_help)?;
        } else if !read_manifest(folder)?.in_game {
            return Err(ResultsError::invalid(folder, "holds results that no game recorded", USE_NEW_FOLDER));
        }
        let _lock = lock(folder)?;
        let (mut writer, earlier_summary) = if is_begun {
            let earlier = Results::read(folder)?;
            let summary = summary_csv(folder, &earlier.cases)?;
            (Writer::reopen(folder, continued_manifest(folder, earlier.manifest, manifest, &case, word)?)?, summary)
        } else {
            (Writer::create(folder, manifest, &[])?, Vec::new())
        };
        let id = RunId { case, run: writer.manifest().runs.len() as u32 };
        writer.plan(std::slice::from_ref(&id))?;
        Ok(Self { folder: folder.to_owned(), writer, id, earlier_summary, _lock })
    }

    /// Adds the sentence of a warning.
    pub fn warn(&mut self, warning: &str) {
        self.writer.warn(warning);
    }

    /// Gives up the run, and stores the reason. The next recording takes its place.
    pub fn abandon(mut self, reason: &str) -> Result<(), ResultsError> {
        self.writer.explain_missing(|_| true, reason);
        self.writer.save()
    }

    /// Stores the run, and brings summary.csv up to date.
    pub fn save(mut self, run: &Run) -> Result<(), ResultsError> {
        self.writer.add_run(&self.id, run)?;
        let summary = self.folder.join(SUMMARY);
        if let Ok(contents) = fs::read(&summary) {
            let cleared = if contents == self.earlier_summary {
                fs::remove_file(&summary)
            } else {
                let mut names = (1..).map(|number| self.folder.join(format!("summary-edited-{number}.csv")));
                fs::rename(&summary, names.find(|name| !name.exists()).unwrap_or_default())
            };
            cleared.map_err(ResultsError::io("replace", &summary))?;
        }
        write_summary_csv(&self.folder, &Results::read(&self.folder)?.cases)
    }
}

/// Locks the folder. The system releases the lock however the game ends.
fn lock(folder: &Path) -> Result<File, ResultsError> {
    let path = folder.join(LOCK);
    let file = File::options().create(true).truncate(false).write(true).open(&path);
    let file = file.map_err(ResultsError::io("create", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(ResultsError::invalid(folder, "another game is recording here", "wait until it has ended"))
        }
        Err(TryLockError::Error(error)) => Err(ResultsError::io("lock", &path)(error)),
    }
}

/// Returns the manifest to continue with, or an error if `new` was recorded differently from the earlier runs.
fn continued_manifest(
    folder: &Path,
    mut earlier: Manifest,
    new: Manifest,
    case: &CaseId,
    word: fn(&Warning) -> String,
) -> Result<Manifest, ResultsError> {
    let Some(first) = earlier.runs.first() else { return Ok(new) };
    let mut unlike: Vec<String> = earlier.differences(&new).iter().map(ToString::to_string).collect();
    if first.id.case != *case {
        unlike.push(format!("scene and method: \"{}\" against \"{case}\"", first.id.case));
    }
    // `differences` ignores the executable, because between two folders that is the change being judged.
    if earlier.program != new.program {
        let [before, after] = [&earlier, &new].map(|manifest| manifest.program.as_deref().unwrap_or("unknown"));
        unlike.push(format!("the game's executable: {before:?} against {after:?}"));
    }
    if !unlike.is_empty() {
        let cause = format!("its recordings are not like this one:\n  {}", unlike.join("\n  "));
        let help = "record into a new folder; `shatterbench compare` judges one folder against another";
        return Err(ResultsError::invalid(folder, cause, help));
    }
    if earlier.runs.iter().map(|run| run.frames).sum::<usize>() > MAX_FRAMES {
        return Err(ResultsError::invalid(folder, format!("already holds over {MAX_FRAMES} frames"), USE_NEW_FOLDER));
    }
    if !std::mem::take(&mut earlier.missing).is_empty() {
        earlier.warn(&word(&Warning::RecordingLost));
    }
    Ok(earlier)
}
