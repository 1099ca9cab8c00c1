//! Stepwise selection. The forward pass adds the change that saves most time for its loss until the scene fits. The
//! backward pass undoes the changes that are not needed. The result is then confirmed on fresh seeds, and a seed that
//! does not hold is used for the next round.
//!
//! The forward pass is lazy: a lever (a kind of change) is measured again only if its last score could still win.

use std::collections::BTreeMap;

use super::candidates::{candidates, harshest};
use super::destruction::Destruction;
use super::settings::{Lever, LeverChange, Settings};
use super::trial::TuningTrial;
use super::tuning::{Confirmation, Tuning, TuningStop};
use crate::{Outcome, Run, SeedSummary};

/// The share of the target that the search aims at. The rest is for other seeds and for noise.
pub const AIM: f64 = 0.8;
/// The factor that lowers the aim after a seed has not held. The new aim is at most this factor times the share of the
/// target that the seed used.
const TIGHTENING: f64 = 0.9;
/// The most rounds of searching and confirming.
const MAX_ROUNDS: usize = 4;
/// The number of runs with and without a change from which its saving is reported.
const RUNS_FOR_SAVINGS: u32 = 3;
/// A trial whose first run is over the aim by less than this factor gets a second, since noise may be the cause.
const NEAR_MISS: f64 = 1.2;
/// The smallest share of the overrun that a change must remove. A smaller gain may be noise.
const LEAST_GAIN: f64 = 0.05;
/// The loss that is added to every change, so that of two free changes the one that saves more wins.
const LEAST_LOSS: f64 = 0.02;
/// The loss below which a result is good enough, and no more runs are spent on beating it.
const NEGLIGIBLE_LOSS: f64 = 0.05;
/// If no settings reach the aim, the aim is relaxed to this factor times the best trial's share of the target. A change
/// that saves less than that margin can then be undone.
const SLACK: f64 = 1.03;
/// The share of the search's time that must be left for the forward pass to go on.
const TIME_AFTER_FORWARD: f64 = 0.25;
/// The share of the search's time that must be left for the backward pass to go on.
const TIME_AFTER_BACKWARD: f64 = 0.45;

/// A step of the search, which it reports to its [`Bench`] to be shown and saved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TuningProgress<'a> {
    /// The trial of this index was measured, as a step from these settings.
    Tried(usize, &'a Settings),
    /// The search goes on from the trial of this index.
    Kept(usize),
    /// The backward pass starts.
    BackwardPass,
    /// The runs on fresh seeds start.
    Confirming,
    /// A check on one fresh seed has finished.
    Checked,
    /// The runs that leave out one change each start.
    Attributing,
}

/// The source of a search's runs. In each result, the inner error is the reason why the settings cannot be used.
pub trait Bench {
    /// Makes one run, for the trial of this index.
    fn run(&mut self, trial: usize, settings: &Settings, seed: u64) -> Result<Result<Run, String>, TuningStop>;
    /// Makes enough runs for a verdict.
    fn check(&mut self, settings: &Settings, seed: u64) -> Result<Result<SeedSummary, String>, TuningStop>;
    /// Returns the share of the search's time that is left, from 1 down to 0.
    fn time_left(&self) -> f64;
    /// Shows and saves the state of the search.
    fn show(&mut self, tuning: &Tuning, progress: TuningProgress) -> Result<(), TuningStop>;
}

/// Runs the search, and records it in `tuning`. The first round uses `seed`, and the seeds after it confirm the result.
pub fn search(tuning: &mut Tuning, bench: &mut dyn Bench, seed: u64) {
    let mut search = StepwiseSearch { tuning, bench, seed, last_seed: seed, aim: AIM, best: 0 };
    if let Err(stop) = search.make_rounds().and_then(|()| search.measure_savings()) {
        tuning.stop = Some(stop);
    }
}

struct StepwiseSearch<'a> {
    tuning: &'a mut Tuning,
    bench: &'a mut dyn Bench,
    seed: u64,
    /// The last seed that was used for anything.
    last_seed: u64,
    aim: f64,
    best: usize,
}

