//! A small job that is one step of a larger one: it prints nothing, takes no pictures, and ends at its first fault.

use std::path::Path;

use anyhow::Result;

use super::progress::{Progress, frame_progress};
use super::{Failure, Job, Launcher, Session, make_run};

/// Fills an empty folder, and returns the failure that ended it early, if one did.
pub(crate) fn measure_trial(job: &Job, launcher: &Launcher, folder: &Path) -> Result<Option<Failure>> {
    let mut session = Session::start(job, launcher, folder, Progress::silent())?;
    for id in &job.runs_to_make() {
        let outcome = make_run(launcher, job.assignment(&id.case)?, frame_progress(job, id));
        match session.retry_if_disturbed(id, outcome)? {
            Ok(measured) => session.store(id, measured)?,
            Err(failure) => {
                session.writer.explain_missing(|other| other == id, &failure.to_string());
                session.writer.explain_missing(|_| true, "not started, after the run before");
                return session.close().map(|()| Some(failure));
            }
        }
    }
    session.close().map(|()| None)
}
