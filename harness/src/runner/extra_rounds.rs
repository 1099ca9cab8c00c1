//! Adds rounds of runs while a ratio's interval is wide, for as long as the job stays within a minute.
//!
//! The stopping rule looks only at the interval's width, and never at where it lies, so the interval stays valid.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use shatterbench_results::{CaseId, Ratios, Results, RunId};

use super::{Job, Session, interrupt};

/// The time that all of a job's runs may take. The rest of the minute is for the crack patterns and the report.
const TIME_FOR_RUNS: Duration = Duration::from_secs(55);

impl Session<'_> {
    pub(super) fn add_rounds(&mut self, folder: &Path, start: Instant) -> Result<()> {
        let each = start.elapsed() / self.job.runs_to_make().len().max(1) as u32;
        let fits = |runs: usize| start.elapsed() + each * runs as u32 <= TIME_FOR_RUNS;
        while self.job.adds_rounds && fits(1) && self.writer.manifest().missing.is_empty() && !interrupt::has_come() {
            let round = further_round(self.job, &Results::read(folder)?);
            if round.is_empty() || !fits(round.len()) {
                break;
            }
            let served = |id: &RunId| {
                let run = id.run;
                self.job.sharing_runs_with(&id.case).into_iter().map(move |case| RunId { case, run })
            };
            self.writer.plan(&round.iter().flat_map(served).collect::<Vec<_>>())?;
            self.progress.add_round(round.len());
            self.make_runs(&round)?;
        }
        Ok(())
    }
}

/// Returns one more run of every method, in each scene and profile that has a ratio with a wide interval.
fn further_round(job: &Job, results: &Results) -> Vec<RunId> {
    let wide: Vec<Ratios> = Ratios::among(&results.cases).into_iter().filter(Ratios::needs_more_runs).collect();
    let is_wide = |id: &CaseId| wide.iter().any(|it| it.case.id.scene == id.scene && it.case.id.profile == id.profile);
    let wanted = results.cases.iter().filter(|case| {
        let served = job.sharing_runs_with(&case.id);
        served.first() == Some(&case.id) && served.iter().any(is_wide)
    });
    let mut round: Vec<RunId> =
        wanted.map(|case| RunId { case: case.id.clone(), run: case.runs().len() as u32 }).collect();
    // The order is reversed in every other round, which cancels any effect of going first.
    if round.first().is_some_and(|id| id.run % 2 == 1) {
        round.reverse();
    }
    round
}

#[cfg(test)]
mod tests {
    use shatterbench_results::{Event, EventKind, Frame, Renderer, Run};

    use super::*;
    use crate::catalog::Catalog;
    use crate::workload::Selection;

    #[test]
    fn only_the_profile_with_a_wide_ratio_gets_another_round() {
        let (scenes, profiles) = (vec!["window".into()], vec!["low-spec".into(), "high-spec".into()]);
        let selection =
            Selection { scenes, asset: Default::default(), methods: Vec::new(), profiles, overrides: Vec::new() };
        let workload = selection.resolve(&Catalog::new(crate::built_in_methods()).unwrap()).unwrap();
        let job = Job::plain(workload, 6, 1, Renderer::None);
        let with_run = |id: RunId| {
            let frame_ms = if id.case.profile == "high-spec" { f64::from(1 + id.run) } else { 1.0 };
            let frame =
                |frame_ms| Frame { phases_ms: [Some(frame_ms), None, None, None, None], frame_ms, ..Frame::default() };
            let (kind, object) = (EventKind::Break, String::new());
            let event = Event { frame: 1, kind, object, position: [0.0; 3], depth: None, pieces: None, cause: None };
            (id, Run { frames: vec![frame(1.0), frame(frame_ms)], events: vec![event], ..Run::default() })
        };
        let results = Results::from_runs(job.manifest(), &job.plan().into_iter().map(with_run).collect::<Vec<_>>());
        let round: Vec<String> = further_round(&job, &results.unwrap()).iter().map(RunId::to_string).collect();
        assert_eq!(round, ["window / prefab / high-spec run 6", "window / voronoi / high-spec run 6"]);
    }
}
