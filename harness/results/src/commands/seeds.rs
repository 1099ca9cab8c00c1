//! A job that is spread over seeds. Each seed does different work, so each has a result folder of its own.

use std::path::{Path, PathBuf};

use crate::analysis::seed_summary::SEED_SUMMARY_COLUMNS;
use crate::format::folder::{MANIFEST, write_csv};
use crate::format::rows::case_cells;
use crate::format::seed_plan::SeedPlan;
use crate::{CaseId, Manifest, Results, ResultsError, SeedSummary, Summary};

/// The results of one job under several seeds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Seeds {
    /// Every seed that was asked for.
    pub planned: Vec<u64>,
    /// The run.json of each seed that was started.
    pub manifests: Vec<Manifest>,
    /// The summary of each case that has a finished run, in order of seed.
    pub seed_summaries: Vec<SeedSummary>,
}

impl Seeds {
    /// Returns the name of one seed's result folder.
    pub fn folder_name(seed: u64) -> String {
        SeedPlan::folder_name(seed)
    }

    /// Returns whether this folder holds a result folder for each seed, and is not one itself.
    pub fn are_in(folder: &Path) -> bool {
        SeedPlan::is_in(folder)
    }

    /// Writes the list of seeds into an empty folder before any is run, so that a seed that never ran is noticed.
    pub fn plan(folder: &Path, seeds: &[u64]) -> Result<Self, ResultsError> {
        SeedPlan::write(folder, seeds)?;
        Ok(Self { planned: seeds.into(), ..Self::default() })
    }

    /// Reads the plan, with no results yet.
    pub fn read_plan(folder: &Path) -> Result<Self, ResultsError> {
        Ok(Self { planned: SeedPlan::read(folder)?.seeds, ..Self::default() })
    }

    /// Returns the result folders of the seeds that were started.
    pub fn started_in(&self, folder: &Path) -> Vec<PathBuf> {
        let folders = self.planned.iter().map(|seed| folder.join(Self::folder_name(*seed)));
        folders.filter(|folder| folder.join(MANIFEST).exists()).collect()
    }

    /// Adds one seed's results. Their frames are not kept, so many seeds fit in memory.
    pub fn add(&mut self, Results { manifest, cases, .. }: &Results) {
        self.seed_summaries.extend(cases.iter().map(|case| SeedSummary::of(&Summary::of(case), manifest.seed)));
        self.manifests.push(manifest.clone());
    }

    /// Returns the summaries grouped by case, in order of seed. No group is empty.
    pub fn by_case(&self) -> Vec<Vec<&SeedSummary>> {
        let mut cases: Vec<&CaseId> = Vec::new();
        for SeedSummary { id, .. } in &self.seed_summaries {
            cases.extend((!cases.contains(&id)).then_some(id));
        }
        cases
            .into_iter()
            .map(|id| self.seed_summaries.iter().filter(|seed_summary| seed_summary.id == *id).collect())
            .collect()
    }

    /// Writes seeds.csv.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let header = [&["scene", "method", "profile"][..], &SEED_SUMMARY_COLUMNS, &["is_worst"]].concat();
        let mut rows = Vec::new();
        for seed_summaries in self.by_case() {
            let worst_seed = SeedSummary::worst_of(seed_summaries.iter().copied()).map(|worst| worst.seed);
            rows.extend(seed_summaries.iter().map(|seed_summary| {
                let is_worst = Some(seed_summary.seed) == worst_seed;
                [case_cells(&seed_summary.id), seed_summary.cells(), vec![is_worst.to_string()]].concat()
            }));
        }
        write_csv(&folder.join("seeds.csv"), &header, rows)
    }
}
