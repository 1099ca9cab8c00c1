//! Fits a slowdown factor for each phase to a device's results, and cross-validates the fit.

mod same_work;

pub use same_work::{fit_warnings, work_mismatch};

use crate::analysis::stats::median;
use crate::{Case, EventKind, Frame, Phase, SlowdownRecord};

/// The number of cross-validation folds that the frames are split into if there is only one scene.
const FRAME_FOLDS: usize = 3;

/// The fitted slowdown factors, and their cross-validated error.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// The factors fitted to all the frames. There is a `gpu` factor only if both machines measured the GPU.
    pub slowdown: SlowdownRecord,
    /// What each cross-validation fold left out: `scenes` or `frames`.
    pub left_out: &'static str,
    /// The median absolute error of a frame's estimated time.
    pub typical_error_percent: f64,
    /// The largest error in the worst frame of any held-out part. It is negative if the estimate was too short.
    pub worst_frame_error_percent: f64,
    /// The GPU's share of the device's worst frame, if only the device measured the GPU.
    pub unmodelled_gpu_percent: Option<f64>,
}

/// One frame of both machines' median timelines.
#[derive(Clone, Copy)]
struct Sample {
    here: Frame,
    device: Frame,
    has_break: bool,
}

/// Some frames of one case, and the cross-validation fold that leaves them out.
struct FoldFrames {
    fold: usize,
    samples: Vec<Sample>,
}

impl Fit {
    /// Fits the factors to pairs of cases, each measured on this machine and on the device. The pairs of one scene must
    /// be adjacent. Returns `None` if there are too few frames to leave any out, or if a phase took no time.
    pub fn of(pairs: &[(&Case, &Case)]) -> Option<Self> {
        let (left_out, parts) = split(pairs);
        let slowdown = factors(parts.iter())?;
        let (mut errors, mut worst_errors) = (Vec::new(), Vec::new());
        for part in &parts {
            let factors = factors(parts.iter().filter(|other| other.fold != part.fold))?;
            let times: Vec<(f64, f64)> = part.samples.iter().map(|sample| sample.times_ms(&factors)).collect();
            let error = |(estimate, truth): (f64, f64)| 100.0 * (estimate / truth - 1.0);
            errors.extend(times.iter().map(|times| error(*times).abs()));
            worst_errors.extend(times.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).map(error));
        }
        let total_ms = |frame: &Frame| frame.phases_ms.iter().flatten().sum::<f64>();
        let on_device = parts.iter().flat_map(|part| &part.samples).map(|sample| &sample.device);
        let worst = on_device.max_by(|a, b| total_ms(a).total_cmp(&total_ms(b)))?;
        let unmodelled_ms = worst.phase_ms(Phase::Gpu).filter(|_| slowdown.gpu.is_none());
        Some(Self {
            slowdown,
            left_out,
            typical_error_percent: median(errors)?,
            worst_frame_error_percent: worst_errors.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs()))?,
            unmodelled_gpu_percent: unmodelled_ms.map(|ms| 100.0 * ms / total_ms(worst)),
        })
    }
}

impl Sample {
    /// Returns a phase's time on this machine and on the device, if both measured it.
    fn phase_ms(&self, phase: Phase) -> Option<(f64, f64)> {
        self.here.phase_ms(phase).zip(self.device.phase_ms(phase))
    }

    /// Returns the estimated and the measured time of the frame on the device.
    fn times_ms(&self, factors: &SlowdownRecord) -> (f64, f64) {
        let both = Phase::ALL.into_iter().filter_map(|phase| Some((factors.of(phase), self.phase_ms(phase)?)));
        both.fold((0.0, 0.0), |sums, (factor, (here, device))| (sums.0 + factor * here, sums.1 + device))
    }
}

/// Splits the frames into cross-validation folds, by scene if there are several. Leaving out a method would be no test,
/// because methods share most of their frames.
fn split(pairs: &[(&Case, &Case)]) -> (&'static str, Vec<FoldFrames>) {
    let scenes: Vec<_> = pairs.chunk_by(|a, b| a.0.id.scene == b.0.id.scene).collect();
    if scenes.len() > 1 {
        let by_scene = scenes.into_iter().enumerate();
        let parts = by_scene
            .flat_map(|(fold, pairs)| pairs.iter().map(move |pair| FoldFrames { fold, samples: samples(pair) }));
        return ("scenes", parts.collect());
    }
    let stretches = |all: Vec<Sample>| {
        let end = move |fold: usize, all: &[Sample]| fold * all.len() / FRAME_FOLDS;
        (0..FRAME_FOLDS)
            .map(move |fold| FoldFrames { fold, samples: all[end(fold, &all)..end(fold + 1, &all)].to_vec() })
    };
    ("frames", pairs.iter().map(samples).flat_map(stretches).collect())
}

fn samples((here, device): &(&Case, &Case)) -> Vec<Sample> {
    let (timeline, on_device) = (here.median_timeline(), device.median_timeline());
    let frames = timeline.iter().zip(on_device.iter());
    let mut samples: Vec<_> = frames.map(|(&here, &device)| Sample { here, device, has_break: false }).collect();
    for event in device.events().iter().chain(here.events()).filter(|event| event.kind == EventKind::Break) {
        if let Some(sample) = samples.get_mut(event.frame as usize) {
            sample.has_break = true;
        }
    }
    samples
}

/// Returns each phase's time on the device divided by its time on this machine. A verdict mostly rests on the few
/// frames with a break, so their mean has the same weight as the mean of all the other frames.
fn factors<'a>(parts: impl Iterator<Item = &'a FoldFrames> + Clone) -> Option<SlowdownRecord> {
    let factor = |phase: Phase| {
        let mean_ms = |has_break: bool| {
            let samples = parts.clone().flat_map(|part| &part.samples).filter(|sample| sample.has_break == has_break);
            let times: Vec<(f64, f64)> = samples.filter_map(|sample| sample.phase_ms(phase)).collect();
            let count = times.len() as f64;
            times.iter().fold((0.0, 0.0), |means, (here, device)| (means.0 + here / count, means.1 + device / count))
        };
        let (breaks, rest) = (mean_ms(true), mean_ms(false));
        Some((breaks.1 + rest.1) / (breaks.0 + rest.0)).filter(|factor| factor.is_finite() && *factor > 0.0)
    };
    Some(SlowdownRecord {
        script: factor(Phase::Script)?,
        physics: factor(Phase::Physics)?,
        render: factor(Phase::Render)?,
        gpu: factor(Phase::Gpu),
        other: factor(Phase::Other),
    })
}
