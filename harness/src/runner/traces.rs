//! The traced runs. Each has a process of its own, so that its code is as cold as a timed run's, and tracing slows no
//! timed run.

use std::path::Path;

use anyhow::Result;
use shatterbench_results::{CaseId, Results, Warning};

use super::{Failure, Session, interrupt};

impl Session<'_> {
    /// Makes and stores the traces. A failure is only a warning, because the measurements do not depend on it.
    pub(super) fn take_traces(&mut self, folder: &Path) -> Result<()> {
        if !self.job.traces {
            return Ok(());
        }
        let (cases, mut traces) = (Results::read(folder)?.cases, Vec::new());
        for id in cases.iter().map(|case| &case.id) {
            let served: Vec<CaseId> = self.job.sharing_runs_with(id);
            if served.first() != Some(id) {
                continue;
            }
            // Profiles that share their runs scale the phases differently, so each has its own worst frame.
            let alike = cases.iter().filter(|case| served.contains(&case.id));
            let (assignment, worst_frames) = (self.job.assignment(id)?, alike.map(|case| case.worst_frame() as u32));
            let taken = if interrupt::has_come() {
                Err(Failure::Interrupted)
            } else {
                self.progress.say(format_args!("Tracing {id} in a run of its own"));
                self.launcher.start().and_then(|mut worker| worker.take_trace(assignment, worst_frames.collect()))
            };
            match taken {
                Ok(trace) => traces.push(trace),
                Err(Failure::Interrupted) => {
                    self.warn(Warning::TracesInterrupted);
                    break;
                }
                Err(failure) => self.warn(Warning::NoTrace { case: id.clone(), cause: failure.to_string() }),
            }
        }
        if !traces.is_empty() {
            self.writer.save_traces(&traces)?;
        }
        Ok(())
    }
}
