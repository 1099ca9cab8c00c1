//! The untimed replays that follow the timed runs.

use anyhow::Result;
use shatterbench_results::{CaseId, Pictures, Renderer};

use super::{Failure, Session, interrupt};
use crate::protocol::Assignment;

impl Session<'_> {
    /// One for each scene and method that has a result. The profile makes no difference to a picture.
    pub(super) fn cases_to_picture(&self) -> Vec<CaseId> {
        let has_result = |case: &CaseId| self.writer.manifest().runs.iter().any(|run| run.id.case == *case);
        let mut cases: Vec<CaseId> = self.job.workload.cases().map(|(case, _)| case).filter(has_result).collect();
        cases.dedup_by(|a, b| a.scene == b.scene && a.method == b.method);
        cases
    }

    pub(super) fn take_pictures(&mut self) -> Result<()> {
        let mut all = Vec::new();
        for case in self.cases_to_picture() {
            if interrupt::has_come() {
                self.warn("The job was interrupted before all its pictures were taken.");
                break;
            }
            self.progress.say(format_args!("Taking pictures of {} / {}", case.scene, case.method));
            let assignment = self.job.assignment(&case)?;
            let mut pictures = self.try_pictures(&assignment, self.job.stills_renderer);
            // The crack patterns need no driver.
            if pictures.is_none() && self.job.stills_renderer != Renderer::None && !interrupt::has_come() {
                pictures = self.try_pictures(&assignment, Renderer::None);
            }
            if let Some(reason) = pictures.as_ref().and_then(|pictures| pictures.why_no_looks.as_ref()) {
                self.warn(&format!("The looks of {} / {} were not measured: {reason}.", case.scene, case.method));
            }
            all.extend(pictures);
        }
        Ok(self.writer.save_pictures(all)?)
    }

    fn try_pictures(&mut self, assignment: &Assignment, renderer: Renderer) -> Option<Pictures> {
        let taken = self
            .launcher
            .start()
            .and_then(|mut worker| worker.take_pictures(Assignment { renderer, ..assignment.clone() }));
        let what = if renderer == Renderer::None { "crack patterns or looks" } else { "stills" };
        let complain = |failure: &Failure| {
            self.warn(&format!("No {what} of {} / {}: {failure}.", assignment.scene.name, assignment.method))
        };
        taken.inspect_err(complain).ok()
    }
}
