//! The warnings that follow from a manifest alone.

use std::collections::BTreeSet;

use crate::{Manifest, MeshRecord, MethodRecord, MissingRun, ProfileRecord, Renderer, SceneRecord, Warning};

impl Manifest {
    /// Returns every warning about a stored folder, starting with its missing runs.
    pub fn caveats(&self) -> Vec<Warning> {
        let paused = self.profiles.iter().filter(|profile| self.has_pauses(&profile.name));
        let paused = paused.map(|profile| Warning::EmulatedWithPauses { profile: profile.name.clone() });
        [self.missing_runs(), self.warnings_and_damage(), paused.collect()].concat()
    }

    /// Returns the warnings that the job stored, followed by the damage that was found when the folder was opened.
    pub(crate) fn warnings_and_damage(&self) -> Vec<Warning> {
        let stored = self.warnings.iter().cloned().map(Warning::Text);
        stored.chain(self.damage.iter().cloned().map(Warning::Damaged)).collect()
    }

    /// Returns warnings that list the missing runs, one for each case and reason.
    pub fn missing_runs(&self) -> Vec<Warning> {
        let mut groups: Vec<(&MissingRun, Vec<u32>)> = Vec::new();
        for missing in &self.missing {
            let is_alike = |first: &MissingRun| first.id.case == missing.id.case && first.reason == missing.reason;
            match groups.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, runs)) => runs.push(missing.id.run),
                None => groups.push((missing, vec![missing.id.run])),
            }
        }
        let warning = |(first, mut runs): (&MissingRun, Vec<u32>)| {
            runs.sort_unstable();
            Warning::MissingRuns { case: first.id.case.clone(), runs, reason: first.reason.clone() }
        };
        groups.into_iter().map(warning).collect()
    }

    /// Returns the warnings that are known before any run: what is emulated, not measured or unsuitable.
    pub fn conditions(&self) -> Vec<Warning> {
        let mut warnings = self.emulations();
        warnings.extend(match self.renderer {
            Renderer::None => Some(Warning::NoGpu),
            Renderer::Software => Some(Warning::SoftwareRenderer),
            Renderer::Gpu => None,
        });
        for MethodRecord { name, works_on_gpu, makes_no_bodies, .. } in &self.methods {
            let is_unmeasured = *works_on_gpu && self.renderer == Renderer::None;
            warnings.extend(is_unmeasured.then(|| Warning::GpuMethodUnmeasured { method: name.clone() }));
            warnings.extend(makes_no_bodies.then(|| Warning::NoBodies { method: name.clone() }));
        }
        let profiles: Vec<String> = self.profiles.iter().filter(|it| it.is_paced()).map(|it| it.name.clone()).collect();
        warnings.extend((!profiles.is_empty()).then_some(Warning::Paced { profiles }));
        for scene in self.scenes.iter().filter(|scene| gives_every_object_its_own_method(scene)) {
            warnings.push(Warning::MethodsCannotDiffer { scene: scene.name.clone() });
        }
        warnings.extend(self.build.is_unoptimised().then_some(Warning::Unoptimised));
        warnings.extend((self.host.on_battery == Some(true)).then_some(Warning::OnBattery));
        let cores = self.host.cores;
        for profile in self.profiles.iter().filter(|profile| profile.stated_threads() > Some(cores as u64)) {
            warnings.push(Warning::TooManyThreads { profile: profile.name.clone(), cores });
        }
        warnings
    }

    /// Returns warnings that say what each emulated profile models, and how far it can be trusted.
    pub fn emulations(&self) -> Vec<Warning> {
        self.profiles.iter().flat_map(|profile| self.emulation_of(profile)).collect()
    }

    fn emulation_of(&self, profile: &ProfileRecord) -> Vec<Warning> {
        let (name, slowdown) = (|| profile.name.clone(), profile.slowdown);
        let Some(fit) = &profile.calibration else {
            return Vec::from_iter(profile.is_emulated().then(|| Warning::Emulated { profile: name(), slowdown }));
        };
        let mut warnings = vec![Warning::Calibrated { profile: name(), slowdown, fit: fit.clone().into() }];
        warnings.extend(fit.unmodelled_gpu_percent.map(|percent| Warning::GpuNotModelled { profile: name(), percent }));
        if fit.host != self.host.cpu || fit.renderer != self.renderer.to_string() {
            let (host, renderer) = (self.host.cpu.clone(), self.renderer);
            warnings.push(Warning::FittedElsewhere { profile: name(), fit: fit.clone().into(), host, renderer });
        }
        warnings
    }
}

/// Returns whether the scene has breakable objects and each names its own method.
fn gives_every_object_its_own_method(scene: &SceneRecord) -> bool {
    scene.breakables().next().is_some() && scene.breakables().all(|object| object.method().is_some())
}

impl Warning {
    /// Returns one warning that covers all routine repairs of these meshes, if they had any.
    pub fn of_routine_repairs(meshes: &[MeshRecord]) -> Option<Self> {
        let mended = meshes.iter().filter(|mesh| !mesh.repairs.is_empty());
        let mended: BTreeSet<_> = mended.map(|mesh| (&mesh.file, &mesh.node)).collect();
        let mut files: Vec<String> = mended.iter().map(|&(file, _)| file.clone()).collect();
        files.dedup();
        (!mended.is_empty()).then_some(Self::RoutineRepairs { files, meshes: mended.len() })
    }
}
