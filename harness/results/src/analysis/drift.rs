//! The drift correction. A machine's speed drifts from run to run, so each run's times are divided by a *drift factor*,
//! which is measured in the quiet frames just before the impact. This is a control variate.
//!
//! The correction is valid only if the two methods do the same work in those frames.

use std::ops::Range;

use crate::analysis::emulation::TICK_MS;
use crate::analysis::stats::{CONFIDENCE, median, ratio_estimate};
use crate::{Case, Frame, Phase, Run};

/// The number of frames before the impact in which the drift factor is measured. They are few enough to have the
/// impact's machine speed, and enough for one of them to be undisturbed.
const REFERENCE_FRAMES: usize = 3;
/// The power to which the measured slowdown is raised. It is below 1 because part of the impact frame is page faults,
/// which drift less. Any value gives a valid interval, and this one gave the narrowest on 760 runs of the window scene.
const DRIFT_EXPONENT: f64 = 0.9;
/// The confidence that is needed to conclude that two methods' drift factors differ. It is high because a false alarm
/// turns the correction off, which widens the interval.
const UNEQUAL_DRIFT_CONFIDENCE: f64 = 0.99;
/// The longest wall-clock time between the impact and a frame for which the drift factor still applies.
const DRIFT_WINDOW_MS: f64 = 250.0;
/// The phases that are corrected for drift. The GPU's speed does not drift with the CPU's.
pub(crate) const CPU_PHASES: [Phase; 4] = [Phase::Script, Phase::Physics, Phase::Render, Phase::Other];

/// Returns the drift factor of each run of the two cases: how many times longer than usual its quiet frames took.
/// Returns `None` if the two methods' quiet frames are not comparable.
pub(crate) fn drift_factors(case: &Case, baseline: &Case) -> Option<[Vec<f64>; 2]> {
    let impact = baseline.impact_frame().filter(|frame| case.impact_frame() == Some(*frame))?;
    // Fracture ahead of the hit slows the quiet frames, and would be mistaken for a slower machine.
    if case.guesses().or(baseline.guesses()).is_some() {
        return None;
    }
    let usual = baseline.median_timeline();
    let per_run =
        |frames: Range<usize>, slowdown: fn(&Frame, &Frame) -> Option<f64>, typical: fn(Vec<f64>) -> Option<f64>| {
            let of_run =
                |run: &Run| typical(frames.clone().filter_map(|at| slowdown(&run.frames[at], &usual[at])).collect());
            let of_case = |case: &Case| case.runs().iter().map(of_run).collect::<Option<Vec<f64>>>();
            Some([of_case(case)?, of_case(baseline)?])
        };
    let are_alike = |[own, baseline]: &[Vec<f64>; 2], confidence| {
        ratio_estimate(own, baseline, confidence).is_some_and(|ratio| ratio.interval.is_some() && !ratio.excludes(1.0))
    };

    // Drift slows all phases alike. If a method adds work to one phase, the slowdown of the phases' sum differs from
    // that of the median phase.
    let imbalance =
        |own: &Frame, usual: &Frame| Some(slowdown_of_sum(own, usual)? / slowdown_of_median_phase(own, usual)?);
    let is_balanced = are_alike(&per_run(0..impact, imbalance, median)?, CONFIDENCE);
    let slowdown = if is_balanced { slowdown_of_sum } else { slowdown_of_median_phase };
    // The fastest of the frames is used, because a disturbance only ever adds time.
    let fastest = |slowdowns: Vec<f64>| Some(slowdowns.into_iter().reduce(f64::min)?.powf(DRIFT_EXPONENT));
    let factors = per_run(impact.saturating_sub(REFERENCE_FRAMES)..impact, slowdown, fastest)?;
    // If the factors differ between the methods, one may slow every phase, and the correction would cancel its cost.
    // Too few runs cannot rule that out.
    are_alike(&factors, UNEQUAL_DRIFT_CONFIDENCE).then_some(factors)
}

/// Returns the slowest frame once each run has been divided by its own speed.
///
/// If half of the runs meet a slower machine, one stray time moves a frame's plain median from the fast half to the
/// slow half, and an ordinary frame passes for the worst.
pub(crate) fn worst_frame_without_drift(case: &Case) -> usize {
    let usual = case.median_timeline();
    let run_slowdown = |run: &Run| {
        let quotients =
            run.frames.iter().zip(usual.iter()).filter_map(|(own, usual)| quotient(own.frame_ms, usual.frame_ms));
        median(quotients.collect()).unwrap_or(1.0)
    };
    let runs = Vec::from_iter(case.runs().iter().map(|run| (run, run_slowdown(run))));
    let typical_ms = |frame: usize| {
        median(runs.iter().map(|(run, run_slowdown)| run.frames[frame].frame_ms / run_slowdown).collect())
    };
    let times = (0..usual.len()).filter_map(|frame| Some((frame, typical_ms(frame)?)));
    times.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(frame, _)| frame)
}

/// Returns whether a frame is so close to the impact that the machine's speed can be taken as the same.
pub(crate) fn is_near_impact(case: &Case, frame: usize) -> bool {
    case.impact_frame().is_some_and(|impact| {
        let between = &case.median_timeline()[impact.min(frame)..impact.max(frame)];
        let least_ms = if case.profile.is_paced() { TICK_MS } else { 0.0 };
        between.iter().map(|frame| frame.raw_frame_ms.unwrap_or(frame.frame_ms).max(least_ms)).sum::<f64>()
            <= DRIFT_WINDOW_MS
    })
}

fn quotient(own_ms: f64, usual_ms: f64) -> Option<f64> {
    Some(own_ms / usual_ms).filter(|slowdown| slowdown.is_finite() && *slowdown > 0.0)
}

/// Returns the slowdown of the sum of a frame's CPU phases. It is less noisy than that of the median phase.
fn slowdown_of_sum(own: &Frame, usual: &Frame) -> Option<f64> {
    let cpu_ms = |frame: &Frame| CPU_PHASES.into_iter().filter_map(|phase| frame.phase_ms(phase)).sum();
    quotient(cpu_ms(own), cpu_ms(usual))
}

/// Returns the median slowdown among a frame's CPU phases, which extra work in one phase hardly moves.
fn slowdown_of_median_phase(own: &Frame, usual: &Frame) -> Option<f64> {
    median(CPU_PHASES.into_iter().filter_map(|phase| quotient(own.phase_ms(phase)?, usual.phase_ms(phase)?)).collect())
}