impl StepwiseSearch<'_> {
    fn make_rounds(&mut self) -> Result<(), TuningStop> {
        let mut floor = Settings::default();
        for round in 0..MAX_ROUNDS {
            let original = self.measure(&Settings::default(), 2, &Settings::default())?;
            if let Some(reason) = &self.tuning.trials[original].failure {
                return Err(TuningStop::Failed(format!(
                    "with no change and seed {}, a run failed: {reason}",
                    self.seed
                )));
            }
            let start = self.measure(&floor, 2, &floor)?;
            let start = if self.load(start).is_finite() { start } else { original };
            self.choose(start);
            if round > 0 {
                self.aim = self.aim.min(self.load(start) * TIGHTENING);
            }
            if round > 0 || self.load(start) > 1.0 {
                self.forward_pass()?;
                self.backward_pass(&self.settings(start))?;
            }
            if !self.tuning.final_checks().is_empty() {
                break;
            }
            let Some(missed_seed) = self.confirm()? else { break };
            let is_busy = self.tuning.outcome() == Some(Outcome::Disturbed);
            if is_busy || self.load(self.best) > 1.0 || !self.has_time(TIME_AFTER_FORWARD) {
                break;
            }
            (floor, self.seed) = (self.settings(self.best), missed_seed);
        }
        Ok(())
    }

    /// Runs the forward pass. The levers that keep every piece are used first, as far as they go. Each alone often
    /// saves less for its loss than removing pieces does, but together they fit the scene with far less loss.
    fn forward_pass(&mut self) -> Result<(), TuningStop> {
        let start = self.best;
        // No change lowers the frames before the first break.
        if self.tuning.trials[start].quiet_ms() > self.tuning.profile.budget_ms() {
            return Ok(());
        }
        let mut last = self.descend(start, Lever::keeps_pieces)?;
        if self.load(self.best) > self.aim {
            last = self.descend(last, |_| true)?;
        } else if self.loss(self.best) - self.loss(start) > NEGLIGIBLE_LOSS {
            last = self.descend(start, |lever| !lever.keeps_pieces())?;
        }
        if self.load(self.best) > self.aim {
            if !self.has_time(TIME_AFTER_FORWARD) {
                self.tuning.stop = Some(TuningStop::Time);
            } else if self.load(last).is_finite() {
                self.choose(last);
            }
        }
        if self.best != last {
            self.bench.show(self.tuning, TuningProgress::Kept(self.best))?;
        }
        Ok(())
    }

    /// Adds changes to a trial until it fits or no change helps, and returns the last trial that was kept.
    fn descend(&mut self, mut current: usize, may_use: fn(Lever) -> bool) -> Result<usize, TuningStop> {
        let mut scores = BTreeMap::new();
        while self.load(current) > self.aim {
            let trial = &self.tuning.trials[current];
            let mut sized = candidates(&self.tuning.subject, trial, trial.allowed_ms(&self.tuning.profile, self.aim));
            sized.retain(|change| may_use(change.lever));
            let harsh = sized.iter().map(|change| harshest(&self.tuning.subject, change.lever)).collect();
            let mut next = self.best_step(current, sized.clone(), 1, &mut scores)?;
            // The changes are measured again and then made harsher, since an outlier may have hidden a gain, or the
            // steps may have been too small to show one.
            for (changes, runs) in [(sized, 2), (harsh, 1)] {
                if next.is_none() && self.load(self.best) > self.aim {
                    next = self.best_step(current, changes, runs, &mut BTreeMap::new())?;
                }
            }
            // Further changes only add loss, so they cannot beat a trial that fits with less.
            let can_win = |next: &usize| self.load(self.best) > self.aim || self.loss(*next) <= self.loss(self.best);
            let Some(next) = next.filter(can_win) else { break };
            // The next step is sized to this trial's worst frame, so a second run makes sure that it is no outlier.
            current = self.judge(&self.settings(next), 2, &self.settings(current))?;
            self.bench.show(self.tuning, TuningProgress::Kept(current))?;
        }
        Ok(current)
    }

    /// Returns the trial that removes the most overrun for its loss. `scores` holds that ratio from earlier steps.
    fn best_step(
        &mut self,
        current: usize,
        mut changes: Vec<LeverChange>,
        runs: u32,
        scores: &mut BTreeMap<Lever, f64>,
    ) -> Result<Option<usize>, TuningStop> {
        let last_score = |scores: &BTreeMap<Lever, f64>, lever| scores.get(&lever).copied().unwrap_or(f64::INFINITY);
        changes.sort_by(|a, b| last_score(scores, b.lever).total_cmp(&last_score(scores, a.lever)));
        let (from, mut winner) = (self.settings(current), None::<(usize, f64)>);
        for change in changes {
            let cannot_win = winner.is_some_and(|(_, score)| score >= last_score(scores, change.lever));
            if cannot_win || !self.has_time(TIME_AFTER_FORWARD) {
                break;
            }
            let tried = self.judge(&self.tuning.subject.with(&from, &change), runs, &from)?;
            let gain = 1.0 - self.overrun_ms(tried) / self.overrun_ms(current);
            // Like the gain, the loss is relative to the current trial.
            let loss = (1.0 - (1.0 - self.loss(tried)) / (1.0 - self.loss(current))).max(0.0) + LEAST_LOSS;
            let score = if gain >= LEAST_GAIN { gain / loss } else { 0.0 };
            scores.insert(change.lever, score);
            if score > winner.map_or(0.0, |(_, score)| score) {
                winner = Some((tried, score));
            }
        }
        Ok(winner.map(|(trial, _)| trial))
    }

    /// Runs the backward pass, which undoes or softens changes from the harshest lever down. The changes in `floor`
    /// stay, because an earlier seed needed them.
    fn backward_pass(&mut self, floor: &Settings) -> Result<(), TuningStop> {
        let changes = self.settings(self.best).beyond(floor).changes();
        if changes.is_empty() || !self.has_time(TIME_AFTER_BACKWARD) {
            return Ok(());
        }
        self.bench.show(self.tuning, TuningProgress::BackwardPass)?;
        let aim = self.aim;
        if self.load(self.best) > aim {
            self.aim = self.load(self.best) * SLACK;
        }
        for change in changes.into_iter().rev() {
            if !self.try_milder(&change, None, floor)? {
                let change = self.narrow(change, floor)?;
                self.soften(&change, floor)?;
            }
        }
        self.aim = aim;
        Ok(())
    }

    /// Undoes a change for half of its objects at a time, for as long as the scene fits. Returns the change that is
    /// left.
    fn narrow(&mut self, mut change: LeverChange, floor: &Settings) -> Result<LeverChange, TuningStop> {
        while change.groups.len() > 1 && matches!(change.lever, Lever::MaxDepth | Lever::Prefracture) {
            let (first, second) = change.groups.split_at(change.groups.len() / 2);
            let [first, second] = [first, second].map(|groups| LeverChange { groups: groups.into(), ..change });
            if self.try_milder(&first, None, floor)? {
                change = second;
            } else if self.try_milder(&second, None, floor)? {
                change = first;
            } else {
                break;
            }
        }
        Ok(change)
    }

    /// Finds the mildest level that fits, by bisection. It first tries the next milder level, since most changes were
    /// already sized to the frame.
    fn soften(&mut self, change: &LeverChange, floor: &Settings) -> Result<(), TuningStop> {
        let values_at =
            |level| Vec::from_iter(change.groups.iter().map(|it| self.tuning.subject.value(change.lever, level, *it)));
        let mut levels: Vec<usize> = (0..=change.level).rev().collect();
        levels.dedup_by_key(|level| values_at(*level));
        levels.retain(|level| values_at(*level).iter().any(Option::is_some));
        // The level at index `fits` is known to fit, and those from `misses` on are assumed not to.
        let (mut fits, mut misses) = (0, levels.len());
        while fits + 1 < misses {
            let next = if fits == 0 { 1 } else { fits.midpoint(misses) };
            if self.try_milder(change, Some(levels[next]), floor)? { fits = next } else { misses = next }
        }
        Ok(())
    }

    /// Tries the best settings with a milder level of a change, or without it if `level` is `None`. Keeps the result if
    /// it fits, and returns whether it did.
    fn try_milder(&mut self, change: &LeverChange, level: Option<usize>, floor: &Settings) -> Result<bool, TuningStop> {
        if !self.has_time(TIME_AFTER_BACKWARD) {
            return Ok(false);
        }
        let from = self.settings(self.best);
        let mut milder = from.without(change);
        if let Some(level) = level {
            milder = self.tuning.subject.with(&milder, &LeverChange { level, ..change.clone() });
        }
        let tried = self.measure_near_aim(&milder.at_least(floor), &from)?;
        let fits = self.load(tried) <= self.aim;
        if fits {
            self.choose(tried);
            self.bench.show(self.tuning, TuningProgress::Kept(tried))?;
        }
        Ok(fits)
    }

    /// Returns the first fresh seed with which the best settings do not hold, if there is one.
    fn confirm(&mut self) -> Result<Option<u64>, TuningStop> {
        self.bench.show(self.tuning, TuningProgress::Confirming)?;
        for _ in 0..self.tuning.seeds_to_confirm {
            self.last_seed = self.last_seed.wrapping_add(1);
            let (settings, seed) = (self.settings(self.best), self.last_seed);
            let check = Confirmation { result: self.bench.check(&settings, seed)?, settings, seed };
            let holds = check.outcome() == Outcome::Holds;
            self.tuning.checks.push(check);
            self.bench.show(self.tuning, TuningProgress::Checked)?;
            if !holds {
                return Ok(Some(seed));
            }
        }
        Ok(None)
    }

    /// Measures the best settings with and without each of their changes, to show what each saves. The runs are
    /// interleaved, so that drift affects all alike.
    fn measure_savings(&mut self) -> Result<(), TuningStop> {
        let best = self.settings(self.best);
        let without: Vec<Settings> = best.changes().iter().map(|change| best.without(change)).collect();
        if without.is_empty() {
            return Ok(());
        }
        self.bench.show(self.tuning, TuningProgress::Attributing)?;
        for runs in 1..=RUNS_FOR_SAVINGS {
            without.iter().chain([&best]).try_for_each(|settings| self.measure(settings, runs, &best).map(drop))?;
        }
        Ok(())
    }

    /// Measures settings, and makes them the best so far if they are nearer the aim, or reach it with less loss.
    fn judge(&mut self, settings: &Settings, runs: u32, from: &Settings) -> Result<usize, TuningStop> {
        self.measure(settings, runs, from)?;
        let tried = self.measure_near_aim(settings, from)?;
        let rank = |trial| (self.overrun_ms(trial), self.loss(trial));
        if rank(tried) < rank(self.best) {
            self.choose(tried);
        }
        Ok(tried)
    }

    fn measure_near_aim(&mut self, settings: &Settings, from: &Settings) -> Result<usize, TuningStop> {
        let tried = self.measure(settings, 1, from)?;
        let is_near_miss = self.load(tried) > self.aim && self.load(tried) < self.aim * NEAR_MISS;
        if is_near_miss { self.measure(settings, 2, from) } else { Ok(tried) }
    }

    /// Returns the index of the trial of these settings, once it has this many runs or has failed.
    fn measure(&mut self, settings: &Settings, runs: u32, from: &Settings) -> Result<usize, TuningStop> {
        let index = self.tuning.index_of(settings, self.seed).unwrap_or(self.tuning.trials.len());
        while self.tuning.trials.get(index).is_none_or(|trial| trial.runs < runs && trial.failure.is_none()) {
            let outcome = self.bench.run(index, settings, self.seed)?;
            if index == self.tuning.trials.len() {
                self.tuning.trials.push(TuningTrial {
                    settings: settings.clone(),
                    seed: self.seed,
                    ..TuningTrial::default()
                });
            }
            let trial = &mut self.tuning.trials[index];
            match outcome {
                Ok(run) => {
                    trial.destruction = Destruction::of(&run, &self.tuning.subject, settings);
                    trial.add(run);
                    self.tuning.best.get_or_insert(index);
                }
                Err(reason) => trial.failure = Some(reason),
            }
            self.bench.show(self.tuning, TuningProgress::Tried(index, from))?;
        }
        Ok(index)
    }

    fn choose(&mut self, trial: usize) {
        (self.best, self.tuning.best) = (trial, Some(trial));
    }

    fn has_time(&self, share: f64) -> bool {
        self.bench.time_left() > share
    }

    fn settings(&self, trial: usize) -> Settings {
        self.tuning.trials[trial].settings.clone()
    }

    fn load(&self, trial: usize) -> f64 {
        self.tuning.trials[trial].load(&self.tuning.profile)
    }

    fn overrun_ms(&self, trial: usize) -> f64 {
        self.tuning.trials[trial].overrun_ms(&self.tuning.profile, self.aim)
    }

    fn loss(&self, trial: usize) -> f64 {
        self.tuning.loss(&self.tuning.trials[trial])
    }
}
