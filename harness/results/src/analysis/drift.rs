//! A control variate for drift: the machine's speed at the impact, from each run's quiet frames just before it.
//!
//! It serves only where two methods do the same work in those frames.

use std::ops::Range;

use crate::analysis::emulation::TICK_MS;
use crate::analysis::stats::{CONFIDENCE, median, ratio_estimate};
use crate::{Case, Frame, Phase, Run};

/// Few enough to be the same moment as the impact, and enough for one of them to be undisturbed.
const YARDSTICK_FRAMES: usize = 3;
/// The impact frame's time goes with this power of the pace: part of it is page faults, which drift less. Any value
/// gives an honest interval, and this one gave the narrowest on 760 runs of the window.
const PACE_EXPONENT: f64 = 0.9;
/// How sure it has to be that two methods' paces differ. A false alarm costs a job its sharp interval.
const UNLIKE_PACE_CONFIDENCE: f64 = 0.99;
/// How much of a run's own time may lie between the impact and a frame for the pace to apply to that frame.
const PACE_REACH_MS: f64 = 250.0;
/// The device has a speed of its own.
pub(crate) const CPU_PHASES: [Phase; 4] = [Phase::Script, Phase::Physics, Phase::Render, Phase::Other];

/// For each run of the two cases, how many times its usual time the machine took. Absent if their quiet frames
/// cannot serve as one yardstick.
pub(crate) fn paces(case: &Case, baseline: &Case) -> Option<[Vec<f64>; 2]> {
    let impact = baseline.impact_frame().filter(|frame| case.impact_frame() == Some(*frame))?;
    // Work ahead of the hit slows the frames before it, and must not pass for a slower machine.
    if case.guesses().is_some() {
        return None;
    }
    let usual = baseline.median_timeline();
    let over = |frames: Range<usize>, pace: fn(&Frame, &Frame) -> Option<f64>, typical: fn(Vec<f64>) -> Option<f64>| {
        let of_run = |run: &Run| typical(frames.clone().filter_map(|at| pace(&run.frames[at], &usual[at])).collect());
        let of_case = |case: &Case| case.runs().iter().map(of_run).collect::<Option<Vec<f64>>>();
        Some([of_case(case)?, of_case(baseline)?])
    };
    let are_alike = |[own, baseline]: &[Vec<f64>; 2], confidence| {
        ratio_estimate(own, baseline, confidence).is_some_and(|ratio| ratio.interval.is_some() && !ratio.excludes(1.0))
    };

    // Drift slows all phases together. Work that a method adds to one of them sets the sum apart from the median.
    let imbalance = |own: &Frame, usual: &Frame| Some(pace_of_sum(own, usual)? / pace_of_median_phase(own, usual)?);
    let is_balanced = are_alike(&over(0..impact, imbalance, median)?, CONFIDENCE);
    let pace = if is_balanced { pace_of_sum } else { pace_of_median_phase };
    // A disturbance only ever adds time.
    let fastest = |paces: Vec<f64>| Some(paces.into_iter().reduce(f64::min)?.powf(PACE_EXPONENT));
    let paces = over(impact.saturating_sub(YARDSTICK_FRAMES)..impact, pace, fastest)?;
    // A method that slows every phase would cancel its own cost, and too few runs cannot rule that out.
    are_alike(&paces, UNLIKE_PACE_CONFIDENCE).then_some(paces)
}

/// Returns the slowest frame once each run has been divided by its own speed.
///
/// If half of the runs meet a slower machine, one stray time moves a frame's plain median from the fast half to the slow
/// half, and an ordinary frame passes for the worst.
pub(crate) fn worst_frame_at_one_speed(case: &Case) -> usize {
    let usual = case.median_timeline();
    let slowness = |run: &Run| {
        let quotients =
            run.frames.iter().zip(usual.iter()).filter_map(|(own, usual)| quotient(own.frame_ms, usual.frame_ms));
        median(quotients.collect()).unwrap_or(1.0)
    };
    let runs = Vec::from_iter(case.runs().iter().map(|run| (run, slowness(run))));
    let typical_ms =
        |frame: usize| median(runs.iter().map(|(run, slowness)| run.frames[frame].frame_ms / slowness).collect());
    let times = (0..usual.len()).filter_map(|frame| Some((frame, typical_ms(frame)?)));
    times.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(frame, _)| frame)
}

/// Whether a frame runs so close to the impact that the machine still has the same pace.
pub(crate) fn is_within_reach(case: &Case, frame: usize) -> bool {
    case.impact_frame().is_some_and(|impact| {
        let between = &case.median_timeline()[impact.min(frame)..impact.max(frame)];
        let least_ms = if case.profile.is_paced() { TICK_MS } else { 0.0 };
        between.iter().map(|frame| frame.raw_frame_ms.unwrap_or(frame.frame_ms).max(least_ms)).sum::<f64>()
            <= PACE_REACH_MS
    })
}

fn quotient(own_ms: f64, usual_ms: f64) -> Option<f64> {
    Some(own_ms / usual_ms).filter(|pace| pace.is_finite() && *pace > 0.0)
}

/// The sharper of the two.
fn pace_of_sum(own: &Frame, usual: &Frame) -> Option<f64> {
    let cpu_ms = |frame: &Frame| CPU_PHASES.into_iter().filter_map(|phase| frame.phase_ms(phase)).sum();
    quotient(cpu_ms(own), cpu_ms(usual))
}

/// Extra work in one phase hardly moves it.
fn pace_of_median_phase(own: &Frame, usual: &Frame) -> Option<f64> {
    median(CPU_PHASES.into_iter().filter_map(|phase| quotient(own.phase_ms(phase)?, usual.phase_ms(phase)?)).collect())
}
