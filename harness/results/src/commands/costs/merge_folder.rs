//! The folder of a merge. It holds a copy of each job, so that it opens again after they are gone.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::plan::{PLAN, PROPS, Plan, read_versioned};
use crate::format::folder::write_json;
use crate::{FORMAT, ResultsError};

const MERGE: &str = "merge.json";
const JOBS: &str = "jobs";

/// The contents of merge.json.
#[derive(Serialize, Deserialize)]
struct Merge {
    format: u32,
    /// The number of job folders in jobs/.
    jobs: u16,
}

fn job_folder(merge: &Path, number: u16) -> PathBuf {
    merge.join(JOBS).join(number.to_string())
}

/// Returns whether `report` made this folder from folders of `costs`.
pub fn is_merge(folder: &Path) -> bool {
    folder.join(MERGE).exists()
}

/// Returns whether a folder is that of a `costs` job, or a merge of such jobs.
pub fn holds_costs(folder: &Path) -> bool {
    Plan::is_in(folder) || is_merge(folder)
}

/// Returns these folders, with each merge replaced by the jobs that it holds.
pub(super) fn jobs_in(folders: &[PathBuf]) -> Result<Vec<PathBuf>, ResultsError> {
    let mut jobs = Vec::new();
    for folder in folders {
        if is_merge(folder) {
            let merge: Merge = read_versioned(&folder.join(MERGE))?;
            jobs.extend((1..=merge.jobs).map(|number| job_folder(folder, number)));
        } else {
            jobs.push(folder.clone());
        }
    }
    Ok(jobs)
}

/// Copies the plans and the runs of these folders into `merge`, which has to be empty.
pub fn write_merge(folders: &[PathBuf], merge: &Path) -> Result<(), ResultsError> {
    let (mut files, mut jobs) = (Vec::new(), 0);
    for (job, number) in jobs_in(folders)?.iter().zip(1..=u16::MAX) {
        jobs = number;
        for root in [PLAN, PROPS].map(|name| job.join(name)).iter().filter(|root| root.exists()) {
            for entry in WalkDir::new(root) {
                let entry = entry.map_err(|error| ResultsError::io("list", root)(error.into()))?;
                let inside = entry.path().strip_prefix(job).ok().filter(|_| entry.path().is_file());
                files.extend(inside.map(|inside| (entry.path().to_owned(), job_folder(merge, number).join(inside))));
            }
        }
    }
    for (original, copy) in files {
        fs::create_dir_all(copy.parent().unwrap_or(merge)).map_err(ResultsError::io("write", &copy))?;
        fs::copy(&original, &copy).map_err(ResultsError::io("copy", &original))?;
    }
    // merge.json is written last, so that an incomplete copy is not taken for a merge.
    write_json(&merge.join(MERGE), &Merge { format: FORMAT, jobs })
}
