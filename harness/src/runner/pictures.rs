//! The untimed replays that follow the timed runs.

use std::time::Instant;

use anyhow::Result;
use shatterbench_results::{CaseId, Pictures, Renderer, Warning};

use super::{Failure, Session, interrupt};
use crate::protocol::Assignment;

/// The rough time that a software rasteriser takes for the stills of one scene and method, on two cores. Most of it is
/// spent compiling shaders.
const SOFTWARE_STILLS_S: f64 = 10.0;
/// The rough time that a GPU takes for the stills of one scene and method.
const GPU_STILLS_S: f64 = 4.0;

impl Session<'_> {
    fn usual_stills_s(&self) -> Option<f64> {
        match self.job.stills_renderer {
            Renderer::Gpu => Some(GPU_STILLS_S),
            Renderer::Software => Some(SOFTWARE_STILLS_S),
            Renderer::None => None,
        }
    }

    pub(super) fn announce_stills(&self) {
        let Some(each_s) = self.usual_stills_s() else { return };
        let count = self.job.workload.cases().count() / self.job.workload.profiles.len().max(1);
        self.progress.say(format_args!(
            "Stills follow the runs, and take about {:.0} s with renderer {}; --no-stills skips them.",
            count as f64 * each_s,
            self.job.stills_renderer
        ));
    }

    /// Returns one case for each scene and method that has a result. The profile makes no difference to a picture.
    pub(super) fn cases_to_picture(&self) -> Vec<CaseId> {
        let has_result = |case: &CaseId| self.writer.manifest().runs.iter().any(|run| run.id.case == *case);
        let mut cases: Vec<CaseId> = self.job.workload.cases().map(|(case, _)| case).filter(has_result).collect();
        cases.dedup_by(|a, b| a.scene == b.scene && a.method == b.method);
        cases
    }

    pub(super) fn take_pictures(&mut self) -> Result<()> {
        let mut all = Vec::new();
        let (cases, start) = (self.cases_to_picture(), Instant::now());
        for (done, case) in cases.iter().enumerate() {
            if interrupt::has_come() {
                self.warn(Warning::PicturesInterrupted);
                break;
            }
            let so_far_s = (done > 0).then(|| start.elapsed().as_secs_f64() / done as f64);
            let left_s = self.usual_stills_s().map(|usual_s| so_far_s.unwrap_or(usual_s) * (cases.len() - done) as f64);
            let left = left_s.map(|seconds| format!(": about {seconds:.0} s left")).unwrap_or_default();
            self.progress.show_step(format_args!("Taking pictures of {} / {}{left}", case.scene, case.method));
            let assignment = self.job.assignment(case)?;
            let mut pictures = self.try_pictures(&assignment, self.job.stills_renderer);
            // If drawing failed, the replay is tried again with no renderer, because the crack patterns need no driver.
            if pictures.is_none() && self.job.stills_renderer != Renderer::None && !interrupt::has_come() {
                pictures = self.try_pictures(&assignment, Renderer::None);
            }
            if let Some(reason) = pictures.as_ref().and_then(|pictures| pictures.why_no_looks.as_ref()) {
                self.warn(Warning::NoLooks { case: case.clone(), cause: reason.clone() });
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
        let complain = |failure: &Failure| {
            let (scene, method) = (assignment.scene.name.clone(), assignment.method.clone());
            self.warn(Warning::NoPictures { scene, method, renderer, cause: failure.to_string() })
        };
        taken.inspect_err(complain).ok()
    }
}
