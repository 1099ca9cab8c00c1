//! Runs a job of short runs with two workers loading at a time, because starting the engine takes longer than all of a
//! run's frames.
//!
//! The frames still have the machine to themselves. A worker that has loaded sleeps until it is asked for them.

use std::collections::HashMap;
use std::path::Path;
use std::thread;

use anyhow::Result;
use shatterbench_results::{CaseId, RunId};

use super::progress::JobProgress;
use super::{Failure, Job, Launcher, LoadMeter, MAX_FAILURES_IN_A_ROW, Measured, Session};
use crate::protocol::Assignment;

const PAIR: usize = 2;

/// Fills an empty folder as `measure` does, but prints nothing and takes no pictures. `made` is called after each run.
pub(crate) fn measure_in_pairs(job: &Job, launcher: &Launcher, folder: &Path, made: impl FnMut()) -> Result<()> {
    let mut session = Session::start(job, launcher, folder, JobProgress::silent())?;
    session.make_runs_in_pairs(made).and(session.close())
}

impl Session<'_> {
    fn make_runs_in_pairs(&mut self, mut made: impl FnMut()) -> Result<()> {
        let mut failures: HashMap<CaseId, u32> = HashMap::new();
        for pair in self.job.runs_to_make().chunks(PAIR.min(self.writer.manifest().host.cores.max(1))) {
            let may_run = |id: &&RunId| failures.get(&id.case).is_none_or(|count| *count < MAX_FAILURES_IN_A_ROW);
            let ids: Vec<&RunId> = pair.iter().filter(may_run).collect();
            let assignments = ids.iter().map(|id| self.job.assignment(&id.case)).collect::<Result<_>>()?;
            for (id, outcome) in ids.into_iter().zip(make_runs(self.launcher, assignments)) {
                if self.record(id, outcome, failures.entry(id.case.clone()).or_default())?.is_break() {
                    return Ok(());
                }
                made();
            }
        }
        Ok(())
    }
}

fn make_runs(launcher: &Launcher, assignments: Vec<Assignment>) -> Vec<Result<Measured, Failure>> {
    let meter = LoadMeter::start();
    let load = |assignment| {
        let mut worker = launcher.start()?;
        worker.load(assignment).map(|adapter| (worker, adapter))
    };
    let loaded: Vec<Result<_, Failure>> = thread::scope(|scope| {
        let loading: Vec<_> = assignments.into_iter().map(|assignment| scope.spawn(move || load(assignment))).collect();
        loading
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let outcomes = loaded.into_iter().map(|loaded| {
        let (mut worker, adapter) = loaded?;
        worker.run_to_end(drop)?;
        worker.finish(adapter)
    });
    let mut outcomes: Vec<Result<Measured, Failure>> = outcomes.collect();
    // A failed worker reports no CPU time, so its work would be taken for another process's.
    let meter = meter.filter(|_| outcomes.iter().all(Result::is_ok));
    Measured::note_background(outcomes.iter_mut().flatten(), meter);
    outcomes
}
