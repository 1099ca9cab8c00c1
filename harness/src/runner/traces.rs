//! The traced runs. Each has a process of its own, so that its code is as cold as a timed run's, and slows none.

use anyhow::Result;
use shatterbench_results::CaseId;

use super::{Failure, Session, interrupt};

impl Session<'_> {
    /// A trace that fails is a warning: the measurements do not depend on it.
    pub(super) fn take_traces(&mut self) -> Result<()> {
        let Some(profile) = self.job.workload.profiles.first().filter(|_| self.job.traces) else { return Ok(()) };
        let mut traces = Vec::new();
        for CaseId { scene, method, .. } in self.cases_to_picture() {
            let subject = format!("{scene} / {method}");
            let assignment = self.job.assignment(&CaseId { scene, method, profile: profile.name.clone() })?;
            let taken = if interrupt::has_come() {
                Err(Failure::Interrupted)
            } else {
                let how = format!("with the threads and picture of {}, and no slowdown", profile.name);
                self.progress.say(format_args!("Tracing {subject} in a run of its own, {how}"));
                self.launcher.start().and_then(|mut worker| worker.take_trace(assignment))
            };
            match taken {
                Ok(trace) => traces.push(trace),
                Err(Failure::Interrupted) => {
                    self.warn("The job was interrupted before all its traces were taken.");
                    break;
                }
                Err(failure) => self.warn(&format!("No trace of {subject}: {failure}.")),
            }
        }
        if !traces.is_empty() {
            self.writer.save_traces(&traces)?;
        }
        Ok(())
    }
}
