//! A small job that is one step of a larger one: it prints nothing, takes no pictures, and ends at its first fault.

use std::path::Path;

use anyhow::Result;
use shatterbench_results::{Results, claim_folder, write_summary_csv};

use super::progress::{JobProgress, frame_progress};
use super::{Failure, Job, Launcher, Session, interrupt, make_run};

/// The number of runs with which a borderline result is measured again. It is the fewest whose interval leaves out the
/// slowest run, so that one outlier cannot decide.
pub(crate) const RUNS_TO_SETTLE: u32 = 9;

/// Refuses to start a trial after Ctrl-C, or when the time is up.
pub(crate) fn check_may_start(launcher: &Launcher) -> Result<(), Failure> {
    if interrupt::has_come() { Err(Failure::Interrupted) } else { launcher.limits.check_time() }
}

/// Measures a trial into a new result folder, and reads that back if every run has finished.
pub(crate) fn measure_and_read(job: &Job, launcher: &Launcher, folder: &Path) -> Result<Result<Results, Failure>> {
    claim_folder(folder)?;
    if let Some(failure) = measure_trial(job, launcher, folder)? {
        return Ok(Err(failure));
    }
    let results = Results::read(folder)?;
    write_summary_csv(folder, &results.cases)?;
    Ok(Ok(results))
}

/// Fills an empty folder, and returns the failure that ended it early, if one did.
pub(crate) fn measure_trial(job: &Job, launcher: &Launcher, folder: &Path) -> Result<Option<Failure>> {
    let mut session = Session::start(job, launcher, folder, JobProgress::silent())?;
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
