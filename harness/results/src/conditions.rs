use crate::{Manifest, Renderer};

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
        let mut warnings = Vec::new();
        for profile in self.profiles.iter().filter(|profile| profile.is_emulated()) {
            let (name, slowdown) = (&profile.name, profile.slowdown);
            warnings.push(format!(
                "{name} is an emulated estimate: this machine's script ×{}, physics ×{} and render ×{}. \
                 On a real low-spec machine, run with --profile native.",
                slowdown.script, slowdown.physics, slowdown.render
            ));
        }
        warnings.extend(match self.renderer {
            Renderer::None => Some(NO_GPU.into()),
            Renderer::Software => Some(SOFTWARE.into()),
            Renderer::Gpu => None,
        });
        warnings.extend(self.methods.iter().flat_map(|method| method.caveats(self.renderer)));
        if self.build.debug_assertions || ["0", "1"].contains(&self.build.optimisation.as_str()) {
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
}
