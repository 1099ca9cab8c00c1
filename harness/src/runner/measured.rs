use shatterbench_results::{Adapter, BackgroundJob, CaseId, EventKind, Manifest, Run};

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
    /// The run with the factors of a case's profile.
    pub(crate) fn scaled_for(&self, case: &CaseId, manifest: &Manifest) -> Run {
        let profile = manifest.profiles.iter().find(|profile| profile.name == case.profile);
        self.run.scaled(&profile.map(|profile| profile.slowdown).unwrap_or_default(), &self.background_jobs)
    }

    pub(crate) fn warnings(&self, case: &CaseId, manifest: &Manifest) -> Vec<String> {
        let CaseId { scene, method, .. } = case;
        let mut warnings = Vec::new();
        if self.run.events.iter().all(|event| event.kind != EventKind::Break) {
            warnings.push(format!("{scene} / {method}: nothing broke, so its figures say nothing of destruction."));
        }
        warnings.extend(self.idle_steps.iter().map(|sentence| format!("{scene} / {method}: {sentence}")));
        if let Some(lost @ 1..) = self.run.facts.lost_bodies {
            let bodies = if lost == 1 { "body" } else { "bodies" };
            warnings.push(format!(
                "{scene} / {method}: {lost} {bodies} fell out of the world, through a floor or over its edge, so the \
                 physics had less to do. Widen the floor, or put walls round it."
            ));
        }
        if let Some(delay_ms) = self.run.facts.break_delay_ms.filter(|delay_ms| *delay_ms > 0.0) {
            let thread = if self.run.facts.background_ms.is_some() {
                ", and fracture ran on another thread, whose time is in the report but not in the frames"
            } else {
                ""
            };
            warnings.push(format!(
                "{scene} / {method}: the scene's limits put breaks off by up to {delay_ms:.0} ms{thread}."
            ));
        }
        if self.run.facts.unstamped_frames.is_some() {
            warnings.push(format!(
                "{case}: the device's timestamps failed in some frames, whose gpu_ms is the wait instead."
            ));
        }
        for profile in &manifest.profiles {
            let fitted_with = profile.calibration.as_ref().and_then(|fit| fit.adapter.as_ref());
            warnings.extend(fitted_with.filter(|name| **name != self.adapter.name).map(|name| {
                format!(
                    "{} was fitted with {name}, and {} draws here. Calibrate again.",
                    profile.name, self.adapter.name
                )
            }));
        }
        if self.late_pipelines > 0 {
            warnings.push(format!(
                "{case}: a render pipeline was compiled inside a timed frame, and its cost is in the figures."
            ));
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
    use shatterbench_results::RunFacts;

    use super::*;

    #[test]
    fn lost_bodies_are_counted_in_a_warning() {
        let case = CaseId { scene: "cellar".into(), method: "voronoi".into(), profile: "native".into() };
        let warning_for = |lost_bodies| {
            let run = Run { facts: RunFacts { lost_bodies, ..RunFacts::default() }, ..Run::default() };
            let measured = Measured { run, ..Measured::default() };
            measured.warnings(&case, &Manifest::default()).into_iter().find(|line| line.contains("fell out"))
        };
        assert!(warning_for(Some(8)).unwrap().starts_with("cellar / voronoi: 8 bodies fell out of the world"));
        assert_eq!(warning_for(None), None);
    }
}
