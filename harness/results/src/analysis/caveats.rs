use crate::{Manifest, ProfileRecord, Renderer, SceneRecord};

const NO_GPU: &str =
    "No GPU was measured: renderer none runs Bevy's CPU work and draws nothing, so the verdicts are CPU only.";
const SOFTWARE: &str =
    "A software rasteriser drew the frames: gpu_ms is its time on this CPU, and says nothing of a GPU.";
const UNOPTIMISED: &str = "This build is not optimised, so its times are far too long. Build with --release.";
const ON_BATTERY: &str =
    "The machine is on battery power, which slows most laptops. Plug it in, unless that is what you measure.";

impl Manifest {
    /// Warnings of what is emulated, not measured or unsuitable, which are known before any run.
    pub fn conditions(&self) -> Vec<String> {
        let mut warnings = self.emulations();
        warnings.extend(match self.renderer {
            Renderer::None => Some(NO_GPU.into()),
            Renderer::Software => Some(SOFTWARE.into()),
            Renderer::Gpu => None,
        });
        warnings.extend(self.methods.iter().flat_map(|method| method.caveats(self.renderer)));
        warnings.extend(self.scenes.iter().filter_map(kept_methods));
        if self.build.is_unoptimised() {
            warnings.push(UNOPTIMISED.into());
        }
        if self.host.on_battery == Some(true) {
            warnings.push(ON_BATTERY.into());
        }
        let cores = self.host.cores;
        for profile in self.profiles.iter().filter(|profile| profile.stated_threads() > Some(cores as u64)) {
            warnings.push(format!("{} asks for more threads than this machine's {cores} cores.", profile.name));
        }
        warnings
    }

    /// What each emulated profile stands for, and how far it can be trusted.
    pub fn emulations(&self) -> Vec<String> {
        self.profiles.iter().flat_map(|profile| self.emulation_of(profile)).collect()
    }

    fn emulation_of(&self, profile: &ProfileRecord) -> Vec<String> {
        let (name, slowdown) = (&profile.name, profile.slowdown);
        let Some(fit) = &profile.calibration else {
            let estimate = format!(
                "{name} is an emulated estimate: this machine's {slowdown}. On the real device, run with \
                 --profile native; `calibrate` fits a profile to that."
            );
            return profile.is_emulated().then_some(estimate).into_iter().collect();
        };
        let mut warnings =
            vec![format!("{name} is an estimate of {}: this machine's {slowdown}; {}.", fit.device, fit.error())];
        warnings.extend(fit.unmodelled_gpu_percent.map(|percent| {
            format!("{name} leaves out the device's GPU, which took {percent:.0}% of its worst frame.")
        }));
        if fit.host != self.host.cpu || fit.renderer != self.renderer.to_string() {
            warnings.push(format!(
                "{name} was fitted on {} with renderer {}, and this is {} with renderer {}: its factors and its \
                 error do not hold here. Calibrate again.",
                fit.host, fit.renderer, self.host.cpu, self.renderer
            ));
        }
        warnings
    }
}

fn kept_methods(scene: &SceneRecord) -> Option<String> {
    let all_are_kept = scene.breakables().map(|object| object.method().is_some()).reduce(|all, one| all && one)?;
    all_are_kept.then(|| {
        format!(
            "{}: every breakable object has a method of its own, so the methods compared cannot differ. Remove \
             `method` from the objects that they should break.",
            scene.name
        )
    })
}
