//! Starts a process for each run, in a shuffled order, and stores each result as it comes.

mod clips;
mod conditions;
mod death;
mod extra_rounds;
mod failure;
mod filming;
mod host;
pub(crate) mod interrupt;
mod job;
mod limits;
mod measured;
mod pairs;
mod pictures;
mod probe;
mod process;
mod progress;
mod retries;
mod single_run;
mod traces;
mod trial;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use shatterbench_report::{warning_text, warning_texts};
use shatterbench_results::{CaseId, Renderer, RunId, Warning, Writer};

pub(crate) use conditions::{disturbances, machine_disturbances, too_few_runs};
pub(crate) use failure::Failure;
pub(crate) use filming::Filming;
pub(crate) use host::LoadMeter;
pub(crate) use job::Job;
pub(crate) use limits::WorkerLimits;
pub(crate) use measured::Measured;
pub(crate) use pairs::measure_in_pairs;
pub(crate) use probe::{ADAPTER_VARIABLE, named_adapter, probe};
pub(crate) use process::{Launcher, this_executable};
pub(crate) use progress::{frame_progress, progress_bar};
pub(crate) use retries::Retries;
pub(crate) use single_run::make_run;
pub(crate) use trial::{RUNS_TO_SETTLE, check_may_start, measure_and_read, measure_trial};

use progress::JobProgress;

/// The failures in a row after which a case is abandoned. A replay is deterministic, so it would fail every time.
const MAX_FAILURES_IN_A_ROW: u32 = 2;

/// Runs a job into an empty folder. A run that fails is named in run.json and the job goes on; an error means that the
/// folder itself could not be written.
pub(crate) fn measure(job: &Job, launcher: &Launcher, folder: &Path) -> Result<()> {
    let plan = job.runs_to_make();
    let mut session = Session::start(job, launcher, folder, JobProgress::new(job, plan.len()))?;
    // A user can act on these warnings before waiting for the job. The others are printed with the verdicts.
    let urgent = [&job.workload.warnings[..], &warning_texts(&[Warning::Unoptimised, Warning::OnBattery])].concat();
    for warning in &session.writer.manifest().warnings {
        if urgent.contains(warning) { session.progress.warn_now(warning) } else { session.progress.warn_later(warning) }
    }
    session.announce_stills();
    let start = Instant::now();
    let outcome = session
        .make_runs(&plan)
        .and_then(|()| session.add_rounds(folder, start))
        .and_then(|()| session.take_traces(folder))
        .and_then(|()| session.take_pictures())
        .and_then(|()| session.make_clips());
    outcome.and(session.close())
}

struct Session<'a> {
    job: &'a Job,
    launcher: &'a Launcher,
    writer: Writer,
    progress: JobProgress,
    retries: Retries,
}

impl<'a> Session<'a> {
    fn start(job: &'a Job, launcher: &'a Launcher, folder: &Path, progress: JobProgress) -> Result<Self> {
        let writer = Writer::create(folder, job.manifest(), &job.plan())?;
        let retries = Retries::for_job(job.runs_to_make().len(), &writer.manifest().host);
        Ok(Self { job, launcher, writer, progress, retries })
    }

    /// Repeats a run if other processes disturbed it, and returns the least disturbed outcome.
    fn retry_if_disturbed(
        &mut self,
        id: &RunId,
        outcome: Result<Measured, Failure>,
    ) -> Result<Result<Measured, Failure>> {
        let assignment = self.job.assignment(&id.case)?;
        let again = || {
            self.progress.say_busy();
            make_run(self.launcher, assignment.clone(), self.progress.of_frames(self.job, id))
        };
        Ok(outcome.and_then(|measured| self.retries.until_undisturbed(measured, again)))
    }

    fn warn(&mut self, warning: Warning) {
        let text = warning_text(&warning);
        if self.writer.warn(&text) {
            self.progress.warn_later(&text);
        }
    }

    /// Adds the warnings that only the whole job can show.
    fn close(mut self) -> Result<()> {
        let manifest = self.writer.manifest();
        for warning in disturbances(manifest).into_iter().chain(too_few_runs(manifest)) {
            self.warn(warning);
        }
        Ok(self.writer.save()?)
    }

    fn make_runs(&mut self, plan: &[RunId]) -> Result<()> {
        let mut failures: HashMap<&CaseId, u32> = HashMap::new();
        for id in plan {
            self.progress.start(id);
            let failures = failures.entry(&id.case).or_default();
            if *failures == MAX_FAILURES_IN_A_ROW {
                continue;
            }
            let outcome =
                make_run(self.launcher, self.job.assignment(&id.case)?, self.progress.of_frames(self.job, id));
            if self.record(id, outcome, failures)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Stores a run, or the reason why it is missing. `failures` counts the consecutive failures of the run's case.
    fn record(
        &mut self,
        id: &RunId,
        outcome: Result<Measured, Failure>,
        failures: &mut u32,
    ) -> Result<ControlFlow<()>> {
        match self.retry_if_disturbed(id, outcome)? {
            Ok(measured) => {
                *failures = 0;
                self.store(id, measured)?;
            }
            Err(Failure::Interrupted) => {
                self.writer.explain_missing(|_| true, "interrupted");
                return Ok(ControlFlow::Break(()));
            }
            Err(failure) => {
                *failures += 1;
                let warning = Warning::RunFailed { run: id.clone(), cause: failure.to_string() };
                self.progress.warn_now(&warning_text(&warning));
                let sharing_cases = self.job.sharing_runs_with(&id.case);
                let shares_runs = |other: &RunId| sharing_cases.contains(&other.case);
                self.writer.explain_missing(|other| shares_runs(other) && other.run == id.run, &failure.to_string());
                if *failures == MAX_FAILURES_IN_A_ROW {
                    self.writer.explain_missing(shares_runs, "not started, because the runs before had failed");
                }
                self.writer.save()?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn store(&mut self, id: &RunId, measured: Measured) -> Result<()> {
        for warning in measured.warnings(&id.case, self.writer.manifest()) {
            self.warn(warning);
        }
        if self.writer.manifest().adapter.is_none() && self.job.renderer != Renderer::None {
            self.progress.say(format_args!("Drawing with {} ({})", measured.adapter.name, measured.adapter.backend));
        }
        self.writer.set_adapter(measured.adapter.clone());
        let stored = self.job.sharing_runs_with(&id.case).into_iter().try_for_each(|case| {
            let mut run = measured.scaled_for(&case, self.writer.manifest());
            run.facts.shared_with = (case != id.case).then(|| id.case.profile.clone());
            self.writer.add_run(&RunId { case, run: id.run }, &run)
        });
        if let Err(error) = &stored {
            self.writer.explain_missing(|_| true, &format!("the results could not be saved: {}", error.cause()));
        }
        Ok(stored?)
    }
}
