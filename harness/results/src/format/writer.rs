//! Writes a result folder so that it can be read after a stop at any moment.
//!
//! run.json is the commit point. It starts with every run listed as missing, and a run moves to the
//! finished ones only after its rows are on disk.

use std::borrow::Borrow;
use std::path::{Path, PathBuf};

use crate::format::csv_file::CsvFile;
use crate::format::folder::{EVENTS, FRAMES, MANIFEST};
use crate::format::rows::{EVENT_COLUMNS, FRAME_COLUMNS, event_cells, frame_cells};
use crate::{Adapter, FinishedRun, Manifest, MissingRun, Pictures, ResultsError, Run, RunId, StoredClip, Trace};

const NOT_FINISHED: &str = "the job stopped before this run was saved";

/// A result folder that is being filled.
#[derive(Debug)]
pub struct Writer {
    folder: PathBuf,
    manifest: Manifest,
    frames: CsvFile,
    events: CsvFile,
}

impl Writer {
    /// Starts the files in an empty folder.
    pub fn create(folder: &Path, mut manifest: Manifest, planned: &[RunId]) -> Result<Self, ResultsError> {
        let frames = CsvFile::create(folder.join(FRAMES), &FRAME_COLUMNS)?;
        let events = CsvFile::create(folder.join(EVENTS), &EVENT_COLUMNS)?;
        manifest.missing.clear();
        let mut writer = Self { folder: folder.to_owned(), manifest, frames, events };
        writer.plan(planned)?;
        Ok(writer)
    }

    /// Reopens a folder whose finished runs are the manifest's. The rows of any other run are dropped.
    pub(crate) fn reopen(folder: &Path, manifest: Manifest) -> Result<Self, ResultsError> {
        let reopen = |file, columns, rows: fn(&FinishedRun) -> usize| {
            CsvFile::reopen(folder.join(file), columns, manifest.runs.iter().map(|run| (run.id.run, rows(run))))
        };
        let mut frames = reopen(FRAMES, &FRAME_COLUMNS[..], |run| run.frames)?;
        let mut events = reopen(EVENTS, &EVENT_COLUMNS[..], |run| run.events)?;
        frames.roll_back();
        events.roll_back();
        Ok(Self { folder: folder.to_owned(), manifest, frames, events })
    }

    /// Lists more runs as missing until they are added.
    pub fn plan(&mut self, runs: &[RunId]) -> Result<(), ResultsError> {
        self.manifest.missing.extend(runs.iter().map(|id| MissingRun { id: id.clone(), reason: NOT_FINISHED.into() }));
        self.save()
    }

    /// Returns the manifest as it will next be saved.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Stores a run whole, or leaves the folder as it was.
    pub fn add_run(&mut self, id: &RunId, run: &Run) -> Result<(), ResultsError> {
        self.add_runs([(id, run)])
    }

    /// Stores all of these runs or none, and waits for the disk only once.
    pub fn add_runs<'a>(
        &mut self,
        runs: impl IntoIterator<Item = (&'a RunId, impl Borrow<Run>)>,
    ) -> Result<(), ResultsError> {
        let mut manifest = self.manifest.clone();
        let appended = runs.into_iter().try_for_each(|(id, run)| {
            let run = run.borrow();
            manifest.missing.retain(|missing| missing.id != *id);
            manifest.runs.push(FinishedRun::of(id, run));
            self.frames.append(run.frames.iter().enumerate().map(|(index, frame)| frame_cells(id, index, frame)))?;
            self.events.append(run.events.iter().map(|event| event_cells(id, event)))
        });
        let stored = appended
            .and_then(|()| self.frames.sync())
            .and_then(|()| self.events.sync())
            .and_then(|()| manifest.write(&self.folder.join(MANIFEST)));
        for file in [&mut self.frames, &mut self.events] {
            if stored.is_ok() { file.commit() } else { file.roll_back() }
        }
        stored.map(|()| self.manifest = manifest)
    }

    /// Sets the reason for each missing run that `which` selects, unless it already has one.
    pub fn explain_missing(&mut self, which: impl Fn(&RunId) -> bool, reason: &str) {
        for missing in &mut self.manifest.missing {
            if missing.reason == NOT_FINISHED && which(&missing.id) {
                missing.reason = reason.into();
            }
        }
    }

    /// Adds the sentence of a warning, and returns whether it is new.
    pub fn warn(&mut self, warning: &str) -> bool {
        self.manifest.warn(warning)
    }

    /// Records the adapter that the runs draw with.
    pub fn set_adapter(&mut self, adapter: Adapter) {
        self.manifest.adapter = Some(adapter);
    }

    /// Writes the reasons, warnings and adapter given since the last run to run.json.
    pub fn save(&self) -> Result<(), ResultsError> {
        self.manifest.write(&self.folder.join(MANIFEST))
    }

    /// Stores the crack patterns and the stills.
    pub fn save_pictures(&self, pictures: Vec<Pictures>) -> Result<(), ResultsError> {
        crate::format::pictures::write(&self.folder, pictures)
    }

    /// Stores each scene's clip.
    pub fn save_clips(&self, clips: Vec<StoredClip>) -> Result<(), ResultsError> {
        crate::format::clips::write(&self.folder, clips)
    }

    /// Stores the traces.
    pub fn save_traces(&self, traces: &[Trace]) -> Result<(), ResultsError> {
        crate::format::trace::write(&self.folder, traces)
    }
}
