//! Measures the trials that a folder still lacks, one prop after another.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use shatterbench_assets::{Asset, LoadOptions};
use shatterbench_report::printable;
use shatterbench_results::costs::{PropTrial, methods_to_crowd};
use shatterbench_results::{Manifest, Results, Warning, claim_folder, replace_file};

use super::PropToPrice;
use super::scenes::Scenes;
use crate::runner::{Job, Launcher, interrupt, measure_in_pairs, progress_bar, too_few_runs};
use crate::{console, mend_cache};

/// The number of runs of the prop alone for each run of its crowd. A crowd needs no interval, and its run takes about
/// as long as two others. By default it gets two runs, which is enough to drop an outlier.
const RUNS_PER_CROWD_RUN: u32 = 3;

/// One trial, with the jobs that fill its two folders.
pub(super) struct Task<'a> {
    subject: &'a PropToPrice,
    scenes: &'a Scenes,
    trial: &'a PropTrial,
    template: &'a Job,
}

impl<'a> Task<'a> {
    /// Returns a task for every trial. `template` gives the runs, the renderer and the label.
    pub(super) fn all_of(subjects: &'a [PropToPrice], template: &'a Job) -> Vec<Self> {
        let of_subject = |subject: &'a PropToPrice| {
            let by_count = subject.trials.chunk_by(|a, b| a.pieces == b.pieces).zip(&subject.scenes);
            by_count.flat_map(move |(seeds, scenes)| {
                seeds.iter().map(move |trial| Self { subject, scenes, trial, template })
            })
        };
        subjects.iter().flat_map(of_subject).collect()
    }

    fn alone(&self) -> Job {
        Job { workload: self.scenes.alone.clone(), seed: self.trial.seed, ..self.template.clone() }
    }

    fn crowd(&self) -> Job {
        Job {
            workload: self.scenes.crowd.clone(),
            runs: self.template.runs.div_ceil(RUNS_PER_CROWD_RUN),
            ..self.alone()
        }
    }

    /// Checks that any stored runs of the trial were made as this job would make them. `machine` is any manifest of
    /// this job, which saves querying the system for each trial.
    pub(super) fn check_unchanged(&self, machine: &Manifest) -> Result<()> {
        let workload = self.scenes.alone.clone();
        let planned =
            Manifest { scenes: workload.scenes, meshes: workload.meshes, seed: self.trial.seed, ..machine.clone() };
        Ok(self.trial.check_unchanged(&planned)?)
    }

    fn most_runs(&self) -> usize {
        self.alone().runs_to_make().len() + self.crowd().runs_to_make().len()
    }

    fn measure(&self, launcher: &Launcher, made: impl Fn()) -> Result<()> {
        let fill = |job: &Job, folder: &Path| {
            claim_folder(folder)?;
            measure_in_pairs(job, launcher, folder, &made)
        };
        let PropTrial { alone, crowd, .. } = self.trial;
        PropTrial::clear(crowd)?;
        if PropTrial::read_if_sound(alone).is_none() {
            PropTrial::clear(alone)?;
            // The prop's file may have changed, so any old picture of it is removed.
            let _ = std::fs::remove_file(&self.subject.picture);
            replace_file(&crowd.with_extension("toml"), self.scenes.crowd_toml()?.as_bytes())?;
            fill(&self.alone(), alone)?;
        }
        let (wanted, mut job) = (methods_to_crowd(&Results::read(alone)?), self.crowd());
        if wanted.is_empty() || interrupt::has_come() {
            return Ok(());
        }
        for scene in &mut job.workload.scenes {
            let kept = scene.methods().filter(|method| wanted.iter().any(|name| name == method));
            let kept: Vec<String> = kept.map(String::from).collect();
            scene.set_methods(kept);
        }
        fill(&job, crowd)
    }
}

/// Measures the tasks that are not done. Ctrl-C ends the measuring without an error.
pub(super) fn measure_all(tasks: &[Task], choices: LoadOptions, launcher: &Launcher) -> Result<()> {
    let left: Vec<&Task> = tasks.iter().filter(|task| !task.trial.is_done()).collect();
    if let done @ 1.. = tasks.len() - left.len() {
        console::note(format_args!("Keeping {done} of {} that were priced before.", tasks.len()));
    }
    let (total, start) = (left.iter().map(|task| task.most_runs()).sum(), Instant::now());
    let (bar, mut done) = (progress_bar(total), 0);
    for (index, task) in left.iter().enumerate().take_while(|_| !interrupt::has_come()) {
        let pieces = task.trial.pieces.map(|pieces| format!(" in {pieces} pieces")).unwrap_or_default();
        let name = printable(&format!("{}{pieces}", task.subject.name));
        if bar.is_hidden() {
            let left_s = (done > 0).then(|| start.elapsed().as_secs_f64() * (total - done) as f64 / done as f64);
            let time = left_s.map(|seconds| format!("; about {seconds:.0} s left")).unwrap_or_default();
            console::note_wrapped(format_args!("{} of {}: {name}{time}", index + 1, left.len()));
        }
        bar.set_message(name);
        if index == 0 || left[index - 1].subject.name != task.subject.name {
            cache_only(&task.subject.mesh, choices);
        }
        task.measure(launcher, || bar.inc(1))?;
        done += task.most_runs();
        bar.set_position(done as u64);
    }
    Ok(())
}

/// Mends a mesh into the workers' cache in place of the previous one, so that the cache does not grow with the library.
fn cache_only(mesh: &Path, choices: LoadOptions) {
    mend_cache::clear();
    // If the file has been spoilt since it was first read, its runs fail and say why.
    let _ = Asset::load(mesh, choices);
}

/// Returns a warning for the whole job if its intervals rest on too few runs.
pub(super) fn warning_of_few_runs(tasks: &[Task]) -> Option<Warning> {
    too_few_runs(&tasks.iter().find_map(|task| PropTrial::manifest_if_whole(&task.trial.alone))?)
}
