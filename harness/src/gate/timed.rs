//! The timed gate: pairs of runs in lockstep, judged at a few interim checks until the verdict is clear.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use shatterbench_report::warning_text;
use shatterbench_results::compare::{Comparison, INTERIM_CHECKS, Rule, check_budgets, has_budgets, unmatched};
use shatterbench_results::{
    CaseId, Emulation, Manifest, Results, Run, RunId, Warning, Writer, claim_folder, write_summary_csv,
};

use super::lockstep;
use super::sides::{Side, Sides, cases_in_common};
use crate::console;
use crate::runner::{self, Job, Measured, Retries};

/// The number of runs that check the budgets. It is the fewest whose interval for a median can drop an outlier at each
/// end.
const BUDGET_RUNS: u32 = 9;

#[derive(Clone, Copy)]
pub(crate) enum StoppingRule {
    /// Stop at the first interim check with a clear verdict, or when this time is up.
    WhenClear(Duration),
    AfterPairs(u32),
}

struct SideRuns<'a> {
    side: &'a Side,
    job: Job,
    manifest: Manifest,
    runs: Vec<(RunId, Run)>,
}

impl SideRuns<'_> {
    fn add(&mut self, id: &RunId, measured: Measured) {
        for warning in measured.warnings(&id.case, &self.manifest) {
            self.manifest.warn(&warning_text(&warning));
        }
        let profile = self.manifest.profiles.iter().find(|profile| profile.name == id.case.profile);
        let emulation = profile.map(|it| Emulation { has_one_thread: !lockstep::is_parallel(it), ..it.emulation() });
        self.runs.push((id.clone(), measured.run.emulated(&emulation.unwrap_or_default(), &measured.background_jobs)));
        self.manifest.adapter = Some(measured.adapter);
    }

    fn results(&self) -> Result<Results> {
        let mut results = Results::from_runs(self.manifest.clone(), &self.runs)?;
        results.manifest.warnings.extend(runner::disturbances(&results.manifest).iter().map(warning_text));
        Ok(results)
    }
}

pub(crate) struct TimedGate<'a> {
    /// The record of the baseline's runs, and then that of the candidate's.
    records: [SideRuns<'a>; 2],
    /// The cases that both the baseline and the candidate have.
    cases: Vec<CaseId>,
    warnings: Vec<Warning>,
}

impl<'a> TimedGate<'a> {
    /// Creates the gate from the candidate's `job`. The baseline's job is the same, except for its workload.
    pub(crate) fn new(sides: &'a Sides, job: &Job) -> Result<Self> {
        let started = job.manifest().started;
        let records = [&sides.baseline, &sides.candidate].map(|side| {
            let mut job = Job { workload: side.workload.clone(), ..job.clone() };
            // A pair on one core is not paced: its background work is added to its frames, so it needs no idle time.
            for profile in &mut job.workload.profiles {
                let mut all = [&sides.baseline, &sides.candidate].into_iter().flat_map(|it| &it.workload.profiles);
                let is_paced = all.any(|twin| twin.name == profile.name && twin.is_paced());
                profile.set_paced(is_paced && lockstep::is_parallel(profile));
            }
            let mut manifest = Manifest { started: started.clone(), lockstep: true, ..job.manifest() };
            manifest.warnings.push(warning_text(&Warning::Lockstep));
            SideRuns { side, job, manifest, runs: Vec::new() }
        });

        let [before, after] = [&sides.baseline, &sides.candidate]
            .map(|side| side.workload.cases().map(|(case, _)| case).collect::<Vec<_>>());
        let cases = cases_in_common(&before, &after)?;
        let warnings = sides.sameness_warning().into_iter().chain(unmatched(&before, &after)).collect();
        Ok(Self { records, cases, warnings })
    }

