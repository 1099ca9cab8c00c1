//! seeds.json, which marks a folder that holds a result folder for each of several seeds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::folder::{MANIFEST, SEEDS, parse_json, read_text, write_json};
use crate::{FORMAT, ResultsError};

/// The contents of seeds.json.
#[derive(Serialize, Deserialize)]
pub(crate) struct SeedPlan {
    format: u32,
    /// Every seed that was asked for, in rising order.
    pub seeds: Vec<u64>,
}

impl SeedPlan {
    pub(crate) fn folder_name(seed: u64) -> String {
        format!("seed-{seed}")
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(SEEDS).exists() && !folder.join(MANIFEST).exists()
    }

    pub(crate) fn write(folder: &Path, seeds: &[u64]) -> Result<(), ResultsError> {
        write_json(&folder.join(SEEDS), &Self { format: FORMAT, seeds: seeds.into() })
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, ResultsError> {
        let path = folder.join(SEEDS);
        let plan: Self = parse_json(&path, &read_text(&path)?)?;
        if plan.format != FORMAT {
            let cause = format!("format {} is not one that this version reads", plan.format);
            return Err(ResultsError::invalid(&path, cause, "update shatterbench"));
        }
        if !plan.seeds.is_sorted_by(|a, b| a < b) {
            return Err(ResultsError::damaged(&path, None, "`seeds` is not in rising order"));
        }
        Ok(plan)
    }
}
