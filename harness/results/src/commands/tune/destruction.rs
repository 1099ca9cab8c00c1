//! Counts the destruction that a player sees in a run, and scores how much of it a change gives up.

use std::collections::BTreeSet;

use super::settings::{Lever, Settings, TuningSubject};
use crate::{Event, EventKind, Run};

/// The loss for a piece that is pre-fractured, where a piece that is never made counts 1. docs/tune.md lists all the
/// weights.
const PREFRACTURED_WEIGHT: f64 = 0.5;
/// The loss for a piece that passes through other small pieces.
const SIMPLIFIED_WEIGHT: f64 = 0.15;
/// The loss for a piece that ends up frozen.
const FROZEN_WEIGHT: f64 = 0.05;
/// The loss for a piece that gets a coarser collider.
const COARSER_WEIGHT: f64 = 0.02;
/// The loss if every script step that broke something stops doing so.
const IDLE_STEPS_WEIGHT: f64 = 0.5;
/// The delay of a break that counts as much as losing half of the pieces.
const HALF_LOSS_DELAY_MS: f64 = 1500.0;

/// The destruction in one run. A replay repeats, so these counts have no noise.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Destruction {
    /// The number of pieces that all the breaks made.
    pub pieces: u64,
    /// The number of pieces that `limits.live_pieces` has no room for, estimated from the breaks.
    pub removed: u64,
    /// The number of pieces that a change moved to load time, so that their pattern does not follow the hit.
    pub prefractured: u64,
    /// The number of pieces that pass through each other.
    pub simplified: u64,
    /// The number of pieces that ended frozen.
    pub frozen: u64,
    /// The number of pieces to which a change gave a coarser collider.
    pub coarser: u64,
    /// The longest time from a hit to its break.
    pub delay_ms: f64,
    /// The steps of the script that broke something.
    pub steps: BTreeSet<String>,
}

impl Destruction {
    pub(super) fn of(run: &Run, subject: &TuningSubject, settings: &Settings) -> Self {
        let breaks = || run.events.iter().filter(|event| event.kind == EventKind::Break);
        let by_group = subject.pieces_by_group(breaks());
        let pieces_under = |lever| {
            by_group
                .iter()
                .enumerate()
                .filter_map(|(group, pieces)| settings.level(lever, group).and(Some(pieces)))
                .sum()
        };
        let pieces: u64 = breaks().filter_map(|event| event.pieces).map(u64::from).sum();
        let left = pieces.saturating_sub(breaks().filter(|event| event.depth > Some(0)).count() as u64);
        let room = settings.level(Lever::LivePieces, 0).map(|level| Lever::LivePieces.values()[level] as u64);
        let is_step = |cause: &String| cause != Event::COLLISION && cause != Event::LOAD;
        Self {
            pieces,
            removed: room.or(subject.limits.live_pieces).map_or(0, |room| left.saturating_sub(room)),
            prefractured: pieces_under(Lever::Prefracture),
            simplified: run.facts.simplified_pieces.unwrap_or(0).into(),
            frozen: run.facts.frozen_pieces.unwrap_or(0).into(),
            coarser: pieces_under(Lever::ColliderFit),
            delay_ms: run.facts.break_delay_ms.unwrap_or(0.0),
            steps: breaks().filter_map(|event| event.cause.clone()).filter(is_step).collect(),
        }
    }

    /// Returns the steps that broke something in `before`, and break nothing here.
    pub fn idle_steps<'a>(&'a self, before: &'a Self) -> Vec<&'a str> {
        let mut steps: Vec<&str> = before.steps.difference(&self.steps).map(String::as_str).collect();
        // The shorter key comes first, so that `shot.9` is before `shot.10`.
        steps.sort_by_key(|step| (step.split('.').next(), step.len(), *step));
        steps
    }

    /// Returns the share of the original's destruction that is given up, from 0 to 1. The compromises multiply: each
    /// takes its share of what the others leave.
    pub fn loss(&self, original: &Self) -> f64 {
        let share = |count: fn(&Self) -> u64| {
            let of = |it: &Self| (count(it) as f64 / it.pieces.max(1) as f64).min(1.0);
            (of(self) - of(original)).max(0.0)
        };
        let kept = |it: &Self| it.pieces.saturating_sub(it.removed);
        let later_ms = (self.delay_ms - original.delay_ms).max(0.0);
        let losses = [
            kept(original).saturating_sub(kept(self)) as f64 / kept(original).max(1) as f64,
            PREFRACTURED_WEIGHT * share(|it| it.prefractured),
            SIMPLIFIED_WEIGHT * share(|it| it.simplified),
            FROZEN_WEIGHT * share(|it| it.frozen),
            COARSER_WEIGHT * share(|it| it.coarser),
            IDLE_STEPS_WEIGHT * self.idle_steps(original).len() as f64 / original.steps.len().max(1) as f64,
            later_ms / (later_ms + HALF_LOSS_DELAY_MS),
        ];
        1.0 - losses.iter().map(|loss| 1.0 - loss).product::<f64>()
    }
}
