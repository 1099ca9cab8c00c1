//! Estimates how many copies of a prop can break in one frame, from a line through the costs of one copy and of a
//! *crowd* of copies.
//!
//! One copy is not enough, because its break also pays for cold code and first allocations, which further copies do
//! not.

use crate::analysis::drift::CPU_PHASES;
use crate::analysis::emulation::TICK_MS;
use crate::analysis::stats::{median, sorted};
use crate::{Case, Frame, Phase, Run, Summary};

/// The cap on the estimate of how many copies can break in one frame. A line through two points says little about a
/// crowd many times larger than the one measured.
const MAX_COPIES: f64 = 2000.0;

/// Returns the most copies that can break in one frame. `alone` must be within the budget and the headroom.
///
/// A separate line is fitted for each frame from the impact on, or from the first guess: the impact frame starts
/// higher, but later frames grow faster with the copies. The first line to reach the budget or the headroom decides.
pub(super) fn most_at_once(alone: &Summary, crowd: &Case, copies: u64) -> Option<u32> {
    let (impact, crowd_impact) = (alone.case.impact_frame()?, crowd.impact_frame()?);
    let (quiet_ms, profile) = (alone.quiet_ms?, &alone.case.profile);
    let room_ms = (profile.budget_ms() - quiet_ms).min(profile.headroom_ms.unwrap_or(f64::MAX));
    let further_copies = copies.checked_sub(1).filter(|further| *further > 0)? as f64;

    let lead_frames = impact - alone.case.quiet_frames();
    let (impact, crowd_impact) = (impact - lead_frames, crowd_impact.checked_sub(lead_frames)?);

    let runs = crowd.runs().iter().map(|run| added_ms(run, crowd_impact, &alone.timeline[..impact]));
    let runs = runs.collect::<Option<Vec<Vec<f64>>>>()?;
    let limits = alone.timeline[impact..].iter().enumerate().filter_map(|(index, frame)| {
        let times = sorted(runs.iter().map(|run| run.get(index).copied()).collect::<Option<_>>()?);
        // The lower median is used, so that of two runs the outlier is dropped.
        let (one_ms, all_ms) = (frame.frame_ms - quiet_ms, times[(times.len() - 1) / 2]);
        let each_ms = (all_ms - one_ms) / further_copies;
        (each_ms > 0.0).then(|| 1.0 + (room_ms - one_ms) / each_ms)
    });
    // Background fracture is a limit too. It has the time until the hit, plus what is left of that frame's budget.
    let work_ms = crowd.guesses().and(crowd.median_of_runs(|run| run.facts.background_ms)).filter(|ms| *ms > 0.0);
    let free_ms = lead_frames as f64 * TICK_MS + room_ms - (alone.worst.frame_ms.value - quiet_ms);
    let limits = limits.chain(work_ms.map(|work_ms| free_ms / work_ms * copies as f64));
    Some(limits.reduce(f64::min)?.clamp(1.0, MAX_COPIES) as u32)
}

fn cpu_ms(frame: &Frame) -> f64 {
    CPU_PHASES.into_iter().filter_map(|phase| frame.phase_ms(phase)).sum()
}

/// Returns the time that each frame of a crowd's run, from the impact on, adds to one copy's quiet frame.
///
/// If the crowd's quiet frames are faster, the machine has sped up, and that is corrected for. If they are slower, that
/// counts as the copies' cost, because taking it for a slower machine would overestimate the count.
fn added_ms(run: &Run, impact: usize, quiet_alone: &[Frame]) -> Option<Vec<f64>> {
    let (quiet, rest) = run.frames.split_at_checked(impact)?;
    let median_cpu_ms = |frames: &[Frame]| median(frames.iter().map(cpu_ms).collect());
    let drift_factor = Some(median_cpu_ms(quiet)? / median_cpu_ms(quiet_alone)?)
        .filter(|drift_factor| drift_factor.is_normal())?
        .min(1.0);
    let corrected_ms = |frame: &Frame, drift_factor: f64| {
        cpu_ms(frame) / drift_factor + frame.phase_ms(Phase::Gpu).unwrap_or_default()
    };
    let quiet_ms = median(quiet_alone.iter().map(|frame| corrected_ms(frame, 1.0)).collect())?;
    Some(rest.iter().map(|frame| corrected_ms(frame, drift_factor) - quiet_ms).collect())
}
