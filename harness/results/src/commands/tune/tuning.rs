//! What a search has measured so far, its answer, and tune.csv.

use std::path::Path;

use super::settings::{LeverChange, Settings, TuningSubject};
use super::trial::TuningTrial;
use crate::format::folder::write_csv;
use crate::format::rows::MS_DECIMALS;
use crate::format::sheet::{number_cell, text_cell};
use crate::{Outcome, Phase, ProfileRecord, ResultsError, SeedSummary};

/// The search for one method under one profile.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tuning {
    /// The scene before any change.
    pub subject: TuningSubject,
    /// The target to hold.
    pub profile: ProfileRecord,
    /// The name of the scene file that gets the best settings.
    pub file: String,
    /// The number of fresh seeds that have to hold.
    pub seeds_to_confirm: usize,
    /// Everything that was tried, in order.
    pub trials: Vec<TuningTrial>,
    /// The index of the best trial so far.
    pub best: Option<usize>,
    /// Every attempt to confirm, in order.
    pub checks: Vec<Confirmation>,
    /// The reason why the search ended early, if it did.
    pub stop: Option<TuningStop>,
}

/// Fresh runs of some settings, with a seed that had no part in choosing them.
#[derive(Debug, Clone, PartialEq)]
pub struct Confirmation {
    /// The changes to the scene.
    pub settings: Settings,
    /// The seed of the runs.
    pub seed: u64,
    /// The summary with its verdict, or the reason why a run failed.
    pub result: Result<SeedSummary, String>,
}

impl Confirmation {
    /// Returns the check's outcome. A failed run counts as a miss.
    pub fn outcome(&self) -> Outcome {
        self.result.as_ref().map_or(Outcome::Misses, SeedSummary::outcome)
    }
}

/// Why a search ended before it had its answer.
#[derive(Debug, Clone, PartialEq)]
pub enum TuningStop {
    /// The time was up.
    Time,
    /// The user pressed Ctrl-C.
    Interrupted,
    /// The scene failed with no change, or a file could not be written.
    Failed(String),
}

impl Tuning {
    /// Returns the best trial so far.
    pub fn best(&self) -> Option<&TuningTrial> {
        self.trials.get(self.best?)
    }

    pub(super) fn index_of(&self, settings: &Settings, seed: u64) -> Option<usize> {
        self.trials.iter().position(|trial| trial.seed == seed && trial.settings == *settings)
    }

    /// Returns the trial of the unchanged scene that has the same seed as `trial`.
    pub fn original_of(&self, trial: &TuningTrial) -> Option<&TuningTrial> {
        self.trials.get(self.index_of(&Settings::default(), trial.seed)?)
    }

    /// Returns the share of the scene's destruction that a trial gives up.
    pub fn loss(&self, trial: &TuningTrial) -> f64 {
        self.original_of(trial).map_or(0.0, |original| trial.destruction.loss(&original.destruction))
    }

    /// Returns the trial of the best settings without one change, if it was measured. It shows what that change saves
    /// and costs.
    pub fn best_without(&self, change: &LeverChange) -> Option<&TuningTrial> {
        let best = self.best()?;
        self.trials.get(self.index_of(&best.settings.without(change), best.seed)?)
    }

    /// Returns the attempts to confirm the best settings.
    pub fn final_checks(&self) -> Vec<&Confirmation> {
        self.checks.iter().filter(|check| self.best().is_some_and(|best| best.settings == check.settings)).collect()
    }

    /// Returns the worst outcome among the checks of the best settings. Returns `None` if too few seeds were checked
    /// and none has failed.
    pub fn outcome(&self) -> Option<Outcome> {
        let checks = self.final_checks();
        let worst = checks.iter().map(|check| check.outcome()).max()?;
        (worst != Outcome::Holds || checks.len() >= self.seeds_to_confirm).then_some(worst)
    }

    /// Formats a change as `key = value`. Piece counts that differ between objects are given as their range.
    pub fn assignment(&self, &LeverChange { lever, level, ref groups }: &LeverChange) -> String {
        let value = |group: &&usize| self.subject.value(lever, level, **group).unwrap_or(0.0) as u64;
        let ends = [groups.iter().min_by_key(value), groups.iter().max_by_key(value)];
        let mut texts: Vec<String> =
            ends.into_iter().filter_map(|group| self.subject.toml_value(lever, level, *group?)).collect();
        texts.dedup();
        format!("{} = {}", lever.key(), texts.join(" to "))
    }

    /// Returns the names of the objects that a change applies to. The list is empty for a change to the whole scene.
    pub fn objects_of(&self, change: &LeverChange) -> Vec<&str> {
        if change.groups == self.subject.everywhere(change.lever) {
            return Vec::new();
        }
        change.groups.iter().flat_map(|group| &self.subject.groups[*group].names).map(String::as_str).collect()
    }

    /// Writes tune.csv, with a row for each trial.
    pub fn write_csv<'a>(tunings: impl IntoIterator<Item = &'a Self>, folder: &Path) -> Result<(), ResultsError> {
        let header = [
            &["scene", "method", "profile", "trial", "seed", "runs", "is_best", "changes", "failure"][..],
            &["worst_frame", "worst_ms", "script_ms", "physics_ms", "render_ms", "gpu_ms", "other_ms"],
            &["pieces", "delay_ms", "loss_percent"],
        ];
        let rows = tunings.into_iter().flat_map(|tuning| (0..tuning.trials.len()).map(|index| tuning.row(index)));
        write_csv(&folder.join("tune.csv"), &header.concat(), rows)
    }

    fn row(&self, index: usize) -> Vec<String> {
        let trial = &self.trials[index];
        let described = |change: &LeverChange| match &self.objects_of(change)[..] {
            [] => self.assignment(change),
            names => format!("{} for {}", self.assignment(change), names.join(", ")),
        };
        let changes: Vec<String> = trial.settings.changes().iter().map(described).collect();
        let mut cells =
            Vec::from([&self.subject.scene, &self.subject.method, &self.profile.name].map(|it| text_cell(it)));
        cells.extend([(index + 1).to_string(), trial.seed.to_string(), trial.runs.to_string()]);
        cells.extend([(self.best == Some(index)).to_string(), text_cell(&changes.join("; "))]);
        cells.push(text_cell(trial.failure.as_deref().unwrap_or_default()));
        let cell = |value: Option<f64>, decimals| number_cell(value.filter(|_| trial.failure.is_none()), decimals);
        let (number, frame) = trial.worst_frame();
        cells.extend([cell(Some(number as f64), 0), cell(Some(frame.frame_ms), MS_DECIMALS)]);
        cells.extend(Phase::ALL.map(|phase| cell(frame.phase_ms(phase), MS_DECIMALS)));
        cells.extend([cell(Some(trial.destruction.pieces as f64), 0), cell(Some(trial.destruction.delay_ms), 0)]);
        cells.push(cell(Some(100.0 * self.loss(trial)), 1));
        cells
    }
}
