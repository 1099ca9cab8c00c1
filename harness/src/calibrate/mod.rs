//! Makes a profile that emulates a device, from the device's results and the same scenes replayed on this machine.

mod device;

use anyhow::{Context, Result, anyhow};
use shatterbench_results::calibration::{Fit, fit_warnings, work_mismatch};
use shatterbench_results::{CalibrationRecord, Case, ProfileRecord, Renderer, Results, SlowdownRecord, Warning};
use shatterbench_scene::{Profile, Source, load_profile};

pub(crate) use device::Device;

use crate::runner::machine_disturbances;
use crate::workload::convert;

/// Fits the profile, and returns it with the warnings that cast doubt on it.
pub(crate) fn fitted_profile(device: &Device, here: &Results, name: &str) -> Result<(ProfileRecord, Vec<Warning>)> {
    let on_device = |case: &Case| device.cases().find(|other| other.id == case.id);
    let pairs: Vec<(&Case, &Case)> = here.cases.iter().filter_map(|case| Some((case, on_device(case)?))).collect();
    if let Some(cause) = work_mismatch(&pairs) {
        return Err(device.refusal(&cause));
    }
    let fit = Fit::of(&pairs).with_context(|| device.refusal("it has too few frames to leave some out of the fit"))?;

    let rounded = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    let SlowdownRecord { script, physics, render, gpu, other } = fit.slowdown;
    let [script, physics, render] = [script, physics, render].map(rounded);
    let drawn_by = here.manifest.adapter.as_ref().filter(|_| here.manifest.renderer != Renderer::None);
    let label = &device.results.manifest.label;
    let mut profile = ProfileRecord {
        name: name.into(),
        slowdown: SlowdownRecord { script, physics, render, gpu: gpu.map(rounded), other: other.map(rounded) },
        calibration: Some(CalibrationRecord {
            device: label.clone(),
            host: here.manifest.host.cpu.clone(),
            renderer: here.manifest.renderer.to_string(),
            adapter: drawn_by.map(|adapter| adapter.name.clone()),
            left_out: fit.left_out.into(),
            typical_error_percent: rounded(fit.typical_error_percent),
            worst_frame_error_percent: rounded(fit.worst_frame_error_percent),
            unmodelled_gpu_percent: fit.unmodelled_gpu_percent.map(rounded),
        }),
        ..here.manifest.profiles[0].clone()
    };
    profile.set_description(format!("An estimate of {label}"));
    // Pacing is turned off, because it followed from the job's scenes and is no property of the device.
    profile.set_paced(false);
    let text = convert::<Profile>(&profile)?.to_toml()?;
    load_profile(&Source::generated("the fitted profile".into(), name.into(), text, Default::default()), &[])
        .map_err(|error| anyhow!("the two machines are too unlike for one to stand for the other: {}", error.cause))?;

    let mut warnings = machine_disturbances(&here.manifest);
    let there = [machine_disturbances(&device.results.manifest), device.results.manifest.missing_runs()].concat();
    warnings.extend(there.into_iter().map(|warning| Warning::OfDevice(warning.into())));
    warnings.extend(fit_warnings(&here.manifest, &device.results.manifest, &pairs));
    Ok((profile, warnings))
}
