//! Proposes changes that could lower a trial's worst frame, chosen and sized by the work in that frame.

use std::cmp::Reverse;

use super::settings::{Lever, LeverChange, TuningSubject};
use super::trial::TuningTrial;
use crate::format::records::slowest_frame;
use crate::{Event, EventKind, Frame, Phase};

/// The smallest share of the frame for which a phase is worth a trial.
const LEAST_PHASE_SHARE: f64 = 0.15;
/// The smallest share of the pieces that one change keeps, so that cheaper changes are tried before more pieces go.
const LEAST_KEPT_SHARE: f64 = 0.5;
/// The share of a run's pieces that counts as nearly all. A change to groups that made this many is applied to the
/// whole scene, where it takes only one key.
const NEARLY_ALL: f64 = 0.9;
/// The fewest frames after the first break in which pieces can come to rest.
const FRAMES_TO_SETTLE: usize = 20;
/// The first `limits.simple_size` to try, in metres: about a hand's length.
const FIRST_SIMPLE_SIZE: f64 = 0.2;

/// The slowest frame from the first break on.
struct TrialWorstFrame<'a> {
    subject: &'a TuningSubject,
    trial: &'a TuningTrial,
    frame: Frame,
    allowed_ms: f64,
    frames_since_impact: usize,
    breaks: Vec<&'a Event>,
    /// The breaks that cause the frame's cost: its own if the script takes most of the frame, and otherwise all breaks
    /// so far, whose debris it simulates.
    sources: Vec<&'a Event>,
}

/// Returns at most one change for each lever (kind of change). The list is empty if no frame after a break is over
/// `allowed_ms`.
pub(super) fn candidates(subject: &TuningSubject, trial: &TuningTrial, allowed_ms: f64) -> Vec<LeverChange> {
    use Lever::*;
    let Some(slow) = TrialWorstFrame::of(subject, trial, allowed_ms) else { return Vec::new() };
    let levers = [
        EquivalentMethod,
        BreaksPerFrame,
        BackgroundFrames,
        ColliderFit,
        SimpleSize,
        Freeze,
        MaxDepth,
        Pieces,
        LivePieces,
        Prefracture,
    ];
    levers.into_iter().filter_map(|lever| slow.change(lever)).collect()
}

/// Returns a lever's harshest change, which is tried when a change sized to the frame has not helped.
pub(super) fn harshest(subject: &TuningSubject, lever: Lever) -> LeverChange {
    LeverChange { lever, level: lever.values().len() - 1, groups: subject.everywhere(lever) }
}

impl<'a> TrialWorstFrame<'a> {
    fn of(subject: &'a TuningSubject, trial: &'a TuningTrial, allowed_ms: f64) -> Option<Self> {
        let (run, impact) = (&trial.fastest, trial.fastest.impact_frame()?);
        let number = impact + slowest_frame(run.frames.get(impact..)?);
        let frame = *run.frames.get(number).filter(|frame| frame.frame_ms > allowed_ms)?;
        let so_far = run.events.iter().filter(|event| event.kind == EventKind::Break && event.frame as usize <= number);
        let breaks: Vec<&Event> = so_far.clone().filter(|event| event.frame as usize == number).collect();
        let is_mostly_script = !breaks.is_empty() && frame.phase_ms(Phase::Script) > Some(frame.frame_ms / 2.0);
        let sources = if is_mostly_script { breaks.clone() } else { so_far.collect() };
        Some(Self { subject, trial, frame, allowed_ms, frames_since_impact: number - impact, breaks, sources })
    }

    fn is_major_phase(&self, phase: Phase) -> bool {
        self.frame.phase_ms(phase) >= Some(LEAST_PHASE_SHARE * self.frame.frame_ms)
    }

    /// Returns the share of the frame's added time that fits in the allowed time.
    fn affordable_share(&self) -> f64 {
        let quiet_ms = self.trial.quiet_ms().min(self.allowed_ms);
        (self.allowed_ms - quiet_ms) / (self.frame.frame_ms - quiet_ms)
    }

