use shatterbench_results::{Adapter, BackgroundJob, CaseId, EventKind, Manifest, ProfileRecord, Run, Warning};

use super::LoadMeter;

/// One run, as its worker reported it: at full speed, and not yet scaled.
#[derive(Default)]
pub(crate) struct Measured {
    pub run: Run,
    pub adapter: Adapter,
    pub(super) late_pipelines: usize,
    /// The processor time of the worker's whole process.
    pub(super) cpu_ms: Option<u64>,
    pub background_jobs: Vec<BackgroundJob>,
    pub(super) idle_steps: Vec<String>,
}

impl Measured {
    /// Returns the run, scaled by the factors of a case's profile.
    pub(crate) fn scaled_for(&self, case: &CaseId, manifest: &Manifest) -> Run {
        let profile = manifest.profiles.iter().find(|profile| profile.name == case.profile);
        self.run.emulated(&profile.map(ProfileRecord::emulation).unwrap_or_default(), &self.background_jobs)
    }

    pub(crate) fn warnings(&self, id: &CaseId, manifest: &Manifest) -> Vec<Warning> {
        let (case, facts) = (|| id.clone(), &self.run.facts);
        let mut warnings = Vec::new();
        if self.run.events.iter().all(|event| event.kind != EventKind::Break) {
            warnings.push(Warning::NothingBroke { case: case() });
        }
        warnings.extend(self.idle_steps.iter().cloned().map(|sentence| Warning::IdleStep { case: case(), sentence }));
        if let Some(count @ 1..) = facts.lost_bodies {
            warnings.push(Warning::LostBodies { case: case(), count });
        }
        if let Some(delay_ms) = facts.break_delay_ms.filter(|delay_ms| *delay_ms > 0.0) {
            let in_background = facts.background_ms.is_some();
            warnings.push(Warning::BreaksDelayed { case: case(), delay_ms, in_background });
        }
        if facts.unstamped_frames.is_some() {
            warnings.push(Warning::TimestampsFailed { case: case() });
        }
        for profile in &manifest.profiles {
            let fitted_with = profile.calibration.as_ref().and_then(|fit| fit.adapter.clone());
            if let Some(fitted_with) = fitted_with.filter(|name| *name != self.adapter.name) {
                let (profile, adapter) = (profile.name.clone(), self.adapter.name.clone());
                warnings.push(Warning::FittedWithOtherAdapter { profile, fitted_with, adapter });
            }
        }
        if self.late_pipelines > 0 {
            warnings.push(Warning::LatePipeline { case: case() });
        }
        warnings
    }

    /// Records what other processes did since `meter` started, while these runs were made.
    pub(crate) fn note_background<'a>(runs: impl IntoIterator<Item = &'a mut Self>, meter: Option<LoadMeter>) {
        let mut runs = Vec::from_iter(runs);
        let own_cpu_ms: Option<u64> = runs.iter().map(|measured| measured.cpu_ms).sum();
        let cores = meter.zip(own_cpu_ms).and_then(|(meter, cpu_ms)| meter.cores_used_by_others(cpu_ms));
        runs.iter_mut().for_each(|measured| measured.run.facts.background_cores = cores);
    }
}

#[cfg(test)]
mod tests {
    use shatterbench_report::warning_texts;
    use shatterbench_results::RunFacts;

    use super::*;

    #[test]
    fn lost_bodies_are_counted_in_a_warning() {
        let case = CaseId { scene: "cellar".into(), method: "voronoi".into(), profile: "native".into() };
        let warning_for = |lost_bodies| {
            let run = Run { facts: RunFacts { lost_bodies, ..RunFacts::default() }, ..Run::default() };
            let measured = Measured { run, ..Measured::default() };
            warning_texts(&measured.warnings(&case, &Manifest::default()))
                .into_iter()
                .find(|line| line.contains("fell out"))
        };
        assert!(warning_for(Some(8)).unwrap().starts_with("cellar / voronoi: 8 bodies fell out of the world"));
        assert_eq!(warning_for(None), None);
    }
}
