//! Makes the runs that one search asks for, prints its progress, and keeps its files up to date.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use shatterbench_report::{tune_progress, tuned_heading, warning_text};
use shatterbench_results::tune::{Bench, Settings, Tuning, TuningProgress, TuningStop};
use shatterbench_results::{Results, Run, SeedSummary, Summary, Warning, replace_file};

use super::subject::Original;
use crate::catalog::Catalog;
use crate::console;
use crate::runner::{Failure, Job, Launcher, RUNS_TO_SETTLE, check_may_start, measure_and_read};
use crate::workload::{Selection, Workload};

pub(super) struct WorkerBench<'a> {
    pub original: &'a Original,
    pub catalog: &'a Catalog,
    /// The user's selection, which gives the profiles and names no method.
    pub selection: &'a Selection,
    pub profile: &'a str,
    /// The template job, which gives the renderer, the label, and the number of runs in a check.
    pub job: &'a Job,
    /// Whether a borderline check is made again with more runs, in case an outlier made it borderline.
    pub settles: bool,
    /// The launcher, which holds this search's deadline.
    pub launcher: &'a Launcher,
    pub time: Duration,
    pub folder: &'a Path,
    /// The searches before this one.
    pub earlier: &'a [Tuning],
    pub state: State,
}

#[derive(Default)]
pub(super) struct State {
    /// The warnings of the last check.
    pub warnings: Vec<String>,
    /// The last settings that were run, with their workload. The next run often has the same settings.
    loaded: Option<(Settings, Workload)>,
    /// The settings that were last written to the scene file.
    saved: Option<Settings>,
}

fn failed(error: impl Display) -> TuningStop {
    TuningStop::Failed(error.to_string())
}

impl WorkerBench<'_> {
    /// Returns the workload for these settings, or the reason why the scene or a method refuses them.
    fn workload(&mut self, settings: &Settings) -> Result<Workload, String> {
        if let Some((_, workload)) = self.state.loaded.as_ref().filter(|(loaded, _)| loaded == settings) {
            return Ok(workload.clone());
        }
        let scene = self.original.with(settings).map_err(|error| error.cause)?.scene().clone();
        let places = self.job.workload.places.values().map(|places| (scene.name.clone(), places.clone())).collect();
        let resolved = self.selection.resolve_loaded(vec![scene], Vec::new(), self.catalog);
        let mut workload = Workload {
            places,
            warnings: self.job.workload.warnings.clone(),
            ..resolved.map_err(|error| error.to_string())?
        };
        workload.profiles.retain(|profile| profile.name == self.profile);
        self.state.loaded = Some((settings.clone(), workload.clone()));
        Ok(workload)
    }

    /// Measures into the next numbered result folder under `name`.
    fn measure(
        &mut self,
        settings: &Settings,
        seed: u64,
        runs: u32,
        name: &str,
    ) -> Result<Result<Results, String>, TuningStop> {
        let parent = self.folder.join(format!("runs/search-{}", self.earlier.len() + 1)).join(name);
        let folder = parent.join((parent.read_dir().map_or(0, Iterator::count) + 1).to_string());
        let measured = match (check_may_start(self.launcher), self.workload(settings)) {
            (Err(failure), _) => Err(failure),
            (_, Err(reason)) => Err(Failure::Failed(reason)),
            (_, Ok(workload)) => {
                let job = Job { workload, seed, runs, ..self.job.clone() };
                measure_and_read(&job, self.launcher, &folder).map_err(failed)?
            }
        };
        match measured {
            Err(Failure::Interrupted) => Err(TuningStop::Interrupted),
            Err(Failure::OutOfTime) => Err(TuningStop::Time),
            measured => Ok(measured.map_err(|failure| failure.to_string())),
        }
    }

    /// Returns the warnings that were not known before any run. It leaves out the warning of too few runs, which the
    /// search's own report covers.
    fn new_warnings(&self, results: &Results) -> Vec<String> {
        let known = [self.job.manifest().warnings, vec![warning_text(&Warning::TooFewRuns)]].concat();
        results.manifest.warnings.iter().filter(|warning| !known.contains(warning)).cloned().collect()
    }

    /// Writes tune.csv, and the scene file if the best settings have changed.
    pub(super) fn save(&mut self, tuning: &Tuning) -> anyhow::Result<()> {
        if let Some(best) = tuning.best().filter(|best| self.state.saved.as_ref() != Some(&best.settings)) {
            let text = tuned_heading(tuning) + self.original.with(&best.settings)?.text();
            replace_file(&self.folder.join(&tuning.file), text.as_bytes())?;
            self.state.saved = Some(best.settings.clone());
        }
        Ok(Tuning::write_csv(self.earlier.iter().chain([tuning]), self.folder)?)
    }
}

impl Bench for WorkerBench<'_> {
    fn run(&mut self, trial: usize, settings: &Settings, seed: u64) -> Result<Result<Run, String>, TuningStop> {
        let results = self.measure(settings, seed, 1, &format!("trial-{}", trial + 1))?;
        if let Some(first) = results.as_ref().ok().filter(|_| self.state.saved.is_none()) {
            console::warn(self.new_warnings(first));
        }
        Ok(results.map(|results| results.cases[0].runs()[0].clone()))
    }

    fn check(&mut self, settings: &Settings, seed: u64) -> Result<Result<SeedSummary, String>, TuningStop> {
        let mut runs = self.job.runs;
        loop {
            let results = match self.measure(settings, seed, runs, &format!("seed-{seed}"))? {
                Ok(results) => results,
                Err(reason) => return Ok(Err(reason)),
            };
            self.state.warnings = self.new_warnings(&results);
            let summary = SeedSummary::of(&Summary::of(&results.cases[0]), seed);
            if !(self.settles && summary.may_hold() && runs < RUNS_TO_SETTLE) {
                return Ok(Ok(summary));
            }
            runs = RUNS_TO_SETTLE;
        }
    }

    fn time_left(&self) -> f64 {
        let left = self.launcher.limits.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        left.map_or(1.0, |left| left.div_duration_f64(self.time))
    }

    fn show(&mut self, tuning: &Tuning, progress: TuningProgress) -> Result<(), TuningStop> {
        self.save(tuning).map_err(failed)?;
        tune_progress(tuning, progress).into_iter().for_each(console::note);
        Ok(())
    }
}
