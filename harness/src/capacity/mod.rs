//! Drives the searches of `capacity`. They take turns to measure a point, so that drift and the time limit affect all
//! alike.

mod key;
mod warnings;

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use shatterbench_report::CapacityReport;
use shatterbench_results::capacity::{Capacity, CapacityStop, Curve, Point};
use shatterbench_results::{CaseId, Outcome, SeedSummary, Seeds};

pub(crate) use key::VariedKey;

use crate::console;
use crate::runner::{Failure, Job, Launcher, RUNS_TO_SETTLE, check_may_start, measure_and_read};
use crate::workload::Workload;
use warnings::Warnings;

pub(crate) struct CapacitySearch<'a> {
    pub key: &'a VariedKey<'a>,
    /// The template for each point's job, which gives the runs, the renderer and the label.
    pub job: &'a Job,
    /// The launcher, which enforces the limits of time and memory.
    pub launcher: &'a Launcher,
    pub limit_s: u64,
    /// Whether a borderline point is measured again with more runs, in case an outlier made it borderline.
    pub settles: bool,
    pub folder: &'a Path,
}

/// Returns a curve with no points for each method and profile.
pub(crate) fn empty_curves(workload: &Workload, key: &VariedKey, range: &RangeInclusive<u32>) -> Result<Vec<Curve>> {
    let curves = workload.profiles.iter().flat_map(|profile| {
        let ids = workload.cases().map(|(id, _)| id).filter(|id| id.profile == profile.name);
        ids.map(|id| {
            let method_limit = key.limit_of(&id.method, range)?;
            Ok(Curve { id, profile: profile.clone(), points: Vec::new(), stop: None, method_limit })
        })
    });
    curves.collect()
}

impl CapacitySearch<'_> {
    /// Fills in the curves. The files are written after each point, so a kill loses only the last.
    pub(crate) fn run(&self, capacity: &mut Capacity) -> Result<()> {
        let mut warnings = Warnings::new(capacity.manifest.clone());
        while capacity.curves.iter().any(|curve| curve.next_value(&capacity.range).is_some()) {
            for index in 0..capacity.curves.len() {
                let Some(value) = capacity.curves[index].next_value(&capacity.range) else { continue };
                self.advance(capacity, index, value, &mut warnings)?;
                capacity.manifest.warnings = warnings.lines(self.key.name);
                capacity.write_csv(self.folder)?;
            }
        }
        Ok(())
    }

    /// Measures one curve's next point, or records why the curve has to stop.
    fn advance(&self, capacity: &mut Capacity, index: usize, value: u32, warnings: &mut Warnings) -> Result<()> {
        let job = self.job_at(value, &capacity.curves[index].id)?;
        let folder = format!("points/search-{}/{value}", index + 1);
        let again = Job { runs: RUNS_TO_SETTLE, ..job.clone() };
        let can_settle = self.settles && again.check_size().is_ok();
        for (job, folder) in [(job, folder.clone()), (again, format!("{folder}-again"))] {
            match self.measure(&job, &capacity.seeds, value, folder, warnings)? {
                Ok(point) if point.worst.outcome() == Outcome::Disturbed => {
                    capacity.curves[index].stop = Some(CapacityStop::Busy { value });
                    break;
                }
                Ok(point) => {
                    console::note(CapacityReport(capacity).progress(&point));
                    let may_hold = point.worst.may_hold();
                    capacity.curves[index].record(point);
                    if !(may_hold && can_settle) {
                        break;
                    }
                }
                Err(failure) => {
                    capacity.curves[index].stop = Some(self.stop_for(failure, value));
                    break;
                }
            }
        }
        Ok(())
    }

    fn job_at(&self, value: u32, id: &CaseId) -> Result<Job> {
        let mut workload = self.key.workload_of(&id.method, value)?;
        // The profile comes from the whole job, in which every method is paced if any one needs to be.
        workload.profiles = self.job.workload.profiles.iter().filter(|it| it.name == id.profile).cloned().collect();
        Ok(Job { workload, ..self.job.clone() })
    }

    /// Measures one value with every seed into the folder `name`, laid out as `run` would write it. The value counts
    /// only if every run finished.
    fn measure(
        &self,
        job: &Job,
        seeds: &[u64],
        value: u32,
        name: String,
        warnings: &mut Warnings,
    ) -> Result<Result<Point, Failure>> {
        if let Err(failure) = check_may_start(self.launcher) {
            return Ok(Err(failure));
        }
        let (folder, is_spread) = (self.folder.join(&name), seeds.len() > 1);
        let mut all = if is_spread { Seeds::plan(&folder, seeds)? } else { Seeds::default() };
        for &seed in seeds {
            let folder = if is_spread { folder.join(Seeds::folder_name(seed)) } else { folder.clone() };
            let results = match measure_and_read(&Job { seed, ..job.clone() }, self.launcher, &folder)? {
                Ok(results) => results,
                Err(failure) => return Ok(Err(failure)),
            };
            warnings.add(value, &results.manifest);
            all.add(&results);
        }
        is_spread.then(|| all.write_csv(&folder)).transpose()?;
        let worst = SeedSummary::worst_of(&all.seed_summaries).with_context(|| format!("{name} holds no run"))?.clone();
        Ok(Ok(Point { value, folder: name, worst, seeds: all.seed_summaries }))
    }

    fn stop_for(&self, failure: Failure, value: u32) -> CapacityStop {
        match failure {
            Failure::Interrupted => CapacityStop::Interrupted,
            Failure::OutOfTime => CapacityStop::Time { limit_s: self.limit_s },
            Failure::OutOfMemory(limit_mb) => CapacityStop::Memory { value, limit_mb },
            failure => CapacityStop::Failed { value, reason: failure.to_string() },
        }
    }
}