    fn change(&self, lever: Lever) -> Option<LeverChange> {
        let (run, kept_share) = (&self.trial.fastest, self.affordable_share().max(LEAST_KEPT_SHARE));
        let everywhere = || self.subject.everywhere(lever);
        let at_most = |most: f64, groups| self.mildest_change(lever, groups, |value| value <= most);
        let at_least = |least: f64| self.mildest_change(lever, everywhere(), |value| value >= least);
        let now = |group| self.trial.settings.level(lever, group).map(|level| lever.values()[level]);
        let is_fracture_slow =
            self.is_major_phase(Phase::Script) && self.fractured_at_hit().iter().any(|pieces| *pieces > 0);
        let is_debris_slow =
            [Phase::Physics, Phase::Render, Phase::Gpu].into_iter().any(|phase| self.is_major_phase(phase));
        match lever {
            Lever::EquivalentMethod if is_fracture_slow => at_least(0.0),
            Lever::Prefracture if is_fracture_slow => at_most(1.0, heavier_half(&self.fractured_at_hit())),
            Lever::BackgroundFrames if is_fracture_slow => {
                at_least(self.frame.phase_ms(Phase::Script)? / self.allowed_ms)
            }
            Lever::BreaksPerFrame if self.breaks.len() > 1 => {
                at_most(self.breaks.len() as f64 * self.affordable_share(), everywhere())
            }
            Lever::ColliderFit if run.facts.hulls.map(u64::from) > Some(self.trial.destruction.pieces) => {
                at_most(1.0, everywhere())
            }
            Lever::SimpleSize if self.is_major_phase(Phase::Physics) => {
                at_least(now(0).map_or(FIRST_SIMPLE_SIZE, |m| 2.0 * m))
            }
            Lever::Freeze if self.is_major_phase(Phase::Physics) && self.frames_since_impact >= FRAMES_TO_SETTLE => {
                at_most(now(0).unwrap_or(1.0) / 2.0, everywhere())
            }
            Lever::LivePieces if is_debris_slow => {
                let bodies = f64::from(self.frame.bodies?);
                at_most(bodies * kept_share, everywhere()).filter(|change| lever.values()[change.level] < bodies)
            }
            Lever::MaxDepth => {
                let deepest = self.sources.iter().filter_map(|event| event.depth).max().filter(|depth| *depth > 0)?;
                let deep = self.sources.iter().copied().filter(|event| event.depth == Some(deepest));
                at_most(f64::from(deepest - 1), heavier_half(&self.subject.pieces_by_group(deep)))
            }
            Lever::Pieces => {
                let groups = self.source_groups();
                let share = groups.iter().map(|group| now(*group).unwrap_or(1.0)).fold(0.0, f64::max);
                at_most(share * kept_share, groups)
            }
            _ => None,
        }
    }

    /// Returns the mildest level that changes something and `is_enough`. Falls back to the harshest, if that changes
    /// something.
    fn mildest_change(&self, lever: Lever, groups: Vec<usize>, is_enough: impl Fn(f64) -> bool) -> Option<LeverChange> {
        let (values, settings) = (lever.values(), &self.trial.settings);
        let levels = (0..values.len()).filter(|level| is_enough(values[*level]) || level + 1 == values.len());
        let mut changes = levels.map(|level| LeverChange { lever, level, groups: groups.clone() });
        changes.find(|change| self.subject.with(settings, change) != *settings)
    }

    /// Returns, for each group, the number of pieces that were computed at a hit in this frame.
    fn fractured_at_hit(&self) -> Vec<u64> {
        let is_at_hit = |group: usize| {
            self.subject.groups[group].fractures_at_hit
                && self.trial.settings.level(Lever::Prefracture, group).is_none()
        };
        let by_group = self.subject.pieces_by_group(self.breaks.iter().copied()).into_iter().enumerate();
        by_group.map(|(group, pieces)| if is_at_hit(group) { pieces } else { 0 }).collect()
    }

    /// Returns the groups whose pieces cause the frame's cost.
    fn source_groups(&self) -> Vec<usize> {
        let by_group = self.subject.pieces_by_group(self.sources.iter().copied());
        let groups: Vec<usize> = (0..by_group.len()).filter(|group| by_group[*group] > 0).collect();
        let in_run = self.subject.pieces_by_group(&self.trial.fastest.events);
        let theirs: u64 = groups.iter().map(|group| in_run[*group]).sum();
        let is_nearly_all = groups.len() > 1 && theirs as f64 >= NEARLY_ALL * self.trial.destruction.pieces as f64;
        if is_nearly_all { self.subject.everywhere(Lever::Pieces) } else { groups }
    }
}

/// Returns the fewest groups that together have half of the pieces.
fn heavier_half(pieces: &[u64]) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..pieces.len()).collect();
    groups.sort_by_key(|group| Reverse(pieces[*group]));
    let (all, mut taken) = (pieces.iter().sum::<u64>(), 0);
    groups.retain(|group| {
        let is_needed = 2 * taken < all;
        taken += pieces[*group];
        is_needed
    });
    groups
}