    pub(crate) fn run(&mut self, rule: Rule, stop: StoppingRule) -> Result<Comparison> {
        let start = Instant::now();
        let most_pairs = self.records.iter().map(|record| record.job.most_runs()).min().unwrap_or_default();
        let mut pairs = 0;
        let mut comparison = loop {
            self.make_round(pairs)?;
            pairs += 1;
            let (rule, is_check, is_last) = match stop {
                StoppingRule::AfterPairs(wanted) => (rule, false, pairs == wanted),
                StoppingRule::WhenClear(limit) => (
                    rule.sequential(),
                    INTERIM_CHECKS.contains(&(pairs as usize)),
                    start.elapsed() >= limit || u64::from(pairs) >= most_pairs,
                ),
            };
            if !is_check && !is_last {
                continue;
            }
            let comparison = self.judge(rule)?;
            let is_clear = comparison.is_clear();
            let state = if is_clear { "the verdict is clear" } else { "not clear" };
            console::note(format_args!(
                "{pairs} pairs of each case in {:.0} s: {state}",
                start.elapsed().as_secs_f64()
            ));
            if is_clear || is_last {
                break comparison;
            }
        };
        self.check_budgets(&mut comparison)?;
        Ok(comparison)
    }

    fn make_round(&mut self, run: u32) -> Result<()> {
        for case in &self.cases {
            let [baseline, candidate] = &self.records;
            let sides_to_run =
                [(baseline.side, baseline.job.assignment(case)?), (candidate.side, candidate.job.assignment(case)?)];
            let watch = runner::frame_progress(&candidate.job, &RunId { case: case.clone(), run });
            let pair = lockstep::run_pair(sides_to_run, run, watch).map_err(|error| anyhow!("{case}: {error}"))?;
            for (record, measured) in self.records.iter_mut().zip(pair) {
                record.add(&RunId { case: case.clone(), run }, measured);
            }
        }
        Ok(())
    }

    fn judge(&self, rule: Rule) -> Result<Comparison> {
        let [baseline, candidate] = &self.records;
        let mut comparison =
            Comparison::of(&baseline.results()?, &candidate.results()?, rule).context("no pair of runs was made")?;
        (comparison.baseline, comparison.candidate) = (baseline.side.description(), candidate.side.description());
        comparison.warnings.splice(..0, self.warnings.iter().cloned());
        Ok(comparison)
    }

    /// Checks the candidate's budgets. A budget is an absolute time, so it needs runs of the candidate alone, as `run`
    /// makes them.
    fn check_budgets(&self, comparison: &mut Comparison) -> Result<()> {
        let SideRuns { side, job, manifest, .. } = &self.records[1];
        let job = &Job { workload: side.workload.clone(), ..job.clone() };
        let manifest = &Manifest { profiles: job.workload.profiles.clone(), ..manifest.clone() };
        if !has_budgets(manifest) {
            return Ok(());
        }
        console::note(format_args!("Checking the budgets, with {BUDGET_RUNS} runs of the candidate alone"));
        let plan = Job { runs: BUDGET_RUNS, ..job.clone() }.plan();
        let mut retries = Retries::for_job(plan.len(), &manifest.host);
        let run_alone = |id: RunId| {
            let assignment = job.assignment(&id.case)?;
            let make = || runner::make_run(&side.launcher, assignment.clone(), runner::frame_progress(job, &id));
            let measured = make().and_then(|first| retries.until_undisturbed(first, make));
            let measured = measured.map_err(|failure| anyhow!("{}: the candidate: {failure}", id.case))?;
            let run = measured.scaled_for(&id.case, manifest);
            Ok((id, run))
        };
        let runs = plan.into_iter().map(run_alone).collect::<Result<Vec<_>>>()?;
        let results = Results::from_runs(manifest.clone(), &runs)?;
        let disturbances = runner::machine_disturbances(&results.manifest);
        comparison.warnings.extend(disturbances.into_iter().map(|warning| Warning::OfBudgets(warning.into())));
        comparison.add_budgets(check_budgets(&results));
        Ok(())
    }

    /// Writes each side's pairs as a result folder.
    pub(crate) fn store(&self, parent: &Path) -> Result<()> {
        for record in &self.records {
            let (folder, results) = (parent.join(record.side.role), record.results()?);
            claim_folder(&folder)?;
            let planned: Vec<RunId> = record.runs.iter().map(|(id, _)| id.clone()).collect();
            let mut writer = Writer::create(&folder, Manifest { runs: Vec::new(), ..results.manifest }, &planned)?;
            record.runs.iter().try_for_each(|(id, run)| writer.add_run(id, run))?;
            write_summary_csv(&folder, &results.cases)?;
        }
        Ok(())
    }
}
